"""Orders from suppliers, their deliveries, and changes to what is still to come."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from storeops_skills.records import Entry, PurchaseLine
from storeops_tryton.catalogue import products
from storeops_tryton.connection import Refused
from storeops_tryton.planning.booking import Booking, key_of, net
from storeops_tryton.purchases import Purchased, total
from storeops_tryton.references import note_of, written_under
from storeops_tryton.steps.expecting import Expect, ExpectOnNoOrder
from storeops_tryton.steps.ordering import Order, Ordered
from storeops_tryton.steps.receiving import DELIVERY, FREE, Receive, TakeBack
from storeops_tryton.wire import quantity


def orders(booking: Booking) -> Iterator[Order]:
    new: defaultdict[str, list[PurchaseLine]] = defaultdict(list)
    for _, line in booking.changes(of_transfers=False):
        if key_of(line) not in booking.stored:
            new[line.purchase_id].append(line)
    for id_, lines in new.items():
        if any(id_ == stored for stored, _ in booking.stored):
            raise Refused("Tryton adds nothing to a confirmed order, so order that separately")
        yield Order(
            note=id_,
            warehouse=booking.warehouse.id,
            party=_party(booking, lines[0].supplier, lines[0].sku),
            day=lines[0].ordered or booking.tryton.call.today,
            items=[Ordered(**dict(booking.item(e.sku, e.quantity)), sku=e.sku, due=e.due) for e in lines],
        )


def deliveries(booking: Booking) -> Iterator[Receive | TakeBack]:
    """A shipment for each supplier, and another for what was free."""
    entries = booking.moving("receipt")
    if taken_back := [entry for entry in entries if entry.on_hand < 0]:
        yield from _cancellations(booking, taken_back)
    shipments: dict[tuple[int, str], Receive] = {}
    changes = booking.changes(of_transfers=False)
    due_in = {key_of(new): new.received - (old.received if old else 0) for old, new in changes}

    def shipment(party: int, reason: str) -> Receive:
        return shipments.setdefault((party, reason), Receive(note=reason, warehouse=booking.warehouse, party=party))

    for reason in dict.fromkeys(entry.reason for entry in entries):
        for sku, left in net(entry for entry in entries if entry.on_hand > 0 and entry.reason == reason).items():
            lines = [new for _, new in changes if new.sku == sku]
            for line in lines if reason != FREE else ():
                if (share := min(left, due_in[key_of(line)])) > 0:
                    shipment(_party_of(booking, line), reason).ordered.append((line, booking.item(sku, share).quantity))
                    due_in[key_of(line)] -= share
                    left -= share
            if left:
                party = _party_of(booking, lines[0]) if lines else _party(booking, "", sku)
                shipment(party, reason).unordered.append(booking.item(sku, left))
    if any(amount > 0 or (amount < 0 and not taken_back) for amount in due_in.values()):
        raise Refused("in Tryton only a delivery changes what an order has received")
    yield from shipments.values()


def expectations(booking: Booking) -> Iterator[Expect | ExpectOnNoOrder]:
    for old, new in booking.changes(of_transfers=False):
        if isinstance(found := booking.stored.get(key_of(new)), Purchased):
            _check_amendable(found, new)
        if found or new.received or not new.due or not new.outstanding:  # Otherwise it is as its order makes it.
            yield Expect(warehouse=booking.warehouse, old=old, new=new)
    for sku, (moves, amount) in booking.off_orders.items():
        if amount < 0 and any(move["shipment"] for move in moves):
            raise Refused(f"{sku} is on a supplier shipment that was begun in Tryton, so finish it there")
        item = booking.item(sku, max(total(moves) + amount, Decimal(0)))
        yield ExpectOnNoOrder(warehouse=booking.warehouse, sku=sku, item=item, was=total(moves))


def _check_amendable(found: Purchased, new: PurchaseLine) -> None:
    if len(found.rows) > 1:
        raise Refused(f"{new.sku} is on several lines of {new.purchase_id}, so do that in Tryton")
    if any(move["shipment"] for move in found.moves("draft", "staging")):
        raise Refused(f"{new.sku} of {new.purchase_id} is on an unfinished supplier shipment in Tryton")
    if new.received + new.outstanding > max(found.ordered, found.line.quantity):
        raise Refused("Tryton does not raise a confirmed order, so order the extra separately")


def _cancellations(booking: Booking, entries: list[Entry]) -> list[TakeBack]:
    """The shipments of the write that is undone or, if none is named, the last one with that reason."""
    key, here = entries[0].batches_of, booking.warehouse
    done = [written_under(key), ("warehouse", "=", here.id), ("state", "=", "done")]
    fields = ["reference", "incoming_moves.product.code", "incoming_moves.internal_quantity"]
    found = booking.tryton.find(DELIVERY, done, fields)
    if not key:
        found = [shipment for shipment in found if note_of(shipment["reference"]) == entries[0].reason][-1:]
    came = [move for shipment in found for move in shipment["incoming_moves."]]
    if net([*entries, *(Entry(sku=m["product."]["code"], on_hand=quantity(m["internal_quantity"])) for m in came)]):
        raise Refused("Tryton takes a delivery back only whole, so undo it and book it in again")
    return [TakeBack(shipment=shipment["id"]) for shipment in found]


def _party_of(booking: Booking, line: PurchaseLine) -> int:
    found = booking.stored.get(key_of(line))
    return found.purchase["party."]["id"] if isinstance(found, Purchased) else _party(booking, line.supplier, line.sku)


def _party(booking: Booking, name: str, sku: str) -> int:
    """With no name, the product's own supplier."""
    tryton = booking.tryton
    if not (name := name or products(tryton, [sku])[0].supplier):
        raise Refused(f"{sku} has no supplier in Tryton")
    ids = {offer["party"] for offer in tryton.find("purchase.product_supplier", [("party.name", "=", name)], ["party"])}
    if len(ids) != 1:
        raise Refused(f"Tryton needs one supplier named {name}, and has {len(ids)}")
    return int(ids.pop())
