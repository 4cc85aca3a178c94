"""Reading what was said of a delivery: whose it is, and what came of each product."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from storeops import Answer, Question, Reader, Refusal, Say, skill
from storeops.slots import Choice
from storeops_skills.inventory.booking import BOOKING_READS
from storeops_skills.inventory.ledger import inventory_costs_over, purchase_find_ids, purchase_get_lines
from storeops_skills.inventory.quantities import (
    Asked,
    Quantity,
    added_up,
    ask_how_many,
    measured,
    quantity_of,
    settle_lines,
    too_many,
    unmeasured,
)
from storeops_skills.inventory.tools import inventory_get_stock
from storeops_skills.inventory.writes import inventory_book_in
from storeops_skills.language.slots import Excluded, LastDay, Line, Lines, OtherStore, Supplier
from storeops_skills.products.tools import products_by_sku
from storeops_skills.purchases.arrival import Arrival, Source, delivered
from storeops_skills.purchases.deliveries import Delivered, Lot, Told
from storeops_skills.purchases.finding import PurchaseId, ask_which, by_order, order_named
from storeops_skills.records import Product, PurchaseFilter, PurchaseLine
from storeops_skills.sets import expand


class DeliveredLine(Line):
    expires: date | None = None


_LINES = Lines(
    "a plain quantity came; short: missing; damaged: broken or turned away; free: a gift. What was ordered is no line",
    senses=["short", "damaged", "free"],
    needs_quantity=False,
    expires=LastDay("the date on the goods"),
)


@skill(
    "stock.receive",
    tools=[*BOOKING_READS, purchase_find_ids, inventory_costs_over, inventory_book_in],
    change=Arrival,
    covers=["inventory_replenish", "purchase_query"],
)
def inventory_receive(
    reader: Reader,
    lines: Annotated[list[DeliveredLine], _LINES] | None = None,
    supplier: Supplier | None = None,
    from_store: Annotated[str, OtherStore("the store that sent it")] | None = None,
    purchase_id: PurchaseId | None = None,
    whole: Annotated[bool, Choice("the whole delivery, or all the rest of it, came")] = False,
    excluded: Excluded | None = None,
    shortfall: Annotated[Literal["will_not_come"] | None, Choice("what is missing will not follow")] = None,
) -> Say | Arrival:
    lines, bare = lines or [], unmeasured(lines)
    order = order_named(reader, purchase_id) if purchase_id else None
    if isinstance(order, Say):
        return order
    if purchase_id and not order:
        return Question("no_such_purchase", "purchase_id", typed=purchase_id)
    source = Source(purchase_id=order, supplier=supplier, from_store=from_store)
    is_sourced = source != Source()
    if not (whole or is_sourced or excluded) and (bare or not lines):
        return ask_how_many(reader, bare)
    asked = measured(reader, lines, zero_allowed=[""] if whole or is_sourced or shortfall else [])
    if isinstance(asked, Say):
        return asked
    told = {sku: _told(sku, asked, lines) for sku in dict.fromkeys(each.quantity.sku for each in asked)}
    named = [each.id for each in bare if each.kind == "product"]
    # "Their van came, 2 colas short" is of the whole delivery. "All the sugar came" is of the sugar alone.
    only_exceptions = not named and all(each.sense in ("short", "damaged") for each in asked)
    is_whole = (whole and (bool(asked) or not named)) or (
        only_exceptions and bool(is_sourced or (excluded and not lines))
    )
    if bare or is_whole:
        open_lines = _open_lines(reader, source, lines, excluded, is_whole)
        if isinstance(open_lines, Say):
            return open_lines
        if is_whole:
            source = source.model_copy(update={"purchase_id": open_lines[0].purchase_id})
        missing = set(expand(reader, excluded)) if excluded else set()
        for sku in dict.fromkeys([*(line.sku for line in open_lines), *named]):
            told.setdefault(sku, Told(sku=sku, came=[]) if sku in missing else _told(sku, [], lines))
    return _arrival(reader, list(told.values()), asked, source, is_whole, closes=shortfall is not None)


def _told(sku: str, asked: Sequence[Asked], lines: Sequence[DeliveredLine]) -> Told:
    def lots(sense: str) -> list[Lot]:
        own = (each for each in asked if (each.quantity.sku, each.sense) == (sku, sense))
        return [Lot(amount=each.quantity.amount, expires=getattr(each.line, "expires", None)) for each in own]

    short, damaged = (sum((lot.amount for lot in lots(sense)), Decimal(0)) for sense in ("short", "damaged"))
    days = {line.expires for line in lines if line.expires and line.product.id == sku}
    expires = days.pop() if len(days) == 1 else None
    return Told(sku=sku, came=lots("") or None, short=short, damaged=damaged, free=lots("free"), expires=expires)


def _open_lines(
    reader: Reader, source: Source, lines: Sequence[Line], excluded: Excluded | None, is_whole: bool
) -> list[PurchaseLine] | Say:
    """Those of the products that have no quantity or, for a whole delivery, all of its order's."""
    ids = (source.purchase_id,) if source.purchase_id else None
    where = (
        PurchaseFilter(purchase_ids=ids)
        if ids
        else PurchaseFilter(supplier=source.supplier, from_store=source.from_store)
    )
    found = reader.read(purchase_get_lines(where))
    if found is None:
        return Refusal("no_ledger")
    if not is_whole:
        skus = set(expand(reader, unmeasured(lines)))
        return [line for line in found if line.sku in skus]
    mentioned = [*(line.product for line in lines), *(excluded or ())]
    skus = set(expand(reader, mentioned)) if mentioned else set()
    orders = by_order(found)
    holding = [order for order in orders if any(line.sku in skus for line in order)]
    orders = holding if skus and (holding or source == Source()) else orders
    if not orders:
        sender = source.from_store and reader.store_name(source.from_store)
        return Refusal("nothing_open", order=source.purchase_id or source.supplier or sender)
    due = [order for order in orders if any(line.due and line.due <= reader.today for line in order)]
    likely = due if len(due) == 1 else orders
    return likely[0] if len(likely) == 1 else ask_which(reader, [line for order in orders for line in order])


