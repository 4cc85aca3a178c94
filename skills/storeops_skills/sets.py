"""From the products and sets that a message names to SKUs."""

from collections.abc import Sequence
from typing import Protocol

from storeops import Reader, read_tool
from storeops_skills.backends import Inventory, Sets, Shelf
from storeops_skills.shop import ShopCall


class Named(Protocol):
    """A product, or a category, brand, supplier or promotion."""

    @property
    def kind(self) -> str: ...

    @property
    def id(self) -> str: ...


def expand(
    reader: Reader,
    chosen: Sequence[Named] | None,
    excluded: Sequence[Named] | None = None,
    *,
    listed: bool = False,
    stores: Sequence[str] | None = None,
) -> list[str]:
    """The SKUs meant, in the order named and each once. The skill needs `product_expand_set` among its tools.

    A set is the products that this store (or any of `stores`) has a row for or, with `listed`, has on sale.
    With nothing chosen it is all of them. A product that is named by itself is always kept.
    """
    store_ids = list(stores or [reader.store.id])

    def members(kind: str, id_: str, only_listed: bool) -> list[str]:
        return [id_] if kind == "product" else reader.read(product_expand_set(kind, id_, store_ids, only_listed))

    sets = [(each.kind, each.id) for each in chosen or ()] or [("all", "")]
    left_out = {sku for each in excluded or () for sku in members(each.kind, each.id, False)}
    skus = dict.fromkeys(sku for kind, id_ in sets for sku in members(kind, id_, listed))
    return [sku for sku in skus if sku not in left_out]


@read_tool("product.read")
def product_expand_set(call: ShopCall, kind: str, id_: str, store_ids: list[str], listed: bool) -> list[str]:
    shop = call.backend
    if shop.offers(Sets):
        return list(shop.sets.skus_in_set(call, store_ids, kind, id_, listed))
    products = shop.known(call).products.products.values()
    skus = sorted(p.sku for p in products if kind in ("all", "promotion") or getattr(p, kind) == id_)
    if skus and shop.offers(Inventory):
        skus = sorted({stock.sku for stock in shop.inventory.stock(call, store_ids, skus)})
    if skus and listed and shop.offers(Shelf):
        skus = sorted(offer.sku for offer in shop.shelf.offers(call, skus) if offer.listed)
    return [sku for sku in skus if kind != "promotion" or id_ in shop.promotions.enrolments(call, sku)]
