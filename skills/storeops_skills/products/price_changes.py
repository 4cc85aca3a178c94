"""Shelf prices that changed or will, for new labels."""

from datetime import timedelta
from typing import Annotated, Any

from storeops import Answer, Reader, read_tool, skill
from storeops.slots import Mention, Period, Slot
from storeops_skills.backends import PricePlans
from storeops_skills.language.slots import Excluded, Products
from storeops_skills.paging import Window
from storeops_skills.price_plans import PriceStep
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.queries import Selection
from storeops_skills.selecting import described, product_name_groups, selection_of, skus_in
from storeops_skills.shop import ShopCall


class PastOrComing(Slot):
    """Gives `Readings`. "This week" is all of it."""

    def __init__(self, description: str) -> None:
        super().__init__("period", description=description)

    def value(self, held: list[Mention]) -> Any:
        past, coming = held[0].value["past"], held[0].value["future"]
        if past[1] >= coming[0]:
            return {"start": past[0], "end": coming[1]}
        return {"start": past[0], "end": past[1], "coming": {"start": coming[0], "end": coming[1]}}


class Readings(Period):
    coming: Period | None = None
    """Next Monday, which "Monday" means if nothing changed on the last."""


@read_tool("product.read")
def product_find_price_changes(call: ShopCall, period: Period, products: Selection) -> list[PriceStep] | None:
    """One for each product and day on which its price ended otherwise than it began. None if they are not kept."""
    if not call.backend.offers(PricePlans):
        return None
    net: dict[tuple[object, str], PriceStep] = {}
    for step in call.backend.plans.price_steps(call, period.start, period.end):
        first = net.get((step.day, step.sku), step)
        net[step.day, step.sku] = step.model_copy(update={"before": first.before})
    steps = [step for step in net.values() if step.before != step.after]
    if steps and (products.chosen or products.excluded):
        wanted = set(skus_in(call, products, [call.store_id]))
        return [step for step in steps if step.sku in wanted]
    return steps


@skill("product.read", tools=[product_find_price_changes, product_get, product_name_groups])
def product_price_changes(
    reader: Reader,
    period: Annotated[Readings, PastOrComing("the days, past or coming")] | None = None,
    products: Products | None = None,
    excluded: Excluded | None = None,
) -> Answer:
    period = period or Readings(start=reader.today - timedelta(days=1), end=reader.today)
    selection, days = selection_of(products, excluded), Period(start=period.start, end=period.end)
    steps = reader.read(product_find_price_changes(days, selection))
    if not steps and period.coming and (coming := reader.read(product_find_price_changes(period.coming, selection))):
        days, steps = period.coming, coming
    reader.settle(period=days)
    by_product: dict[str, list[PriceStep]] = {}
    for step in steps or ():
        by_product.setdefault(step.sku, []).append(step)
    window = Window.of(reader)
    named = products_by_sku(reader, window.cut(list(by_product)))
    reader.mention("product", {sku: product.name for sku, product in named.items()})
    items = [{"sku": sku, "price": by_product[sku][-1].after, "date": by_product[sku][-1].day} for sku in named]
    return Answer(
        "changes",
        {"items": items, "total": len(by_product)},
        steps=[step for sku in named for step in by_product[sku]],
        products=named,
        what=described(reader, selection),
        place=reader.store.name,
        period=days,
        today=reader.today,
        window=window.note(len(by_product)),
    )
