"""Goods back from a customer, or back to their supplier."""

from typing import Annotated, Literal

from storeops import Answer, Proposal, ProposedLines, Question, Reader, Say, Verdict, Writer, skill
from storeops.slots import Choice
from storeops_skills.inventory.adjusting import approval_for_loss
from storeops_skills.inventory.booking import BOOKING_READS, StockChange, Write
from storeops_skills.inventory.quantities import Quantity, all_measured, overdraft, proposed_lines, stock_of
from storeops_skills.inventory.writes import NO_BATCH, inventory_book_return
from storeops_skills.language.slots import Excluded, Line, Lines, Supplier
from storeops_skills.products.tools import product_get_costs
from storeops_skills.records import Entry

Direction = Literal["customer", "supplier"]


class Return(StockChange):
    lines: list[Quantity]
    direction: Direction
    is_damaged: bool = False
    supplier: str | None = None

    def writes(self) -> list[Write]:
        reason, entries = "damaged" if self.is_damaged else "", []
        for line in self.lines:
            if self.direction == "supplier":
                entries.append(Entry(sku=line.sku, on_hand=-line.amount, kind="supplier_return", reason=reason))
                continue
            entries.append(Entry(sku=line.sku, on_hand=line.amount, kind="customer_return", reason=reason))
            if self.is_damaged:
                entries.append(
                    Entry(sku=line.sku, on_hand=-line.amount, kind="loss", reason=reason, batches_of=NO_BATCH)
                )
        return [Write(tool=inventory_book_return.name, entries=entries)]

    def as_lines(self) -> ProposedLines:
        return proposed_lines(self.lines)

    def check(self, reader: Reader) -> Verdict:
        stock, deltas = stock_of(reader, self.lines), list(self.writes()[0].net("on_hand").values())
        rows = list(zip(self.lines, stock, deltas, strict=True))
        refusal = overdraft(self.lines, [-delta for delta in deltas], stock)
        return refusal or Proposal("proposal", self.approval(reader)[0], rows=rows, change=self)

    def commit(self, writer: Writer) -> Answer:
        self.book(writer)
        return Answer("done", lines=self.lines, change=self)

    def approval(self, reader: Reader) -> tuple[Say | None, None]:
        return approval_for_loss(reader, [(entry.sku, entry.on_hand) for entry in self.writes()[0].entries]), None


@skill("stock.adjust", tools=[*BOOKING_READS, product_get_costs, inventory_book_return], change=Return)
def inventory_return(
    reader: Reader,
    lines: Annotated[list[Line], Lines()],
    direction: Annotated[
        Direction | None, Choice("customer: one brought it back; supplier: it goes back to them")
    ] = None,
    supplier: Supplier | None = None,
    damaged: Annotated[bool, Choice("it cannot be sold again")] = False,
    excluded: Excluded | None = None,
) -> Say | Return:
    quantities = all_measured(reader, lines, excluded)
    if isinstance(quantities, Say):
        return quantities
    direction = direction or ("supplier" if supplier else None)
    if direction is None:
        return Question("ask_direction", "direction")
    reader.settle(direction=direction)
    return Return(lines=quantities, direction=direction, is_damaged=damaged, supplier=supplier)
