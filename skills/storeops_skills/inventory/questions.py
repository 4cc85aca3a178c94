"""How much is in stock, and how long it will last."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice, product
from typing import Annotated, Any

from storeops import Answer, Denial, Question, Reader, Refusal, Say, read_tool, skill
from storeops.slots import Choice
from storeops_skills.backends import Sales
from storeops_skills.inventory.tools import inventory_get_stock
from storeops_skills.language.amounts import Amount, AmountSlot
from storeops_skills.language.slots import Excluded, Products, Scope, Stores
from storeops_skills.paging import Window
from storeops_skills.products.measuring import measured
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.records import SalesFilter
from storeops_skills.selecting import described, product_name_groups, selection_of
from storeops_skills.sets import expand, product_expand_set
from storeops_skills.shop import ShopCall
from storeops_skills.stores import stores_described, stores_meant


def cover_since(reader: Reader) -> date:
    return reader.today - timedelta(days=reader.settings.cover_window_days - 1)


@read_tool("stock.read")
def inventory_get_rates(
    call: ShopCall, store_ids: list[str], skus: list[str], since: date
) -> dict[str, dict[str, Decimal]] | None:
    """The units sold from `since` to today, by store and product. None if the backend has no sales."""
    if not call.backend.offers(Sales):
        return None
    where, ranked = SalesFilter(start=since, end=call.today, skus=tuple(skus)), call.backend.sales.sales_by_product
    return {
        store_id: {item.sku: item.units for item in ranked(call, [store_id], where, "units", True, len(skus)).items}
        for store_id in store_ids
    }


@skill(
    "stock.read", tools=[inventory_get_stock, inventory_get_rates, product_get, product_expand_set, product_name_groups]
)
def inventory_query_stock(
    reader: Reader,
    products: Products,
    excluded: Excluded | None = None,
    stores: Stores | None = None,
    scope: Scope | None = None,
    wanted: Annotated[Amount, AmountSlot("a quantity that it must be enough for")] | None = None,
    cover: Annotated[bool, Choice("asks how long it will last")] = False,
) -> Say:
    store_ids, selection = stores_meant(reader, stores, scope), selection_of(products, excluded)
    if scope == "all" and not stores and store_ids == [reader.store.id]:
        return Denial("only_here", place=reader.store.name)
    skus, window = expand(reader, products, excluded, stores=store_ids), Window.of(reader)
    pairs = list(islice(product(skus, store_ids), *window))
    shown, places = (list(dict.fromkeys(each)) for each in zip(*pairs, strict=True)) if pairs else ([], [])
    named = products_by_sku(reader, shown)
    stock = {(s.sku, s.store_id): s for s in reader.read(inventory_get_stock(places, shown))} if pairs else {}
    items: list[dict[str, Any]] = [stock[pair].model_dump() for pair in pairs]
    if cover and pairs:
        sold = reader.read(inventory_get_rates(places, shown, cover_since(reader)))
        if sold is None:
            return Refusal("needs_sales")
        for item in items:
            item["days_of_cover"] = _cover(reader, item["on_hand"], sold[item["store_id"]].get(item["sku"]))
    for item in items if wanted else ():
        quantity = wanted and measured(reader, named[item["sku"]], wanted, "wanted")
        if isinstance(quantity, Question):
            return quantity
        item |= {"wanted": quantity, "enough": item["on_hand"] >= quantity}
    reader.mention("product", {sku: each.name for sku, each in named.items()})

    total = len(skus) * len(store_ids)
    data: dict[str, Any] = {"items": items, "total": total}
    in_all = sum(item["on_hand"] for item in items) if len(skus) == 1 and len(items) == total else None
    if in_all is not None and not (cover and total > 1):
        data["value"] = items[0]["days_of_cover"] if cover else in_all
    if len(skus) == 1 and total > 1:
        most_first = sorted(items, key=lambda item: (-item["on_hand"], item["store_id"]))
        data["rows"] = [{"key": item["store_id"], "value": item["on_hand"]} for item in most_first]
    is_set = not selection.skus
    return Answer(
        "stock" if total else "none",
        data,
        what=described(reader, selection) if is_set else None,
        where=stores_described(reader, store_ids) if is_set else None,
        products=named,
        places={id_: reader.store_name(id_) for id_ in places},
        is_elsewhere=store_ids != [reader.store.id],
        in_all=in_all,
        cover_days=reader.settings.cover_window_days if cover else None,
        is_wanted=bool(wanted),
        window=window.note(total),
    )


def _cover(reader: Reader, on_hand: Decimal, sold: Decimal | None) -> Decimal | None:
    """None if it does not sell."""
    if on_hand <= 0:
        return Decimal(0)
    if sold is None or sold <= 0:
        return None
    days: Decimal = on_hand * reader.settings.cover_window_days / sold
    return days.quantize(Decimal("0.1"), ROUND_HALF_UP)
