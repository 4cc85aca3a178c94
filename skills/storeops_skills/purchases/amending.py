"""Changing or cancelling what is outstanding on an order."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from storeops import Answer, Denial, Frozen, Moved, Proposal, Question, Reader, Refusal, Say, Verdict, Writer, skill
from storeops.slots import Choice
from storeops_skills.inventory.booking import BOOKING_READS, StockChange, Write
from storeops_skills.inventory.ledger import purchase_find_ids, purchase_get_lines
from storeops_skills.inventory.quantities import measured, settle_lines, too_many, unmeasured
from storeops_skills.inventory.tools import inventory_get_stock
from storeops_skills.inventory.writes import purchase_change_lines
from storeops_skills.language.slots import Excluded, LastDay, Line, Lines, OtherStore, Supplier
from storeops_skills.products.tools import products_by_sku
from storeops_skills.purchases.deliveries import given_back
from storeops_skills.purchases.finding import PurchaseId, ask_which, by_order, order_named, senders
from storeops_skills.records import Entry, LineEdit, PurchaseFilter, PurchaseLine
from storeops_skills.sets import expand

Action = Literal["cancel", "close_short"]


class Amended(Frozen):
    old: PurchaseLine
    new: PurchaseLine
    in_transit: Decimal
    """What it adds to all that is on the way, which never ends below zero."""
    step: Decimal | None = None
    """Where it was asked for as so many more or fewer."""


class Amendment(StockChange):
    lines: list[Amended]
    store_id: str

    def writes(self) -> list[Write]:
        entries = [
            Entry(
                sku=a.old.sku,
                in_transit=a.in_transit,
                edits=[LineEdit(old=a.old, new=a.new)] if a.old.purchase_id else [],
            )
            for a in self.lines
        ]
        dropped = [(a.old, a.old.outstanding - a.new.outstanding) for a in self.lines]
        tool = purchase_change_lines.name
        return [Write(tool=tool, entries=entries), *given_back(tool, self.store_id, dropped)]

    def check(self, reader: Reader) -> Verdict:
        skus = [line.old.sku for line in self.lines]
        stored = reader.read(purchase_get_lines(PurchaseFilter(skus=tuple(skus)))) or []
        if any(line.old not in stored for line in self.lines):
            return Moved()
        return Proposal("proposal", **self._shown(reader))

    def commit(self, writer: Writer) -> Answer:
        shown = self._shown(writer)
        self.book(writer)
        return Answer("done", **shown)

    def in_place_of(self, reader: Reader, earlier: Self) -> Self:
        before, lines = {(a.old.purchase_id, a.old.sku): a.old for a in earlier.lines}, []
        for line in self.lines:
            old = before.get((line.old.purchase_id, line.old.sku), line.old)
            left = line.new.outstanding if line.step is None else max(old.outstanding + line.step, Decimal(0))
            new = _with_outstanding(old, left, line.new.due)
            lines.append(Amended(old=old, new=new, in_transit=left - old.outstanding))
        return self.model_copy(update={"lines": lines})

    def _shown(self, reader: Reader) -> dict[str, Any]:
        olds = [line.old for line in self.lines]
        products = products_by_sku(reader, [line.sku for line in olds])
        return {"lines": self.lines, "products": products, "places": senders(reader, olds)}


_LINES = Lines(
    "a plain quantity is the new figure; more, fewer: by this many. None for a whole line",
    senses=["more", "fewer"],
    needs_quantity=False,
)


@skill(
    "stock.receive",
    tools=[*BOOKING_READS, purchase_find_ids, purchase_change_lines],
    change=Amendment,
    covers=["purchase_query"],
)
def purchase_amend(
    reader: Reader,
    lines: Annotated[list[Line], _LINES] | None = None,
    purchase_id: PurchaseId | None = None,
    supplier: Supplier | None = None,
    from_store: Annotated[str, OtherStore("the store that a transfer comes from")] | None = None,
    action: Annotated[
        Action | None, Choice("cancel: we no longer want it; close_short: the rest will not come")
    ] = None,
    due: Annotated[date, LastDay("its new day")] | None = None,
    excluded: Excluded | None = None,
) -> Say | Amendment:
    has_figures = any(line.quantity for line in lines or ())
    is_raised = any(line.quantity and line.quantity.sense == "more" for line in lines or ())
    for_clerks = (action == "close_short" and not is_raised) or (due and not action and not has_figures)
    if not for_clerks and not reader.may("stock.manage"):
        return Denial("clerks_only_close", role=reader.member.role)
    if due and due < reader.today:
        return Question("due_is_past", "due", due=due)
    asked = measured(reader, lines, excluded, zero_allowed=[""])
    if isinstance(asked, Say):
        return asked
    figures = {each.quantity.sku: each for each in asked}
    if len(figures) < len(asked):
        return Question("product_twice", "lines")
    where = PurchaseFilter(supplier=supplier, from_store=from_store)
    targets = _lines_meant(reader, where, purchase_id, lines or [], excluded)
    if isinstance(targets, Say):
        return targets
    if not action and not due and (unmeasured(lines) or not lines):
        return Question("ask_change", "lines" if lines else "action")
    settle_lines(reader, (each.quantity for each in asked))
    stock = reader.read(inventory_get_stock([reader.store.id], [line.sku for line in targets]))
    amended = []
    for old, held in zip(targets, stock, strict=True):
        left, step = Decimal(0) if action else old.outstanding, None
        if figure := figures.get(old.sku):
            # "Cancel 2 cases" takes 2 off, where "make it 2 cases" leaves 2.
            sign = {"more": 1, "fewer": -1}.get(figure.sense, -1 if action else 0)
            step = sign * figure.quantity.amount if sign else None
            left = figure.quantity.amount if step is None else old.outstanding + step
        if refusal := _obstacle(reader, old, left, due):
            return refusal
        if (new := _with_outstanding(old, left, due or old.due)) != old:
            delta = max(left - old.outstanding, -max(held.in_transit, Decimal(0)))
            amended.append(Amended(old=old, new=new, in_transit=delta, step=step))
    return Amendment(lines=amended, store_id=reader.store.id) if amended else Answer("already")


def _lines_meant(
    reader: Reader, where: PurchaseFilter, typed_id: str | None, lines: Sequence[Line], excluded: Excluded | None
) -> list[PurchaseLine] | Say:
    """At most one open line for each product, and with no product named, those of one order."""
    order = order_named(reader, typed_id) if typed_id else None
    if isinstance(order, Say):
        return order
    if typed_id and not order:
        return Question("no_such_purchase", "purchase_id", typed=typed_id)
    skus = tuple(expand(reader, [line.product for line in lines], excluded)) if lines or excluded else None
    narrowed = where.model_copy(update={"skus": skus, "purchase_ids": (order,) if order else None})
    found = reader.read(purchase_get_lines(narrowed)) or []
    on_order = {line.sku for line in found}
    named = [line.product.id for line in lines if line.product.kind == "product"]
    if absent := [sku for sku in named if sku not in on_order and sku in (skus or ())]:
        return Refusal(
            "not_on_order", product=products_by_sku(reader, absent[:1])[absent[0]], order=order or where.supplier
        )
    if not found:
        return Refusal("nothing_open", order=order or where.supplier)
    if len(on_order) < len(found) or (not lines and len(by_order(found)) > 1):
        return ask_which(reader, found)
    return too_many(reader, on_order) or found


def _obstacle(reader: Reader, line: PurchaseLine, left: Decimal, due: date | None) -> Refusal | None:
    if left < 0:
        rule = "fewer_than_none"
    elif line.from_store and left > line.outstanding:
        rule = "transfer_not_raised"
    elif due and not line.purchase_id:
        rule = "no_order_to_date"
    else:
        return None
    return Refusal(rule, line=line, product=products_by_sku(reader, [line.sku])[line.sku])


def _with_outstanding(line: PurchaseLine, left: Decimal, due: date | None) -> PurchaseLine:
    """A line with nothing left is closed as it stands, so that it still shows what was ordered."""
    return line.model_copy(update={"due": due} | ({"quantity": line.received + left} if left else {"status": "closed"}))
