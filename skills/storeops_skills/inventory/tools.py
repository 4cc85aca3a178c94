"""The tools that read stock."""

from decimal import Decimal

from storeops import read_tool
from storeops_skills.records import Stock
from storeops_skills.shop import ShopCall


@read_tool("stock.read")
def inventory_get_stock(call: ShopCall, store_ids: list[str], skus: list[str]) -> list[Stock]:
    """One for each product and store, in the order given. What a store does not carry counts as none."""
    found = {(stock.sku, stock.store_id): stock for stock in call.backend.inventory.stock(call, store_ids, skus)}
    return [
        found.get((sku, store)) or Stock(store_id=store, sku=sku, on_hand=Decimal(0))
        for sku in skus
        for store in store_ids
    ]
