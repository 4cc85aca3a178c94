"""Transfers. The sender's write ships the goods, and the receiver's gives that shipment its id and its day."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from storeops_skills.records import Entry, PurchaseLine
from storeops_tryton.connection import Refused
from storeops_tryton.orders import on_orders
from storeops_tryton.planning.booking import Booking, key_of, net
from storeops_tryton.references import note_of, written_under
from storeops_tryton.steps.shifting import Incoming, Settle, Shift, Shifted
from storeops_tryton.transfers import Transferred, transferred
from storeops_tryton.warehouses import warehouse_of
from storeops_tryton.wire import quantity

_NOT_UNDONE = "Tryton cannot put goods back on a transfer, so make a new one"
_NONE = Decimal(0)


def departures(booking: Booking) -> Iterator[Shift | Settle]:
    entries = booking.moving("transfer_out")
    for store_id, earlier in dict.fromkeys((entry.other_store, entry.batches_of) for entry in entries):
        amounts = net(entry for entry in entries if (entry.other_store, entry.batches_of) == (store_id, earlier))
        if sent := [Shifted(**dict(booking.item(sku, -amount))) for sku, amount in amounts.items() if amount < 0]:
            if earlier:
                raise Refused(_NOT_UNDONE)
            target = warehouse_of(booking.tryton, store_id).storage
            yield Shift(source=booking.warehouse.storage, target=target, items=sent, is_transfer=True)
        if back := {sku: amount for sku, amount in amounts.items() if amount > 0}:
            yield from _given_back(booking, store_id, earlier, back)


def arrivals(booking: Booking) -> Iterator[Shift | Settle]:
    came: defaultdict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for entry in booking.moving("transfer_in"):
        came[entry.other_store, entry.sku] += entry.on_hand
    shipments: defaultdict[int, list[tuple[Transferred, PurchaseLine, Decimal]]] = defaultdict(list)
    for old, new in booking.changes(of_transfers=True):
        found = booking.stored.get(key_of(new))
        if not isinstance(found, Transferred):
            found = _just_sent(booking, new)
        elif old is None or new.outstanding > old.outstanding or new.received < old.received:
            raise Refused(_NOT_UNDONE)
        # Damaged goods come off the line's quantity, and arrive to be written off.
        most = new.received - old.received + max(old.quantity - new.quantity, _NONE) if old else _NONE
        arrived = max(min(came[new.from_store, new.sku], most), _NONE)
        came[new.from_store, new.sku] -= arrived
        shipments[found.shipment["id"]].append((found, new, arrived))
    if any(came.values()):
        raise Refused(_NOT_UNDONE)
    for changes in shipments.values():
        yield from _settled(booking, changes)


def _settled(booking: Booking, changes: list[tuple[Transferred, PurchaseLine, Decimal]]) -> Iterator[Shift | Settle]:
    """The shipment itself is done with its last arrival. An earlier one takes a shipment of its own."""
    shipment, id_ = changes[0][0].shipment, changes[0][1].purchase_id
    if shipment["state"] != "shipped":
        return
    others = {move["product."]["code"] for move in shipment["moves."]} - {new.sku for _, new, _ in changes}
    is_over = not any(new.outstanding for _, new, _ in changes) and not any(
        Transferred(shipment, sku).line.outstanding for sku in others
    )
    if not is_over and (early := [_part(booking, found, arrived) for found, _, arrived in changes if arrived]):
        yield Shift(note=id_, source=shipment["transit_location"], target=shipment["to_location"], items=early)
    moves = [move for found, new, came in changes for move in _moves(found, came if is_over else new.outstanding, new)]
    reference = None if changes[0][0].line.purchase_id == id_ else f"{id_} {shipment['reference']}"
    yield Settle(shipment=shipment["id"], moves=moves, reference=reference, is_over=is_over)


def _given_back(booking: Booking, store_id: str, earlier: str, back: dict[str, Decimal]) -> Iterator[Shift | Settle]:
    """`earlier` is the transfer's id, or the key of the write that sent it."""
    tryton, there = booking.tryton, warehouse_of(booking.tryton, store_id)
    named = [each for each in on_orders(tryton, there, [earlier]) if each.line.purchase_id == earlier]
    found = {
        each.sku: each
        for each in named or (transferred(tryton, there, [written_under(earlier)]) if earlier else [])
        if isinstance(each, Transferred) and each.sku in back
    }
    if found.keys() != back.keys():
        raise Refused("those goods are on no transfer in Tryton")
    shipment = next(iter(found.values())).shipment
    if not named and not note_of(shipment["reference"]):  # The receiver's write never came, so none will close it.
        rests = [
            (e, e.line.model_copy(update={"quantity": e.line.quantity - back[e.sku]}), _NONE) for e in found.values()
        ]
        yield from _settled(booking, rests)
    items = [_part(booking, found[sku], amount) for sku, amount in back.items()]
    source, note = shipment["transit_location"], note_of(shipment["reference"])
    yield Shift(note=note, source=source, target=booking.warehouse.storage, items=items)


def _just_sent(booking: Booking, line: PurchaseLine) -> Transferred:
    entry: Entry = next(e for e in booking.entries if any(edit.new == line for edit in e.edits))
    sent = transferred(booking.tryton, booking.warehouse, [written_under(entry.batches_of)]) if entry.batches_of else []
    for each in sent:
        if (each.sku, each.line.from_store, each.line.outstanding) == (line.sku, line.from_store, line.quantity):
            return each
    raise Refused(f"no shipment in Tryton has brought {line.sku} on its way")


def _part(booking: Booking, of: Transferred, amount: Decimal) -> Shifted:
    return Shifted(**dict(booking.item(of.sku, amount)), origin=f"stock.move,{of.incoming[0]['id']}")


def _moves(found: Transferred, amount: Decimal, new: PurchaseLine) -> list[Incoming]:
    """A product's first incoming move takes the whole amount."""
    return [
        Incoming(
            id=move["id"],
            unit=move["product."]["default_uom"],
            was=quantity(move["internal_quantity"]),
            quantity=_NONE if number else amount,
            due=new.due,
        )
        for number, move in enumerate(found.incoming)
    ]