def _arrival(
    reader: Reader, told: list[Told], asked: list[Asked], source: Source, is_whole: bool, *, closes: bool
) -> Say | Arrival:
    skus = [each.sku for each in told]
    if not told:
        return Refusal("nothing_open", order=source.purchase_id or source.supplier)
    if refusal := too_many(reader, skus):
        return refusal
    # With no order in view, "6 free colas" says nothing of the colas that are on order.
    told = [t.model_copy(update={"came": []}) if _is_only_a_gift(t) and not is_whole else t for t in told]
    stock = reader.read(inventory_get_stock([reader.store.id], skus))
    deliveries, has_ledger = delivered(reader, told, stock, source, closes)
    if not has_ledger and any(each.dates for each in deliveries):
        return Refusal("no_ledger")
    products = products_by_sku(reader, skus)
    for each in deliveries:
        if each.good < 0 or (each.told.came is None and not each.lines):
            return Question(
                "does_not_add_up" if each.lines or each.told.came else "none_awaited",
                "lines",
                product=products[each.told.sku],
                delivery=each,
            )
    if not any(each.entries() for each in deliveries):
        return Answer("still_on_order")
    typed = {quantity.sku: quantity for quantity in added_up(each.quantity for each in asked if not each.sense)}
    quantities = [_booked_in(products[each.told.sku], typed.get(each.told.sku), each) for each in deliveries]
    settle_lines(reader, quantities)
    return Arrival(
        lines=quantities,
        from_transit=[each.expected for each in deliveries],
        deliveries=deliveries,
        source=source,
        store_id=reader.store.id,
        is_whole=is_whole,
    )


def _is_only_a_gift(told: Told) -> bool:
    return bool(told.free) and told.came is None and not (told.short or told.damaged)


def _booked_in(product: Product, typed: Quantity | None, delivery: Delivered) -> Quantity:
    return typed if typed and typed.amount == delivery.good else quantity_of(product, delivery.good)
