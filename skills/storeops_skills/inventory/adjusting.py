"""Losses and counts."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, get_args

from storeops import (
    Answer,
    Moved,
    Proposal,
    ProposedLine,
    ProposedLines,
    Question,
    Reader,
    Refusal,
    Say,
    Verdict,
    Writer,
    skill,
)
from storeops.slots import Choice, Mention, Slot
from storeops_skills.inventory.booking import BOOKING_READS, StockChange, Write
from storeops_skills.inventory.ledger import inventory_get_batches
from storeops_skills.inventory.quantities import (
    Asked,
    Quantity,
    added_up,
    ask_how_many,
    measured,
    overdraft,
    quantity_of,
    settle_lines,
    stock_of,
    too_many,
    unmeasured,
)
from storeops_skills.inventory.tools import inventory_get_stock
from storeops_skills.inventory.writes import inventory_adjust
from storeops_skills.language.slots import Chosen, Excluded, Line, Lines
from storeops_skills.products.tools import product_get_costs, products_by_sku
from storeops_skills.records import Batch, Entry
from storeops_skills.sets import expand

Kind = Literal["loss", "surplus", "count"]
Reason = Literal["expired", "damaged", "stolen", "own_use"]


class BatchDate(Slot):
    """The 14th may be the last or the next, so both are given, and the batches settle which."""

    def value(self, held: list[Mention]) -> Any:
        return [held[0].value[reading][1] for reading in ("past", "future")]


class DatedLine(Line):
    expires: list[date] = []


class Adjusted(Quantity):
    kind: Kind
    delta: Decimal
    """A count is kept as its difference, so that what is sold before approval is not counted back in."""
    expires: date | None = None


class Adjustment(StockChange):
    lines: list[Adjusted]
    reason: Reason | None = None
    is_sweeping: bool = False
    """Whether the records gave the quantities, as for all that has expired."""

    def writes(self) -> list[Write]:
        entries = [
            Entry(sku=line.sku, on_hand=line.delta, kind="loss", reason=self.reason or "", expires=line.expires)
            if line.kind == "loss"
            else Entry(sku=line.sku, on_hand=line.delta, kind="count")
            for line in self.lines
            if line.delta
        ]
        return [Write(tool=inventory_adjust.name, entries=entries)]

    def as_lines(self) -> ProposedLines:
        lines = [
            ProposedLine(line.name, {"product": line.sku, "expires": str(line.expires or "")}, line.amount, line.kind)
            for line in self.lines
        ]
        return ProposedLines("lines", lines, "quantity", {"excluded": None, "all_of": None, "reason": self.reason})

    def check(self, reader: Reader) -> Verdict:
        stock = stock_of(reader, self.lines)
        net = self.writes()[0].net("on_hand")
        if refusal := overdraft(self.lines, [-net.get(line.sku, Decimal(0)) for line in self.lines], stock):
            return refusal
        if short := self._more_than_its_batch(reader):
            return Moved() if self.is_sweeping else Refusal("batch_too_small", line=short)
        rows, held = [], {each.sku: each.on_hand for each in stock}
        for line in self.lines:
            rows.append((line, held[line.sku]))
            held[line.sku] += line.delta
        # Sales since a count are harmless, but a colleague's count of the same shelf would be booked twice.
        moved = [
            (line, had) for line, had in rows if line.kind == "count" and line.delta and line.amount - line.delta != had
        ]
        caution = Say("moved_since_count", rows=moved) if moved else None
        return Proposal("proposal", self.approval(reader)[0], caution, rows=rows, reason=self.reason)

    def commit(self, writer: Writer) -> Answer:
        self.book(writer)
        return Answer("done", lines=[line for line in self.lines if line.delta])

    def approval(self, reader: Reader) -> tuple[Say | None, None]:
        return approval_for_loss(reader, [(line.sku, line.delta) for line in self.lines]), None

    def in_place_of(self, reader: Reader, earlier: Self) -> Self:
        counted = {line.sku: line.amount - line.delta for line in earlier.lines if line.kind == "count"}
        booked, lines = earlier.writes()[0].net("on_hand"), []
        for line in self.lines:
            if line.kind != "count":
                lines.append(line)
            elif line.sku in counted:  # Against the records as they were, whatever has been sold since.
                lines.append(line.model_copy(update={"delta": line.amount - counted[line.sku]}))
            else:
                lines.append(line.model_copy(update={"delta": line.delta + booked.get(line.sku, 0)}))
        named = {line.sku for line in self.lines}
        swept = [line for line in earlier.lines if self.is_sweeping and line.sku not in named]
        return self.model_copy(update={"lines": [*swept, *lines]})

    def _more_than_its_batch(self, reader: Reader) -> Adjusted | None:
        dated = [line for line in self.lines if line.expires]
        batches = reader.read(inventory_get_batches([line.sku for line in dated])) if dated else None
        held = {(batch.sku, batch.expires): batch.quantity for batch in batches or ()}
        return next(
            (line for line in dated if line.expires and line.amount > held.get((line.sku, line.expires), 0)), None
        )


def approval_for_loss(reader: Reader, deltas: Sequence[tuple[str, Decimal]]) -> Say | None:
    if not reader.may("stock.manage"):
        return Say("by_clerk")
    costs = reader.read(product_get_costs([sku for sku, _ in deltas]))
    lost = sum(-delta * costs.get(sku, Decimal(0)) for sku, delta in deltas if delta < 0)
    limit = reader.settings.loss_approval_cost
    return Say("large_loss", lost=lost, limit=limit) if lost > limit else None


_LINES = Lines(
    "loss: this many are gone; count: this many are there; surplus: this many extra were found",
    senses=get_args(Kind),
    needs_quantity=False,
    kinds=("product", "category", "brand", "supplier"),
    expires=BatchDate("period", description="the date on the batch, if one is named"),
)
_ALL_OF = Choice("with no quantity. expired: all that is past its date; stock: the lot, or with count, none is left")


@skill(
    "stock.adjust",
    tools=[*BOOKING_READS, product_get_costs, inventory_get_batches, inventory_adjust],
    change=Adjustment,
    covers=["inventory_query_stock", "inventory_expiring"],
)
def inventory_adjust_stock(
    reader: Reader,
    lines: Annotated[list[DatedLine], _LINES] | None = None,
    kind: Annotated[Kind | None, Choice("what the quantities are, where none of them says")] = None,
    reason: Annotated[Reason | None, Choice("why the goods were lost", only_if_sure=True)] = None,
    all_of: Annotated[Literal["expired", "stock"] | None, _ALL_OF] = None,
    excluded: Excluded | None = None,
) -> Say | Adjustment:
    bare = unmeasured(lines)
    if (bare and not all_of) or (not lines and all_of != "expired"):
        return ask_how_many(reader, bare)
    usual = kind or ("loss" if reason or all_of == "expired" else "")
    asked = measured(reader, lines, excluded, zero_allowed=["count", ""] if usual in ("", "count") else ["count"])
    if isinstance(asked, Say):
        return asked
    is_sweeping = bool(all_of and (bare or not lines or all_of == "expired"))
    if is_sweeping and (bare or not lines):
        swept = _expired(reader, bare, excluded) if all_of == "expired" else _the_lot(reader, bare, excluded, kind)
        if isinstance(swept, Say):
            return swept
        typed = {each.quantity.sku for each in asked}
        asked += [each for each in swept if each.quantity.sku not in typed]
    if not asked:
        return Answer("none_expired" if all_of == "expired" else "none_held" if all_of else "no_products")
    if not usual and not all(each.sense for each in asked):
        return Question("ask_kind", "kind", lines=added_up(each.quantity for each in asked if not each.sense))
    adjusted = _adjusted(reader, [each._replace(sense=each.sense or usual) for each in asked])
    if isinstance(adjusted, Say):
        return adjusted
    settle_lines(reader, added_up(adjusted) if is_sweeping else adjusted)
    if not any(line.delta for line in adjusted):
        return Answer("agrees", lines=adjusted)
    return Adjustment(lines=adjusted, reason="expired" if all_of == "expired" else reason, is_sweeping=is_sweeping)


def _expired(reader: Reader, chosen: list[Chosen], excluded: list[Chosen] | None) -> list[Asked] | Say:
    batches = reader.read(inventory_get_batches(expand(reader, chosen, excluded) if chosen or excluded else None))
    if batches is None:
        return Refusal("no_batches")
    expired = [batch for batch in batches if batch.expires < reader.today]
    asked = _from_records(reader, [(batch.sku, batch.quantity) for batch in expired], "loss")
    if isinstance(asked, Say):
        return asked
    return [
        each._replace(line=DatedLine(product=each.line.product, expires=[batch.expires]))
        for each, batch in zip(asked, expired, strict=True)
    ]


def _the_lot(
    reader: Reader, chosen: list[Chosen], excluded: list[Chosen] | None, kind: Kind | None
) -> list[Asked] | Say:
    stock = reader.read(inventory_get_stock([reader.store.id], expand(reader, chosen, excluded)))
    if kind == "count":
        return _from_records(reader, [(held.sku, Decimal(0)) for held in stock if held.on_hand], "count")
    return _from_records(reader, [(held.sku, held.on_hand) for held in stock if held.on_hand > 0], "loss")


def _from_records(reader: Reader, amounts: list[tuple[str, Decimal]], kind: Kind) -> list[Asked] | Say:
    skus = [sku for sku, _ in amounts]
    if refusal := too_many(reader, skus):
        return refusal
    products = products_by_sku(reader, skus)
    return [
        Asked(
            quantity_of(products[sku], amount), products[sku], kind, DatedLine(product=Chosen(kind="product", id=sku))
        )
        for sku, amount in amounts
    ]


def _adjusted(reader: Reader, asked: list[Asked]) -> list[Adjusted] | Question:
    alike: dict[tuple[str, str, date | None], list[Quantity]] = {}
    dated = [each.quantity.sku for each in asked if _dates_of(each)]
    batches = reader.read(inventory_get_batches(dated)) if dated else None
    for each in asked:
        batch = _batch_named(each, batches or [])
        if isinstance(batch, Say):
            return batch
        alike.setdefault((each.quantity.sku, each.sense, batch), []).append(each.quantity)
    totals = {key: added_up(quantities)[0] for key, quantities in alike.items()}
    held = {stock.sku: stock.on_hand for stock in stock_of(reader, list(totals.values()))}
    # In "2 broke and 10 are left", the count is of what the loss leaves.
    lost = {sku for sku, kind, _ in totals if kind != "count"}
    adjusted = []
    for (sku, kind, batch), total in sorted(
        totals.items(), key=lambda item: item[0][1] == "count" and item[0][0] in lost
    ):
        delta = {"loss": -total.amount, "surplus": total.amount, "count": total.amount - held[sku]}[kind]
        held[sku] += delta
        adjusted.append(Adjusted(**dict(total), kind=kind, delta=delta, expires=batch))
    return adjusted


def _batch_named(asked: Asked, batches: Sequence[Batch]) -> date | Question | None:
    own = [batch for batch in batches if batch.sku == asked.quantity.sku]
    if not own or not (named := _dates_of(asked)):
        return None  # Where nothing is dated, a date is only why they were lost.
    days = [batch.expires for batch in own if batch.expires in named]
    return days[0] if days else Question("no_such_batch", "lines", line=asked.quantity, batches=own)


def _dates_of(asked: Asked) -> list[date]:
    return asked.line.expires if asked.sense == "loss" and isinstance(asked.line, DatedLine) else []
