"""Questions about stock."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Annotated

from storeops import Answer, Reader, skill
from storeops.slots import Named
from storeops_skills.inventory.tools import (
    inventory_find_expiring,
    inventory_find_low,
    inventory_find_overstock,
    inventory_get_stock,
)
from storeops_skills.language.slots import Category, Days, JustProducts, Scope, Stores, skus_among
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.records import Batch, Cover
from storeops_skills.stores import stores_meant


@skill("stock.read", tools=[inventory_get_stock, product_get])
def inventory_query_stock(
    reader: Reader, products: JustProducts, stores: Stores | None = None, scope: Scope | None = None
) -> Answer:
    products = skus_among(products)
    store_ids = stores_meant(reader, stores, scope)
    stock = reader.read(inventory_get_stock(store_ids, products))
    items = stock[: reader.settings.page_size]
    return Answer(
        "stock",
        {"items": items, "total": len(stock)},
        products=products_by_sku(reader, products),
        places={id_: reader.store_name(id_) for id_ in dict.fromkeys(item.store_id for item in items)},
        is_elsewhere=store_ids != [reader.store.id],
    )


@skill("stock.read", tools=[inventory_find_low, product_get])
def inventory_low_stock(reader: Reader, category: Category | None = None) -> Answer:
    low = reader.read(inventory_find_low(category, _window_start(reader), reader.settings.page_size))
    return _listed(reader, low.items, low.total, category=category)


@skill("stock.read", tools=[inventory_find_expiring, product_get])
def inventory_expiring(
    reader: Reader,
    days: Days | None = None,
    products: Annotated[list[str], Named("product", instead_of="category")] | None = None,
    category: Category | None = None,
) -> Answer:
    ahead = reader.settings.expiring_days if days is None else days
    by = ahead if isinstance(ahead, date) else reader.today + timedelta(days=ahead)
    reader.settle(days=(by - reader.today).days)
    batches = reader.read(inventory_find_expiring(by, products or [], category, reader.settings.page_size))
    return _listed(
        reader, batches.items, batches.total, by=by, today=reader.today, is_narrowed=bool(products or category)
    )


@skill("stock.manage", tools=[inventory_find_overstock, product_get])
def inventory_overstock_risk(reader: Reader, category: Category | None = None) -> Answer:
    rules = reader.settings
    slow = reader.read(inventory_find_overstock(category, _window_start(reader), rules.overstock_days, rules.page_size))
    return _listed(reader, slow.items, slow.total, category=category, rules=rules)


def _window_start(reader: Reader) -> date:
    return reader.today - timedelta(days=reader.settings.cover_window_days - 1)


def _listed(reader: Reader, items: Sequence[Cover | Batch], total: int, **values: object) -> Answer:
    products = products_by_sku(reader, [item.sku for item in items])
    return Answer("list" if items else "none", {"items": items, "total": total}, (), products=products, **values)
