"""Which prices need a second person. Every day that a change touches is judged, however far off."""

from datetime import timedelta
from decimal import Decimal

from storeops import Reader, Say
from storeops_skills.price_plans import DAY, Replan, StorePrice
from storeops_skills.prices.tools import product_get_past_plans
from storeops_skills.prices.wishes import Stretch, stretches
from storeops_skills.products.tools import product_get_costs

Key = tuple[str, str]


def reasons_to_approve(
    reader: Reader, lines: list[Replan], held: dict[Key, StorePrice], *, restoring: bool
) -> dict[Key, Say]:
    """By store and SKU. Restoring a price needs approval only below cost."""
    store_ids, skus = sorted({line.store_id for line in lines}), sorted({line.sku for line in lines})
    moment = reader.now - timedelta(hours=reader.settings.price_window_hours)
    costs = reader.read(product_get_costs(skus))
    past = [] if restoring else reader.read(product_get_past_plans(store_ids, skus, moment))
    earlier = {(each.store_id, each.sku): each for each in past}
    reasons: dict[Key, Say] = {}
    for line in lines:
        key, cost = (line.store_id, line.sku), costs.get(line.sku)
        for stretch in stretches(line.old, line.new, held[key].today):
            reason = None
            if stretch.after is not None and cost is not None and stretch.after < cost:
                reason = Say("below_cost", cost=cost)
            elif not restoring:
                reason = Say("no_cost") if cost is None else _large_move(reader, stretch, held[key], earlier.get(key))
            if reason:
                reasons.setdefault(key, reason)
    return reasons


def _large_move(reader: Reader, stretch: Stretch, now: StorePrice, then: StorePrice | None) -> Say | None:
    price, share, hours = stretch.after, reader.settings.price_approval_share, reader.settings.price_window_hours

    def is_far(other: Decimal | None) -> bool:
        return price is not None and other is not None and abs(price - other) > other * share

    if then is None:
        return None
    # Measured from a day ago, so that several small steps cannot add up to a large one.
    if is_far(earlier := then.plan.on(then.today)):
        return Say("large_move", earlier=earlier, hours=hours, share=share)
    # Otherwise an offer that was approved for two days could be made to last for good.
    if is_far(stretch.before) and is_far(regular := then.plan.regular_on(then.today)):
        return Say("far_from_regular", regular=regular, share=share)
    # What will be the price of 24 hours ago when it starts. Going back to the regular price is no such move.
    is_later = stretch.starts > now.today and price != now.plan.regular_on(stretch.starts)
    if is_later and is_far(eve := now.plan.on(stretch.starts - DAY)):
        return Say("far_from_day_before", eve=eve, share=share)
    return None
