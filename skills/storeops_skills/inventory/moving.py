"""Goods on the move: ordering them, receiving them, and sending them to another store."""

from decimal import Decimal
from typing import Annotated

from storeops import Answer, Change, Moved, Proposal, Question, Reader, Refusal, Say, Verdict, Writer, skill
from storeops_skills.inventory.quantities import Quantity, in_base_units, overdraft, stock_of
from storeops_skills.inventory.tools import (
    inventory_add_in_transit,
    inventory_book_in,
    inventory_get_stock,
    inventory_send_out,
)
from storeops_skills.language.slots import Line, Lines, OtherStore
from storeops_skills.products.tools import product_get
from storeops_skills.records import Move, Stock

ProductLines = Annotated[list[Line], Lines(kinds=["product"])]
_READS = (product_get, inventory_get_stock)
_ASKING_FIRST = ["inventory_query_stock", "inventory_low_stock"]


class Replenishment(Change):
    lines: list[Quantity]

    def check(self, reader: Reader) -> Verdict:
        return Proposal("proposal", rows=list(zip(self.lines, stock_of(reader, self.lines), strict=True)))

    def commit(self, writer: Writer) -> Answer:
        writer.write(inventory_add_in_transit([Move(sku=line.sku, in_transit=line.amount) for line in self.lines]))
        return Answer("done", lines=self.lines)


@skill("stock.manage", tools=[*_READS, inventory_add_in_transit], change=Replenishment, covers=_ASKING_FIRST)
def inventory_replenish(reader: Reader, lines: ProductLines) -> Question | Replenishment:
    quantities = in_base_units(reader, lines)
    return quantities if isinstance(quantities, Question) else Replenishment(lines=quantities)


class Arrival(Change):
    lines: list[Quantity]
    from_transit: list[Decimal]
    """The part of each line that was expected. The rest needs approval."""

    def check(self, reader: Reader) -> Verdict:
        stock = stock_of(reader, self.lines)
        if self.from_transit != _expected(self.lines, stock):
            return Moved()
        rows = list(zip(self.lines, stock, self.from_transit, strict=True))
        unexpected = [line for line, _, expected in rows if line.amount > expected]
        return Proposal("proposal", Say("unexpected", lines=unexpected) if unexpected else None, rows=rows)

    def commit(self, writer: Writer) -> Answer:
        pairs = zip(self.lines, self.from_transit, strict=True)
        writer.write(inventory_book_in([Move(sku=q.sku, on_hand=q.amount, in_transit=-due) for q, due in pairs]))
        return Answer("done", lines=self.lines)


def _expected(lines: list[Quantity], stock: list[Stock]) -> list[Decimal]:
    return [min(line.amount, max(held.in_transit, Decimal(0))) for line, held in zip(lines, stock, strict=True)]


@skill("stock.receive", tools=[*_READS, inventory_book_in], change=Arrival, covers=["inventory_replenish"])
def inventory_receive(reader: Reader, lines: ProductLines) -> Question | Arrival:
    quantities = in_base_units(reader, lines)
    if isinstance(quantities, Question):
        return quantities
    return Arrival(lines=quantities, from_transit=_expected(quantities, stock_of(reader, quantities)))


class Transfer(Change):
    lines: list[Quantity]
    to_store: str
    to_name: str

    def check(self, reader: Reader) -> Verdict:
        if self.to_store == reader.store.id:
            return Refusal("same_store")
        stock = stock_of(reader, self.lines)
        refusal = overdraft(self.lines, [line.amount for line in self.lines], stock)
        return refusal or Proposal("proposal", rows=list(zip(self.lines, stock, strict=True)), place=self.to_name)

    def commit(self, writer: Writer) -> Answer:
        # Two writes, since the two stores may keep their stock in different systems.
        writer.write(inventory_send_out([Move(sku=line.sku, on_hand=-line.amount) for line in self.lines]))
        arriving = [Move(sku=line.sku, in_transit=line.amount) for line in self.lines]
        writer.write(inventory_add_in_transit(arriving, self.to_store))
        return Answer("done", lines=self.lines, place=self.to_name)


@skill(
    "stock.manage", tools=[*_READS, inventory_send_out, inventory_add_in_transit], change=Transfer, covers=_ASKING_FIRST
)
def inventory_transfer(
    reader: Reader, lines: ProductLines, to_store: Annotated[str, OtherStore("the receiving store")]
) -> Question | Transfer:
    quantities = in_base_units(reader, lines)
    if isinstance(quantities, Question):
        return quantities
    return Transfer(lines=quantities, to_store=to_store, to_name=reader.store_name(to_store))
