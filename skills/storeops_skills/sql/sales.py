"""Sales, totalled by the database."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import Column, func, select

from storeops import Call
from storeops_skills.records import Cover, DaySales, Measure, Page, ProductSales, SalesFilter
from storeops_skills.sql.base import SqlDomain
from storeops_skills.sql.catalogue import in_category
from storeops_skills.sql.cover import Covers
from storeops_skills.sql.portable import AnySelect, CodePoints
from storeops_skills.sql.tables import inventory, sales

_MEASURES = {"amount": func.sum(sales.c.amount), "units": func.sum(sales.c.quantity)}


class SqlSales(SqlDomain):
    def sales_by_day(self, call: Call, store_ids: Sequence[str], where: SalesFilter) -> Sequence[DaySales]:
        query = _totals(sales.c.day, store_ids, where).order_by(sales.c.day)
        return [DaySales(**row._asdict()) for row in self._read(call, query)]

    def sales_by_product(
        self, call: Call, store_ids: Sequence[str], where: SalesFilter, by: Measure, best: bool, limit: int
    ) -> Page[ProductSales]:
        rank = _MEASURES[by].desc() if best else _MEASURES[by].asc()
        query = _totals(sales.c.sku, store_ids, where).order_by(rank, CodePoints(sales.c.sku))
        return self._page(call, query, limit, lambda row: ProductSales(sku=row.sku, amount=row.amount, units=row.units))

    def overstock(self, call: Call, category: str | None, since: date, days: int, limit: int) -> Page[Cover]:
        covers = Covers(call, since, *in_category(inventory.c.sku, category))
        return self._page(call, covers.over(days), limit, covers.item)


def _totals(group: Column[Any], store_ids: Sequence[str], where: SalesFilter) -> AnySelect:
    query = (
        select(group, *(total.label(name) for name, total in _MEASURES.items()))
        .where(sales.c.store_id.in_(store_ids), sales.c.day.between(where.start, where.end))
        .where(*in_category(sales.c.sku, where.category))
        .group_by(group)
    )
    return query.where(sales.c.sku.in_(where.skus)) if where.skus else query
