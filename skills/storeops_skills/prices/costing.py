"""Changing what the chain pays for a product."""

from decimal import Decimal
from typing import Annotated, Self

from storeops import (
    Answer,
    Change,
    Frozen,
    Made,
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
from storeops.slots import Record
from storeops_skills.language.amounts import NewPrice, PriceSlot
from storeops_skills.language.slots import Chosen, Excluded, Goods
from storeops_skills.money import places_of
from storeops_skills.prices.tools import product_set_costs
from storeops_skills.products.tools import product_get, product_get_costs, product_get_offers, products_by_sku
from storeops_skills.records import Recost
from storeops_skills.sets import expand, product_expand_set

_FINER = 2
"""A case's cost, shared among its units, has more decimals than a coin."""


class Costed(Frozen):
    product: Chosen
    cost: NewPrice


class CostLine(Recost):
    name: str
    wish: NewPrice | None = None


class Recosting(Change):
    lines: list[CostLine]
    """Those that change nothing stay, since a correction needs to know that they were meant."""

    @property
    def moving(self) -> list[CostLine]:
        return [line for line in self.lines if line.old != line.new]

    def as_lines(self) -> ProposedLines:
        lines = [ProposedLine(line.name, {"product": line.sku}, line.new, "to") for line in self.moving]
        return ProposedLines("lines", lines, "cost", {"excluded": None})

    def check(self, reader: Reader) -> Verdict:
        skus = [line.sku for line in self.moving]
        if not skus:
            return Refusal("so_already")
        costs, offers = reader.gather(product_get_costs(skus), product_get_offers(skus))
        if any(costs.get(line.sku) != line.old for line in self.moving):
            return Moved()
        prices = {offer.sku: offer.pricing.on(reader.today) for offer in offers if offer.listed}
        losing = {
            line.name: price for line in self.moving if (price := prices.get(line.sku)) and price < (line.new or 0)
        }
        return Proposal(
            "proposal",
            None if reader.may("chain.manage") else Say("whole_chain"),
            Say("sold_at_a_loss", prices=losing) if losing else None,
            lines=self.moving,
            unchanged=[line.name for line in self.lines if line.old == line.new],
        )

    def commit(self, writer: Writer) -> Answer:
        changes = [Recost(sku=line.sku, old=line.old, new=line.new) for line in self.moving]
        writer.write(product_set_costs(changes))
        items = [{"sku": line.sku, "cost": line.new, "was": line.old} for line in self.moving]
        return Answer("done", {"items": items}, lines=self.moving)

    def inverse(self, reader: Reader, made: Made) -> Change:
        return Recosting(lines=[CostLine(sku=e.sku, name=e.name, old=e.new, new=e.old) for e in self.moving])

    def difference(self, reader: Reader, earlier: Self, made: Made) -> list[Change] | Refusal:
        """What was meant is worked out again from the costs that the first change replaced."""
        first = {each["sku"]: each["was"] and Decimal(each["was"]) for each in made.data["items"]}
        before, meant = ({line.sku: line for line in change.lines} for change in (earlier, self))
        lines = []
        for sku, line in (before | meant).items():
            base, was = first.get(sku, before.get(sku, line).old), before.get(sku)
            old = _applied(reader, was.wish, base) if was else line.old
            new = _applied(reader, line.wish, base) if sku in meant else base
            if sku in meant and (new is None or new < 0):
                return Refusal("no_cost_left", name=line.name)
            lines.append(CostLine(sku=sku, name=line.name, old=old, new=new))
        return [change] if (change := Recosting(lines=lines)).moving else []


def _applied(reader: Reader, wish: NewPrice | None, cost: Decimal | None) -> Decimal | None:
    places = places_of(reader.store.currency)
    is_fine = wish and (wish.way == "add" or (cost is not None and cost != round(cost, places)))
    return wish.applied_to(cost, places + _FINER * bool(is_fine)) if wish else cost


@skill(
    "product.manage",
    tools=[product_get, product_expand_set, product_get_costs, product_get_offers, product_set_costs],
    change=Recosting,
    covers=["product_query"],
)
def product_change_cost(
    reader: Reader,
    lines: Annotated[
        list[Costed],
        Record(
            "products, each with what one unit costs us",
            product=Goods("a product, or a category, brand or supplier"),
            cost=PriceSlot("the new cost; up, down: by a sum or a share"),
        ),
    ],
    excluded: Excluded | None = None,
) -> Say | Recosting:
    wanted: dict[str, NewPrice] = {}
    for line in sorted(lines, key=lambda line: line.product.kind != "product"):
        for sku in expand(reader, [line.product], excluded):
            if wanted.setdefault(sku, line.cost) != line.cost and line.product.kind == "product":
                return Question("two_costs", "lines", name=products_by_sku(reader, [sku])[sku].name)
    skus, most, places = list(wanted), reader.settings.max_price, places_of(reader.store.currency) + _FINER
    if not skus:
        return Answer("none_carried")
    if len(skus) > reader.settings.max_lines:
        return Refusal("too_many_products", count=len(skus), most=reader.settings.max_lines)
    products, costs, made = products_by_sku(reader, skus), reader.read(product_get_costs(skus)), []
    for sku, wish in wanted.items():
        name = products[sku].name
        new = _applied(reader, wish, costs.get(sku)) if abs(wish.figure) <= most else wish.figure
        if new is None:
            return Question("no_current_cost", "lines", name=name)
        if not 0 <= new <= most or new != round(new, places):
            return Question("cost_out_of_range", "lines", name=name, most=most, decimals=places)
        made.append(CostLine(sku=sku, name=name, old=costs.get(sku), new=new, wish=wish))
    reader.settle(lines=None, products=skus, **({"product": skus[0], "cost": made[0].new} if len(skus) == 1 else {}))
    change = Recosting(lines=made)
    return change if change.moving or reader.is_correction else Answer("already", lines=made)
