"""Losses and counts."""

from decimal import Decimal
from typing import Annotated, Literal, get_args

from storeops import Answer, Change, Proposal, Question, Reader, Say, Verdict, Writer, skill
from storeops.slots import Choice
from storeops_skills.inventory.quantities import Quantity, in_base_units, overdraft, stock_of
from storeops_skills.inventory.tools import inventory_adjust, inventory_get_stock
from storeops_skills.language.slots import Line, Lines
from storeops_skills.products.tools import product_get, product_get_costs
from storeops_skills.records import Move

Kind = Literal["loss", "surplus", "count"]


class Adjusted(Quantity):
    kind: Kind
    delta: Decimal
    """A count is kept as its difference, so that what is sold before approval is not counted back in."""


class Adjustment(Change):
    lines: list[Adjusted]

    def check(self, reader: Reader) -> Verdict:
        stock = stock_of(reader, self.lines)
        refusal = overdraft(self.lines, [-line.delta for line in self.lines], stock)
        rows = list(zip(self.lines, stock, strict=True))
        # Sales since a count are harmless, but a colleague's count of the same shelf would be booked twice.
        moved = [
            (line, held) for line, held in rows if line.kind == "count" and line.amount - line.delta != held.on_hand
        ]
        caution = Say("moved_since_count", rows=moved) if moved else None
        return refusal or Proposal("proposal", self._approval(reader), caution, rows=rows)

    def commit(self, writer: Writer) -> Answer:
        writer.write(inventory_adjust([Move(sku=line.sku, on_hand=line.delta) for line in self.lines]))
        return Answer("done", lines=self.lines)

    def _approval(self, reader: Reader) -> Say | None:
        if not reader.may("stock.manage"):
            return Say("by_clerk")
        costs = reader.read(product_get_costs([line.sku for line in self.lines]))
        lost = sum(-line.delta * costs.get(line.sku, Decimal(0)) for line in self.lines if line.delta < 0)
        limit = reader.settings.loss_approval_cost
        return Say("large_loss", lost=lost, limit=limit) if lost > limit else None


@skill(
    "stock.adjust",
    tools=[product_get, product_get_costs, inventory_get_stock, inventory_adjust],
    change=Adjustment,
    covers=["inventory_query_stock", "inventory_expiring"],
)
def inventory_adjust_stock(
    reader: Reader,
    lines: Annotated[list[Line], Lines(senses=get_args(Kind), kinds=["product"])],
    kind: Annotated[Kind | None, Choice("loss: this many are gone; count: this many are there")] = None,
) -> Say | Adjustment:
    kinds = [kind or (line.quantity and line.quantity.sense) or None for line in lines]
    quantities = in_base_units(reader, lines, zero_allowed=not {"loss", "surplus"} & set(kinds))
    if isinstance(quantities, Question):
        return quantities
    if None in kinds:
        return Question("ask_kind", "kind", lines=quantities)
    adjusted = []
    for quantity, its_kind, held in zip(quantities, kinds, stock_of(reader, quantities), strict=True):
        deltas = {"loss": -quantity.amount, "surplus": quantity.amount, "count": quantity.amount - held.on_hand}
        adjusted.append(Adjusted(**dict(quantity), kind=its_kind, delta=deltas[str(its_kind)]))
    return Adjustment(lines=adjusted) if any(line.delta for line in adjusted) else Answer("agrees", lines=adjusted)
