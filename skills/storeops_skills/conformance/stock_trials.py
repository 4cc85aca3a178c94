"""One harmless use of each write of the stock loop, read back through all that should show it."""

from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal

from storeops_skills.backends import Ledger, Reordering
from storeops_skills.conformance.bench import Bench, Write, new_key
from storeops_skills.conformance.trials import NoSample, State, Trial
from storeops_skills.records import Entry, LineEdit, MovementFilter, PointEdit, PurchaseFilter, PurchaseLine

_SAMPLE = 100
_MOVEMENTS_A_DAY = 10_000


def _book_entries(bench: Bench) -> Trial:
    """An order of five, of which two have come, with a date if the backend keeps batches."""
    inventory, ledger = bench.shop.inventory, bench.shop.ledger
    store_id, today, (sku, *_) = bench.member.store.id, bench.call().today, _in_stock(bench)
    has_batches = ledger.batches_on_hand(bench.call(), [sku]) is not None
    id_, expires = new_key(), today + timedelta(days=3650) if has_batches else None
    supplier = bench.shop.catalogue.products(bench.call(), [sku])[0].supplier
    line = PurchaseLine(
        purchase_id=id_, sku=sku, supplier=supplier, ordered=today, quantity=Decimal(5), received=Decimal(2)
    )
    arrival = Entry(sku=sku, on_hand=Decimal(2), kind="receipt", reason=id_, expires=expires)
    order = Entry(sku=sku, in_transit=Decimal(3), edits=[LineEdit(new=line)])

    def read() -> State:
        call = bench.call()
        [held] = inventory.stock(call, [store_id], [sku])
        moved = ledger.stock_movements(call, MovementFilter(skus=(sku,), start=today), _MOVEMENTS_A_DAY).items
        return {
            "on hand": held.on_hand,
            "in transit": held.in_transit,
            "the order": list(ledger.purchase_lines(call, store_id, PurchaseFilter(purchase_ids=(id_,)))),
            "the id in capitals": list(ledger.purchase_ids(call, id_.upper())),
            "the sum of its movements": sum(each.quantity for each in moved if each.reason == id_),
            "the batch": sum(b.quantity for b in ledger.batches_on_hand(call, [sku]) or () if b.expires == expires),
        }

    def booking(*entries: Entry, force: bool = False) -> Write:
        return lambda call: inventory.move_stock(call, store_id, entries, force)

    def restore() -> None:
        now = read()
        back = {"on_hand": before["on hand"] - now["on hand"], "in_transit": before["in transit"] - now["in transit"]}
        booking(arrival.model_copy(update=back | {"edits": [LineEdit(old=line)]}), force=True)(bench.call(new_key()))

    before = read()
    stale = LineEdit(old=line.model_copy(update={"received": Decimal(1)}), new=line)
    return Trial(
        read=read,
        write=booking(arrival, order),
        after={
            "on hand": before["on hand"] + 2,
            "in transit": before["in transit"] + 3,
            "the order": [line],
            "the id in capitals": [id_],
            "the sum of its movements": 2,
            "the batch": 2 if has_batches else 0,
        },
        restore=restore,
        forbidden={
            "an edit of a line that has been received since": booking(arrival, Entry(sku=sku, edits=[stale])),
            "a move that takes in_transit below the open lines": booking(
                arrival, Entry(sku=sku, in_transit=-before["in transit"] - 1)
            ),
        },
    )


def _set_reorder_points(bench: Bench) -> Trial:
    reordering, skus = bench.shop.reordering, _in_stock(bench)[:3]

    def points() -> State:
        return dict(reordering.get_reorder_points(bench.call(), skus))

    def setting(old: State, new: State) -> Write:
        edits = [PointEdit(sku=sku, old=old[sku], new=new[sku]) for sku in skus]
        return lambda call: reordering.set_reorder_points(call, edits)

    before = points()
    after = {sku: (point or Decimal(0)) + 1 for sku, point in before.items()}
    return Trial(
        read=points,
        write=setting(before, after),
        after=after,
        restore=lambda: setting(points(), before)(bench.call(new_key())),
        forbidden={"three points of which one no longer holds": setting(after | {skus[1]: before[skus[1]]}, before)},
    )


def _in_stock(bench: Bench) -> list[str]:
    skus = sorted(product.sku for product in bench.shop.catalogue.products(bench.call()))[:_SAMPLE]
    stock = bench.shop.inventory.stock(bench.call(), [bench.member.store.id], skus)
    if len(held := sorted(each.sku for each in stock if each.on_hand > 0)) < 3:
        raise NoSample("It needs three products in stock.")
    return held


STOCK_TRIALS: dict[tuple[type, str], Callable[[Bench], Trial]] = {
    (Ledger, "move_stock"): _book_entries,
    (Reordering, "set_reorder_points"): _set_reorder_points,
}
