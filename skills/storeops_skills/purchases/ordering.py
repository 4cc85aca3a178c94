"""Ordering from suppliers."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Literal, Self

from storeops import Answer, Moved, Proposal, ProposedLines, Question, Reader, Refusal, Say, Verdict, Writer, skill
from storeops.slots import Choice
from storeops_skills.inventory.booking import BOOKING_READS, StockChange, Write
from storeops_skills.inventory.ledger import purchase_get_last, purchase_get_lines
from storeops_skills.inventory.quantities import (
    Quantity,
    added_up,
    ask_how_many,
    in_cases,
    measured,
    proposed_lines,
    quantity_of,
    settle_lines,
    stock_of,
    too_many,
    unmeasured,
)
from storeops_skills.inventory.writes import inventory_add_in_transit, source
from storeops_skills.language.slots import Chosen, Days, Excluded, LastDay, Line, Lines, Supplier
from storeops_skills.products.tools import products_by_sku
from storeops_skills.purchases.finding import senders
from storeops_skills.purchases.suggesting import inventory_work_out_order, suggested
from storeops_skills.records import Entry, LineEdit, Product, PurchaseFilter, PurchaseLine
from storeops_skills.sets import expand

Basis = Literal["suggested", "last_time"]


class Ordered(Quantity):
    supplier: str = ""
    due: date | None = None
    up_to: Decimal | None = None
    """The level that the amount was worked out to reach."""

    @property
    def line(self) -> PurchaseLine:
        return PurchaseLine(sku=self.sku, supplier=self.supplier, due=self.due, quantity=self.amount)


class Replenishment(StockChange):
    lines: list[Ordered]
    basis: Basis | None = None
    is_dated: bool = False
    """Whether the due date was typed."""
    in_transit: dict[str, Decimal] = {}
    """What was on the way of the products whose amounts were worked out from that."""
    left_out: list[Quantity] = []
    """Named, but not needed or never ordered before."""

    def writes(self) -> list[Write]:
        entries = [Entry(sku=q.sku, in_transit=q.amount, edits=[LineEdit(new=q.line)]) for q in self.lines]
        return [Write(tool=inventory_add_in_transit.name, entries=entries)]

    def as_lines(self) -> ProposedLines:
        return proposed_lines(self.lines, basis=None, days=None)

    def check(self, reader: Reader) -> Verdict:
        stock = {held.sku: held for held in stock_of(reader, self.lines)}
        if any(stock[sku].in_transit != then for sku, then in self.in_transit.items()):
            return Moved()
        coming = tuple(sku for sku, held in stock.items() if held.in_transit > 0)
        caution = None
        if coming and (already := reader.read(purchase_get_lines(PurchaseFilter(skus=coming)))):
            names = {line.sku: line for line in self.lines}
            caution = Say("already_on_order", lines=already, names=names, places=senders(reader, already))
        return Proposal("proposal", None, caution, orders=self._by_supplier(), stock=stock, change=self)

    def commit(self, writer: Writer) -> Answer:
        [booked] = self.book(writer)
        orders = [(booked.orders.get(source(lines[0].line)), lines) for lines in self._by_supplier()]
        ids = list(booked.orders.values())
        if ids:
            writer.mention("purchase", {id_: id_ for id_ in ids})
        return Answer(
            "done", {"purchase_ids": ids} if ids else {}, lines=self.lines, orders=orders, place=writer.store.name
        )

    def in_place_of(self, reader: Reader, earlier: Self) -> Self:
        before = {line.sku: line for line in earlier.lines}
        lines = {
            line.sku: line.model_copy(update={"amount": line.amount + before[line.sku].amount})
            if line.up_to is not None and line.sku in before
            else line
            for line in self.lines
        }
        # A suggestion no longer holds what has been ordered from it, and nor does a level that has been reached.
        kept = before if self.basis == "suggested" else {q.sku: before[q.sku] for q in self.left_out if q.sku in before}
        return self.model_copy(update={"lines": list((kept | lines).values())})

    def _by_supplier(self) -> list[list[Ordered]]:
        orders: dict[str, list[Ordered]] = {}
        for line in self.lines:
            orders.setdefault(line.supplier, []).append(line)
        return list(orders.values())


_LINES = Lines(
    "up_to: order enough to bring the stock up to this. With a basis, a line needs no quantity",
    senses=["up_to"],
    needs_quantity=False,
)


@skill(
    "stock.manage",
    tools=[*BOOKING_READS, inventory_work_out_order, purchase_get_last, inventory_add_in_transit],
    change=Replenishment,
    covers=["inventory_query_stock", "inventory_low_stock", "inventory_suggest_order"],
)
def inventory_replenish(
    reader: Reader,
    lines: Annotated[list[Line], _LINES] | None = None,
    basis: Annotated[Basis | None, Choice("suggested: what is needed; last_time: the same as the last order")] = None,
    supplier: Supplier | None = None,
    due: Annotated[date, LastDay("the day on which it should come")] | None = None,
    days: Days | None = None,
    excluded: Excluded | None = None,
) -> Say | Replenishment:
    bare = unmeasured(lines)
    if days is not None and (bare or not lines):
        basis = basis or "suggested"
    if (not basis and (bare or not lines)) or (basis == "last_time" and not (lines or supplier)):
        return ask_how_many(reader, bare)
    if due and due < reader.today:
        return Question("due_is_past", "due", due=due)
    if due and reader.read(purchase_get_lines(PurchaseFilter(purchase_ids=()))) is None:
        return Refusal("no_ledger")
    asked = measured(reader, lines, excluded, listed=True)
    if isinstance(asked, Say):
        return asked
    typed = added_up(each.quantity for each in asked if not each.sense)
    levels = {each.quantity.sku: each.quantity for each in asked if each.sense}
    if levels.keys() & {quantity.sku for quantity in typed}:
        return Question("product_twice", "lines")
    wanted = {quantity.sku: quantity for quantity in (*typed, *_top_ups(reader, list(levels.values())))}
    wanted = {each.quantity.sku: wanted[each.quantity.sku] for each in asked}
    products = {each.product.sku: each.product for each in asked}
    if basis == "suggested" or (basis and (bare or supplier)):
        derived = (
            _suggested(reader, bare, supplier, excluded, days)
            if basis == "suggested"
            else _as_last_time(reader, bare, supplier, excluded)
        )
        if isinstance(derived, Say):
            return derived
        products |= products_by_sku(reader, list(derived))
        wanted = {sku: in_cases(products[sku], amount) for sku, amount in derived.items()} | wanted
    needed = [quantity for quantity in wanted.values() if quantity.amount > 0]
    if not needed:
        return _nothing_to_order(reader, list(levels.values()), basis)
    if refusal := too_many(reader, wanted):
        return refusal
    settle_lines(reader, needed)
    skipped = [
        sku for sku in (*levels, *(c.id for c in bare if c.kind == "product")) if sku not in {q.sku for q in needed}
    ]
    worked_out = [quantity for quantity in needed if quantity.sku in levels or basis == "suggested"]
    return Replenishment(
        lines=_ordered(reader, needed, products, levels, supplier, due),
        basis=basis,
        is_dated=due is not None,
        in_transit={held.sku: held.in_transit for held in stock_of(reader, worked_out)},
        left_out=[quantity_of(product, Decimal(0)) for product in products_by_sku(reader, skipped).values()],
    )


def _top_ups(reader: Reader, levels: list[Quantity]) -> list[Quantity]:
    stock = stock_of(reader, levels)
    return [quantity_of(q, q.amount - held.on_hand - held.in_transit) for q, held in zip(levels, stock, strict=True)]


def _suggested(
    reader: Reader, chosen: list[Chosen], supplier: str | None, excluded: list[Chosen] | None, days: int | date | None
) -> dict[str, Decimal] | Say:
    theirs, most = [Chosen(kind="supplier", id=supplier)] if supplier else [], reader.settings.max_lines
    if theirs and any(each.kind != "product" for each in chosen):
        both = set(expand(reader, theirs)) | {each.id for each in chosen if each.kind == "product"}
        chosen = [Chosen(kind="product", id=sku) for sku in expand(reader, chosen) if sku in both]
        if not chosen:
            return {}
    found, _ = suggested(reader, chosen or theirs, excluded, days, most)
    if found is None:
        return Refusal("no_reordering")
    if found.total > most:
        return Refusal("too_many_products", count=found.total, most=most)
    return {item.sku: item.quantity for item in found.items}


def _as_last_time(
    reader: Reader, chosen: list[Chosen], supplier: str | None, excluded: list[Chosen] | None
) -> dict[str, Decimal] | Say:
    """A product's own last quantity. For a supplier or a set, what was on the last order."""
    skus = expand(reader, chosen, listed=True) if chosen else None
    latest = reader.read(purchase_get_last(skus, supplier))
    if latest is None:
        return Refusal("no_ledger")
    named = {each.id for each in chosen if each.kind == "product"}
    last_day = max((line.ordered for line in latest if line.ordered and line.sku not in named), default=None)
    left_out = set(expand(reader, excluded)) if excluded else set()
    on_sale = set(skus or expand(reader, None, listed=True)) - left_out
    amounts = {
        line.sku: line.quantity
        for line in latest
        if line.sku in on_sale and (line.sku in named or line.ordered == last_day)
    }
    return too_many(reader, amounts) or amounts


def _nothing_to_order(reader: Reader, levels: list[Quantity], basis: Basis | None) -> Say:
    if levels:
        return Answer("enough", rows=list(zip(levels, stock_of(reader, levels), strict=True)))
    if basis == "last_time":
        return Question("never_ordered", "lines")
    return Answer("none_needed" if basis else "no_products")


def _ordered(
    reader: Reader,
    needed: Sequence[Quantity],
    products: dict[str, Product],
    levels: dict[str, Quantity],
    supplier: str | None,
    due: date | None,
) -> list[Ordered]:
    lines = []
    for quantity in needed:
        product, level = products[quantity.sku], levels.get(quantity.sku)
        lead = timedelta(days=reader.settings.lead_days if product.lead_days is None else product.lead_days)
        terms = {"supplier": supplier or product.supplier, "due": due or reader.today + lead}
        lines.append(Ordered(**dict(quantity), **terms, up_to=level and level.amount))
    return lines
