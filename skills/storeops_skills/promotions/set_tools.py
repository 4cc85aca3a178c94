"""The tools that assess and enrol many products at once, and move a promotion's last day."""

from datetime import date
from decimal import Decimal

from storeops import Step, read_tool, write_tool
from storeops_skills.backends import Enrolments
from storeops_skills.promotions.tools import Assessment, assess, recent_days
from storeops_skills.records import Receipt
from storeops_skills.shop import ShopCall, receipt


@read_tool("promotion.enroll")
def promotion_takes_sets(call: ShopCall) -> bool:
    return call.backend.offers(Enrolments)


@read_tool("promotion.read")
def promotion_get_members(call: ShopCall, promotion_id: str, skus: list[str]) -> list[str]:
    return _members(call, promotion_id, skus)


def _members(call: ShopCall, promotion_id: str, skus: list[str]) -> list[str]:
    shop = call.backend
    if shop.offers(Enrolments):
        return list(shop.enrolments.enrolled_among(call, promotion_id, skus))
    return [sku for sku in skus if promotion_id in shop.promotions.enrolments(call, sku)]


@read_tool("promotion.enroll")
def promotion_assess_all(call: ShopCall, promotion_id: str, skus: list[str]) -> dict[str, Assessment]:
    shop = call.backend
    promotion = next(each for each in shop.promotions.promotions(call) if each.promotion_id == promotion_id)
    products = {product.sku: product for product in shop.catalogue.products(call, skus)}
    prices = {offer.sku: offer.pricing.on(call.today) for offer in shop.shelf.offers(call, skus)}
    costs, members = shop.catalogue.costs(call, skus), set(_members(call, promotion_id, skus))
    sold = shop.sales.sales_by_product(call, [call.store_id], recent_days(call, skus), "units", True, len(skus))
    units = {each.sku: each.units for each in sold.items}
    return {
        sku: assess(
            call, promotion, products[sku], prices[sku], costs.get(sku), units.get(sku, Decimal(0)), sku in members
        )
        for sku in skus
    }


def _reverse(_: Receipt, promotion_id: str, skus: list[str], enrolled: bool) -> Step[Receipt]:
    return promotion_set_members(promotion_id, skus, not enrolled)


@write_tool("promotion.enroll", verify=receipt, undo=_reverse)
def promotion_set_members(call: ShopCall, promotion_id: str, skus: list[str], enrolled: bool) -> Receipt:
    return call.backend.enrolments.set_enrolments(call, promotion_id, skus, enrolled)


def _move_back(_: Receipt, promotion_id: str, old: date, new: date) -> Step[Receipt]:
    return promotion_set_last_day(promotion_id, new, old)


@write_tool("promotion.enroll", verify=receipt, undo=_move_back)
def promotion_set_last_day(call: ShopCall, promotion_id: str, old: date, new: date) -> Receipt:
    return call.backend.rescheduling.set_last_day(call, promotion_id, old, new)
