"""The figure queries that a backend with only `Sales` can answer: amount and units, by day, store or product."""

from collections.abc import Sequence
from decimal import Decimal

from storeops_skills.backends import Sales
from storeops_skills.queries import Figure, FigureQuery, FigureTable
from storeops_skills.records import DaySales, Measure, ProductSales, SalesFilter
from storeops_skills.selecting import skus_in
from storeops_skills.shop import ShopCall


def basic_figures(call: ShopCall, store_ids: list[str], query: FigureQuery) -> FigureTable | None:
    """None if it takes more than that."""
    is_served = query.split in (None, "day", "store") or (query.split == "product" and not query.weekdays)
    if not (call.backend.offers(Sales) and is_served and query.measure in ("amount", "units")):
        return None
    by: Measure = "amount" if query.measure == "amount" else "units"
    where = _filter(call, store_ids, query)
    if where is None:
        return FigureTable()

    def figure(key: str, parts: Sequence[DaySales | ProductSales]) -> Figure:
        totals = {name: sum((getattr(part, name) for part in parts), Decimal(0)) for name in ("amount", "units")}
        return Figure(key=key, value=totals[by], **totals)

    def days_in(stores: list[str]) -> list[DaySales]:
        found = call.backend.sales.sales_by_day(call, stores, where)
        return [each for each in found if not query.weekdays or each.day.weekday() in query.weekdays]

    days, end = days_in(store_ids), query.offset + query.limit
    rows, count = [], min(len(days), 1)
    if query.split == "day":
        rows, count = [figure(each.day.isoformat(), [each]) for each in days], len(days)
    elif query.split == "store":
        rows = [figure(store_id, sold) for store_id in sorted(store_ids) if (sold := days_in([store_id]))]
        rows.sort(key=lambda row: row.value, reverse=not query.least_first)
        count = len(rows)
    elif query.split == "product":
        some = where.model_copy(update={"skus": query.keys}) if query.keys else where
        page = call.backend.sales.sales_by_product(call, store_ids, some, by, not query.least_first, end)
        rows, count = [figure(item.sku, [item]) for item in page.items], page.total
    rows = [row for row in rows if not query.keys or row.key in query.keys]
    return FigureTable(total=figure("", days), rows=rows[query.offset : end], count=count)


def _filter(call: ShopCall, store_ids: list[str], query: FigureQuery) -> SalesFilter | None:
    """None if no product is left, since a filter with no SKUs means them all."""
    where, selection = SalesFilter(start=query.start, end=query.end), query.products
    if selection.is_plain:
        return where.model_copy(update={"category": selection.category})
    skus = skus_in(call, selection, store_ids)
    return where.model_copy(update={"skus": tuple(skus)}) if skus else None
