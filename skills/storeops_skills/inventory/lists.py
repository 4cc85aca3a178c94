"""What is low, what expires and what there is too much of."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Annotated, Literal

from storeops import Answer, Reader, Refusal, Say, read_tool, skill
from storeops.slots import Choice
from storeops_skills.backends import Batches, Inventory, Sales, StockLists
from storeops_skills.inventory.questions import cover_since
from storeops_skills.language.slots import Days, Excluded, Products
from storeops_skills.paging import Window
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.queries import Selection, StockQuery
from storeops_skills.records import Batch, Cover, Page
from storeops_skills.selecting import described, product_name_groups, selection_of, skus_in
from storeops_skills.shop import ShopCall


@read_tool("stock.read")
def inventory_find_low(call: ShopCall, query: StockQuery, limit: int) -> Page[Cover] | None:
    """None if the backend cannot list them."""
    shop = call.backend
    if query.level == "low" and query.products.is_plain and shop.offers(Inventory):
        return shop.inventory.low_stock(call, query.products.category, query.since, limit)
    return shop.stock_lists.stock_list(call, query, limit) if shop.offers(StockLists) else None


@read_tool("stock.manage")
def inventory_find_overstock(call: ShopCall, query: StockQuery, limit: int) -> Page[Cover] | None:
    shop = call.backend
    if query.products.is_plain and shop.offers(Sales):
        return shop.sales.overstock(call, query.products.category, query.since, query.days, limit)
    return shop.stock_lists.stock_list(call, query, limit) if shop.offers(StockLists) else None


@read_tool("stock.read")
def inventory_find_expiring(call: ShopCall, by: date, products: Selection, limit: int) -> Page[Batch] | None:
    if not call.backend.offers(Batches):
        return None
    if products.is_plain:
        return call.backend.batches.expiring(call, by, [], products.category, limit)
    skus = skus_in(call, products, [call.store_id])
    return call.backend.batches.expiring(call, by, skus, None, limit) if skus else Page(items=[], total=0)


@skill("stock.read", tools=[inventory_find_low, product_get, product_name_groups])
def inventory_low_stock(
    reader: Reader,
    products: Products | None = None,
    excluded: Excluded | None = None,
    level: Annotated[Literal["out", "negative"], Choice("out: none left at all; negative: below zero")] | None = None,
) -> Say:
    query = StockQuery(level=level or "low", since=cover_since(reader), products=selection_of(products, excluded))
    low = reader.read(inventory_find_low(query, Window.of(reader).end))
    return _listed(reader, low.items, low.total, query.products, level=level) if low else Refusal("needs_stock_lists")


@skill("stock.read", tools=[inventory_find_expiring, product_get, product_name_groups])
def inventory_expiring(
    reader: Reader,
    products: Products | None = None,
    excluded: Excluded | None = None,
    days: Days | None = None,
    expired: Annotated[bool, Choice("only what is past its date already", instead_of="days")] = False,
) -> Say:
    selection, ahead = selection_of(products, excluded), reader.settings.expiring_days if days is None else days
    expired = expired and days is None
    by = ahead if isinstance(ahead, date) else reader.today + timedelta(days=-1 if expired else ahead)
    reader.settle(days=None if expired else (by - reader.today).days, expired=expired or None)
    batches = reader.read(inventory_find_expiring(by, selection, Window.of(reader).end))
    if batches is None:
        return Refusal("declined")
    # "When does the milk expire?" wants a date, however far off.
    later = reader.read(inventory_find_expiring(date.max, selection, 1)) if products and not batches.total else None
    first = later.items[0] if later and later.items else None
    name = first and products_by_sku(reader, [first.sku])[first.sku].name
    values = {"by": by, "today": reader.today, "expired": expired, "later": first, "later_name": name}
    return _listed(reader, batches.items, batches.total, selection, **values)


@skill("stock.manage", tools=[inventory_find_overstock, product_get, product_name_groups])
def inventory_overstock_risk(reader: Reader, products: Products | None = None, excluded: Excluded | None = None) -> Say:
    rules, selection = reader.settings, selection_of(products, excluded)
    query = StockQuery(level="over", since=cover_since(reader), products=selection, days=rules.overstock_days)
    slow = reader.read(inventory_find_overstock(query, Window.of(reader).end))
    return _listed(reader, slow.items, slow.total, selection, rules=rules) if slow else Refusal("needs_stock_lists")


def _listed(
    reader: Reader, found: Sequence[Cover | Batch], total: int, selection: Selection, **values: object
) -> Answer:
    window = Window.of(reader)
    items = window.cut(found)
    products = products_by_sku(reader, [item.sku for item in items])
    if products:
        reader.mention("product", {sku: product.name for sku, product in products.items()})
    return Answer(
        "list" if total else "none",
        {"items": items, "total": total},
        (),
        products=products,
        what=described(reader, selection),
        place=reader.store.name,
        window=window.note(total),
        **values,
    )
