"""What to order."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from math import ceil

from storeops import Answer, Frozen, Reader, Say, read_tool, skill
from storeops_skills.backends import Reordering
from storeops_skills.inventory.quantities import READS, in_cases, mention_all
from storeops_skills.inventory.subjects import subject_of
from storeops_skills.language.slots import Chosen, Days, Excluded, Products
from storeops_skills.products.tools import products_by_sku
from storeops_skills.records import Demand, Page, Product
from storeops_skills.sets import expand
from storeops_skills.shop import ShopCall


class Horizon(Frozen):
    window: int
    """The days of sales behind the rate."""
    days: int
    lead_days: int
    """For a product that has none."""


class Suggestion(Demand):
    quantity: Decimal
    lead_days: int


@read_tool("stock.manage")
def inventory_work_out_order(
    call: ShopCall, skus: list[str] | None, horizon: Horizon, limit: int
) -> Page[Suggestion] | None:
    """Those that will run out soonest first. None on a backend that cannot tell."""
    if not call.backend.offers(Reordering):
        return None
    since = call.today - timedelta(days=horizon.window - 1)
    products, needed = call.backend.known(call).products.products, []
    for demand in call.backend.reordering.reorder_demand(call, skus, since, horizon.days, horizon.lead_days):
        if (product := products.get(demand.sku)) and (quantity := _to_order(demand, product, horizon)):
            needed.append((demand, quantity, _lead_days(product, horizon)))
    needed.sort(key=lambda each: _urgency(each[0]))
    first = [Suggestion(**dict(demand), quantity=quantity, lead_days=days) for demand, quantity, days in needed[:limit]]
    return Page(items=first, total=len(needed))


def _lead_days(product: Product, horizon: Horizon) -> int:
    return horizon.lead_days if product.lead_days is None else product.lead_days


def _to_order(demand: Demand, product: Product, horizon: Horizon) -> Decimal:
    # Times the window, so that no division rounds a whole case up to the next.
    spare = demand.on_hand + demand.in_transit - (demand.reorder_point or 0)
    short = demand.sold * (horizon.days + _lead_days(product, horizon)) - spare * horizon.window
    case = max(product.packs.values(), default=Decimal(1))
    return case * ceil(Fraction(short) / Fraction(case * horizon.window)) if short > 0 else Decimal(0)


def _urgency(demand: Demand) -> tuple[bool, Decimal, str]:
    cover = (demand.on_hand + demand.in_transit) / demand.sold if demand.sold > 0 else Decimal(0)
    return demand.sold <= 0, cover, demand.sku


def suggested(
    reader: Reader,
    chosen: Sequence[Chosen] | None,
    excluded: Sequence[Chosen] | None,
    days: int | date | None,
    limit: int,
) -> tuple[Page[Suggestion] | None, Horizon]:
    rules = reader.settings
    ahead = max((days - reader.today).days, 0) if isinstance(days, date) else days
    horizon = Horizon(
        window=rules.cover_window_days, days=rules.order_days if ahead is None else ahead, lead_days=rules.lead_days
    )
    skus = expand(reader, chosen, excluded, listed=True) if chosen or excluded else None
    return reader.read(inventory_work_out_order(skus, horizon, limit)), horizon


@skill("stock.manage", tools=[*READS, inventory_work_out_order])
def inventory_suggest_order(
    reader: Reader, products: Products | None = None, excluded: Excluded | None = None, days: Days | None = None
) -> Answer:
    size, most = reader.settings.page_size, reader.settings.max_lines
    skip = reader.page * size
    found, horizon = suggested(reader, products, excluded, days, max(most, skip + size))
    assert found is not None
    reader.settle(days=horizon.days)
    named = {each.id: place for place, each in enumerate(products or ()) if each.kind == "product"}
    needed = sorted(found.items, key=lambda item: named.get(item.sku, len(named)))
    items, is_one_order = needed[skip : skip + size], found.total <= most
    # "Order those" means the whole suggestion, and not only the page that is shown.
    meant = needed if is_one_order and not skip else items
    shown = products_by_sku(reader, [item.sku for item in meant])
    mention_all(reader, shown.values())
    if offered := needed if is_one_order else needed[skip : skip + most]:
        lines = [{"product": item.sku, "quantity": f"{item.quantity:f}"} for item in offered]
        reader.offer(
            Say("order_all" if is_one_order else "order_first", count=len(lines)), "inventory_replenish", lines=lines
        )
    return Answer(
        "list" if found.total else "none",
        {"items": items, "total": found.total},
        rows=[(item, in_cases(shown[item.sku], item.quantity), item.sold / horizon.window) for item in items],
        subject=subject_of(reader, products, excluded),
        horizon=horizon,
        skipped=skip,
    )
