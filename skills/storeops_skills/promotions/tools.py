"""The promotion tools."""

from datetime import timedelta
from decimal import Decimal

from storeops import (
    Frozen,
    Step,
    read_tool,
    write_tool,
)
from storeops_skills import records
from storeops_skills.money import places_of, rounded
from storeops_skills.records import Receipt, SalesFilter
from storeops_skills.shop import ShopCall, receipt

_UNITS_WINDOW = timedelta(days=29)


class Assessment(Frozen):
    promotion: records.Promotion
    enrolled: bool
    broken: list[str]
    """The rules that the product fails."""
    price: Decimal | None
    discounted: Decimal | None
    units: Decimal | None
    margin: Decimal | None
    """This and `units` are left out for a user who may not see costs or sales."""


@read_tool("promotion.read")
def promotion_list(call: ShopCall) -> list[records.Promotion]:
    return sorted(call.backend.promotions.promotions(call), key=lambda promotion: promotion.promotion_id)


@read_tool("promotion.read")
def promotion_assess(call: ShopCall, sku: str, promotion_ids: list[str]) -> list[Assessment]:
    shop = call.backend
    (product,), (offer,) = shop.catalogue.products(call, [sku]), shop.shelf.offers(call, [sku])
    price, cost = offer.pricing.on(call.today), shop.catalogue.costs(call, [sku]).get(sku)
    sold = shop.sales.sales_by_day(call, [call.store_id], recent_days(call, [sku]))
    units, enrolments = sum((day.units for day in sold), Decimal(0)), shop.promotions.enrolments(call, sku)
    known = {promotion.promotion_id: promotion for promotion in shop.promotions.promotions(call)}
    return [assess(call, known[id_], product, price, cost, units, id_ in enrolments) for id_ in promotion_ids]


def recent_days(call: ShopCall, skus: list[str]) -> SalesFilter:
    return SalesFilter(start=call.today - _UNITS_WINDOW, end=call.today, skus=tuple(skus))


def assess(
    call: ShopCall,
    promotion: records.Promotion,
    product: records.Product,
    price: Decimal | None,
    cost: Decimal | None,
    units: Decimal,
    enrolled: bool,
) -> Assessment:
    rights = call.member.permissions
    discounted = None if price is None else price * (1 - promotion.rate)
    margin = (discounted - cost) / discounted if discounted and cost is not None else None
    broken = {
        "ended": promotion.ends < call.today,
        "category": bool(promotion.categories) and product.category not in promotion.categories,
        "units": promotion.min_units_30d is not None and units < promotion.min_units_30d,
        "margin": promotion.min_margin is not None and margin is not None and margin < promotion.min_margin,
        "margin_unknown": promotion.min_margin is not None and margin is None,
    }
    return Assessment(
        promotion=promotion,
        enrolled=enrolled,
        broken=[rule for rule, is_broken in broken.items() if is_broken],
        price=price,
        discounted=None if discounted is None else rounded(discounted, places_of(call.member.store.currency)),
        units=units if "sales.read" in rights else None,
        margin=round(margin, 4) if margin is not None and "cost.read" in rights else None,
    )


def _join_again(_: Receipt, promotion_id: str, sku: str) -> Step[Receipt]:
    return promotion_join(promotion_id, sku)


@write_tool("promotion.enroll", verify=receipt, undo=_join_again)
def promotion_leave(call: ShopCall, promotion_id: str, sku: str) -> Receipt:
    return call.backend.promotions.set_enrolled(call, promotion_id, sku, False)


@write_tool("promotion.enroll", verify=receipt, undo=lambda _, promotion_id, sku: promotion_leave(promotion_id, sku))
def promotion_join(call: ShopCall, promotion_id: str, sku: str) -> Receipt:
    return call.backend.promotions.set_enrolled(call, promotion_id, sku, True)
