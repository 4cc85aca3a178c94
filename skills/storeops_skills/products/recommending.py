"""Which product suits a need."""

from typing import Annotated, Any

from storeops import Answer, Reader, skill
from storeops.slots import WholeText
from storeops_skills.inventory.tools import inventory_get_stock
from storeops_skills.products.tools import product_get_offers, product_match_need

_MATCHES_CONSIDERED = 20
_RECOMMENDED = 3


@skill(
    "product.read",
    tools=[product_match_need, product_get_offers, inventory_get_stock],
    covers=["product_query", "inventory_query_stock", "knowledge_answer"],
)
def product_recommend(reader: Reader, need: Annotated[str, WholeText()]) -> Answer:
    """The product comes from descriptions; its price and stock only ever from live data."""
    matches = reader.read(product_match_need(need, _MATCHES_CONSIDERED, reader.language))
    skus = [product.sku for product in matches]
    if not skus:
        return Answer("none", {"items": []})
    offers, stock = reader.gather(product_get_offers(skus), inventory_get_stock([reader.store.id], skus))
    items: list[dict[str, Any]] = [
        product.model_dump(include={"sku", "name", "unit", "description"})
        | {"price": offer.pricing.on(reader.today), "on_hand": held.on_hand}
        for product, offer, held in zip(matches, offers, stock, strict=True)
        if offer.listed
    ][:_RECOMMENDED]
    reader.mention("product", {item["sku"]: item["name"] for item in items[:1]})
    return Answer("suggestions" if items else "none", {"items": items})
