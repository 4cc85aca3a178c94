"""The product tools. Costs have a tool of their own, so that they never pass through a clerk's turn."""

import itertools
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from storeops import Reader, Step, ToolError, read_tool, write_tool
from storeops_skills.backends import PricePlans
from storeops_skills.price_plans import PricePlan, PriceStep, StorePrice
from storeops_skills.records import Offer, Pricing, Product, Receipt
from storeops_skills.shop import ShopCall, receipt


@read_tool("product.read")
def product_get(call: ShopCall, skus: list[str], language: str) -> list[Product]:
    found = {product.sku: product for product in call.backend.catalogue.products(call, skus)}
    if missing := [sku for sku in skus if sku not in found]:
        raise ToolError(f"the catalogue has no product {missing[0]}", retry=False)
    return [_as_shown(found[sku], language).model_copy(update={"description": ""}) for sku in skus]


def _as_shown(product: Product, language: str) -> Product:
    return product.model_copy(update={"name": product.name_in(language), "aliases": ()})


def products_by_sku(reader: Reader, skus: Sequence[str]) -> dict[str, Product]:
    found = reader.read(product_get(list(dict.fromkeys(skus)), reader.language)) if skus else []
    return {product.sku: product for product in found}


@read_tool("product.read")
def product_get_offers(call: ShopCall, skus: list[str]) -> list[Offer]:
    found = {offer.sku: offer for offer in call.backend.shelf.offers(call, skus)}
    return [found.get(sku) or Offer(sku=sku, listed=False, pricing=Pricing()) for sku in skus]


@read_tool("product.read")
def product_get_plans(call: ShopCall, store_ids: list[str], skus: list[str]) -> list[StorePrice]:
    """By store and then product, as named. A backend without `PricePlans` gives this store's alone."""
    if not call.backend.offers(PricePlans):
        return [
            StorePrice(
                store_id=call.store_id, sku=o.sku, plan=PricePlan.of(o.pricing), today=call.today, listed=o.listed
            )
            for o in call.backend.shelf.offers(call, skus)
        ]
    found = {(each.store_id, each.sku): each for each in call.backend.plans.price_plans(call, store_ids, skus)}
    return [found[key] for key in itertools.product(store_ids, skus) if key in found]


@read_tool("product.read")
def product_get_price_steps(call: ShopCall, start: date, end: date) -> list[PriceStep] | None:
    """None if the backend keeps no such record."""
    return list(call.backend.plans.price_steps(call, start, end)) if call.backend.offers(PricePlans) else None


@read_tool("product.read")
def product_match_need(call: ShopCall, need: str, limit: int, language: str) -> list[Product]:
    known = call.backend.known(call)
    return [_as_shown(known.products.products[sku], language) for sku in known.suiting(need, limit)]


@read_tool("cost.read")
def product_get_costs(call: ShopCall, skus: list[str]) -> dict[str, Decimal]:
    return dict(call.backend.catalogue.costs(call, skus))


@read_tool("product.list")
def product_is_below_cost(call: ShopCall, sku: str, price: Decimal) -> bool:
    return price < call.backend.catalogue.costs(call, [sku]).get(sku, 0)


def _take_off_again(_: Receipt, skus: list[str]) -> Step[Receipt]:
    return product_take_off_sale(skus)


@write_tool("product.list", verify=receipt, undo=_take_off_again)
def product_put_on_sale(call: ShopCall, skus: list[str]) -> Receipt:
    return call.backend.shelf.set_listed(call, skus, True)


@write_tool("product.manage", verify=receipt, undo=lambda _, skus: product_put_on_sale(skus))
def product_take_off_sale(call: ShopCall, skus: list[str]) -> Receipt:
    return call.backend.shelf.set_listed(call, skus, False)


@write_tool("product.list", verify=receipt, undo=lambda _, skus: product_put_on_sale(skus))
def product_take_back_listing(call: ShopCall, skus: list[str]) -> Receipt:
    """Whoever may list a product may undo that, without the right to delist others."""
    return call.backend.shelf.set_listed(call, skus, False)
