"""The level at which a product counts as low."""

from decimal import Decimal
from typing import Annotated, Self

from storeops import (
    Answer,
    Change,
    Made,
    Moved,
    Proposal,
    ProposedLine,
    ProposedLines,
    Question,
    Reader,
    Refusal,
    Say,
    Step,
    Verdict,
    Writer,
    read_tool,
    skill,
    write_tool,
)
from storeops_skills.inventory.quantities import READS, Quantity, all_measured, settle_lines, too_many
from storeops_skills.language.slots import Excluded, Line, Lines
from storeops_skills.products.tools import products_by_sku
from storeops_skills.records import PointEdit, Receipt
from storeops_skills.shop import ShopCall, receipt


@read_tool("stock.read")
def inventory_get_reorder_points(call: ShopCall, skus: list[str]) -> dict[str, Decimal | None]:
    return dict(call.backend.reordering.get_reorder_points(call, skus))


def _swapped(edits: list[PointEdit]) -> list[PointEdit]:
    return [PointEdit(sku=edit.sku, old=edit.new, new=edit.old) for edit in edits]


def _put_back(_: Receipt, edits: list[PointEdit]) -> Step[Receipt]:
    return inventory_set_reorder_points(_swapped(edits))


@write_tool("stock.manage", verify=receipt, undo=_put_back)
def inventory_set_reorder_points(call: ShopCall, edits: list[PointEdit]) -> Receipt:
    return call.backend.reordering.set_reorder_points(call, edits)


class NewPoints(Change):
    edits: list[PointEdit]
    names: dict[str, str] = {}
    """By SKU."""

    def as_lines(self) -> ProposedLines:
        lines = [ProposedLine(self.names.get(e.sku, e.sku), {"product": e.sku}, e.new) for e in self.edits]
        return ProposedLines("lines", lines, "quantity", {"excluded": None})

    def check(self, reader: Reader) -> Verdict:
        skus = [edit.sku for edit in self.edits]
        if reader.read(inventory_get_reorder_points(skus)) != {edit.sku: edit.old for edit in self.edits}:
            return Moved()
        return Proposal("proposal", edits=self.edits, products=products_by_sku(reader, skus))

    def commit(self, writer: Writer) -> Answer:
        products = products_by_sku(writer, [edit.sku for edit in self.edits])
        writer.write(inventory_set_reorder_points(self.edits))
        return Answer("done", edits=self.edits, products=products)

    def inverse(self, reader: Reader, made: Made) -> "NewPoints":
        return NewPoints(edits=_swapped(self.edits))

    def difference(self, reader: Reader, earlier: Self, made: Made) -> "list[NewPoints] | None":
        """A point is set and not added to, so the corrected one simply replaces it."""
        return [self] if {edit.sku for edit in self.edits} & {edit.sku for edit in earlier.edits} else None


@skill("stock.manage", tools=[*READS, inventory_get_reorder_points, inventory_set_reorder_points], change=NewPoints)
def inventory_set_reorder_point(
    reader: Reader,
    lines: Annotated[list[Line], Lines("each quantity is the new reorder point")],
    excluded: Excluded | None = None,
) -> Say | NewPoints:
    if len({line.product for line in lines}) < len(lines):
        return Question("product_twice", "lines")
    # A product named beside its set has a point of its own, which is not added to the set's.
    named = [line for line in lines if line.product.kind == "product"]
    points: dict[str, Quantity] = {}
    for some in filter(None, [*([line] for line in lines if line not in named), named]):
        quantities = all_measured(reader, some, excluded, zero_allowed=[""])
        if isinstance(quantities, Say):
            return quantities
        points |= {quantity.sku: quantity for quantity in quantities}
    settle_lines(reader, points.values())
    held = reader.read(inventory_get_reorder_points(list(points)))
    if absent := [point for sku, point in points.items() if sku not in held]:
        return Refusal("not_carried", line=absent[0])
    edits = [PointEdit(sku=sku, old=held[sku], new=p.amount) for sku, p in points.items() if held[sku] != p.amount]
    if not edits:
        return Answer("already", lines=list(points.values()))
    return too_many(reader, points) or NewPoints(edits=edits, names={e.sku: points[e.sku].name for e in edits})
