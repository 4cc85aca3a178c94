"""The tools that set prices and costs."""

from datetime import datetime

from storeops import Step, read_tool, write_tool
from storeops_skills.backends import PricePlans
from storeops_skills.price_plans import PricePlan, Replan, StorePrice
from storeops_skills.records import Pricing, Receipt, Recost
from storeops_skills.shop import ShopCall, receipt


@read_tool("product.manage")
def product_has_plans(call: ShopCall) -> bool:
    """Without them, a change is one product's price in this store, from today."""
    return call.backend.offers(PricePlans)


@read_tool("product.manage")
def product_get_past_plans(call: ShopCall, store_ids: list[str], skus: list[str], moment: datetime) -> list[StorePrice]:
    shop = call.backend
    if shop.offers(PricePlans):
        return list(shop.plans.price_plans_at(call, store_ids, skus, moment))
    plans = {sku: PricePlan(own=shop.shelf.price_at(call, sku, moment)) for sku in skus}
    return [StorePrice(store_id=call.store_id, sku=sku, plan=plan, today=moment.date()) for sku, plan in plans.items()]


def _restore_pricing(_: Receipt, sku: str, old: Pricing, new: Pricing) -> Step[Receipt]:
    return product_set_pricing(sku, new, old)


@write_tool("product.manage", verify=receipt, undo=_restore_pricing)
def product_set_pricing(call: ShopCall, sku: str, old: Pricing, new: Pricing) -> Receipt:
    return call.backend.shelf.set_pricing(call, sku, old, new)


def _restore_plans(_: Receipt, store_ids: list[str], changes: list[Replan]) -> Step[Receipt]:
    return product_set_plans(
        store_ids, [each.model_copy(update={"old": each.new, "new": each.old}) for each in changes]
    )


@write_tool("product.manage", verify=receipt, undo=_restore_plans)
def product_set_plans(call: ShopCall, store_ids: list[str], changes: list[Replan]) -> Receipt:
    """The stores are named so that the engine checks the user's rights in each."""
    return call.backend.plans.set_price_plans(call, changes)


def _restore_costs(_: Receipt, changes: list[Recost]) -> Step[Receipt]:
    return product_set_costs([Recost(sku=each.sku, old=each.new, new=each.old) for each in changes])


@write_tool("product.manage", verify=receipt, undo=_restore_costs)
def product_set_costs(call: ShopCall, changes: list[Recost]) -> Receipt:
    return call.backend.costing.set_costs(call, changes)
