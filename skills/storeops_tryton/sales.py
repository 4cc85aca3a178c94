"""Sales: the lines of confirmed sales, by the sale's date, before tax and net of returns."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple, TypeVar

from storeops_skills.records import Cover, DaySales, Measure, Page, ProductSales, SalesFilter
from storeops_tryton.catalogue import in_base_units, is_product, products
from storeops_tryton.connection import Refused
from storeops_tryton.models import Tryton
from storeops_tryton.stock import stock
from storeops_tryton.warehouses import warehouse_of

Key = TypeVar("Key", date, str)
_CONFIRMED = ["confirmed", "processing", "done"]
_FIELDS = (
    "sale.sale_date", "sale.currency.code", "product.code", "product.default_uom.factor", "unit.factor", "quantity",
    "amount",
)  # fmt: skip


class Sold(NamedTuple):
    day: date
    sku: str
    amount: Decimal
    units: Decimal


def by_day(tryton: Tryton, store_ids: Sequence[str], where: SalesFilter) -> list[DaySales]:
    totals = _totals(_sold(tryton, store_ids, where), lambda sold: sold.day)
    return [DaySales(day=day, amount=amount, units=units) for day, (amount, units) in totals.items()]


def by_product(
    tryton: Tryton, store_ids: Sequence[str], where: SalesFilter, by: Measure, best: bool, limit: int
) -> Page[ProductSales]:
    totals = _totals(_sold(tryton, store_ids, where), lambda sold: sold.sku)
    ranked = [ProductSales(sku=sku, amount=amount, units=units) for sku, (amount, units) in totals.items()]
    ranked.sort(key=lambda item: getattr(item, by), reverse=best)
    return Page(items=ranked[:limit], total=len(ranked))


def overstock(tryton: Tryton, category: str | None, since: date, days: int, limit: int) -> Page[Cover]:
    store_id, today = tryton.call.store_id, tryton.call.today
    window = (today - since).days + 1
    totals = _totals(_sold(tryton, [store_id], SalesFilter(start=since, end=today)), lambda sold: sold.sku)
    sold = {sku: units for sku, (_, units) in totals.items() if units > 0}
    listed = {row["code"] for row in tryton.find("product.product", [("salable", "=", True)], ["code"])}
    slow = [
        Cover(
            **held.model_dump(exclude={"store_id"}),
            days_of_cover=round(held.on_hand * window / sold[held.sku], 1) if held.sku in sold else None,
        )
        for held in stock(tryton, warehouse_of(tryton, store_id), _skus_in(tryton, category))
        if held.sku in listed and held.on_hand * window > sold.get(held.sku, 0) * days
    ]
    slow.sort(key=lambda each: (each.sku in sold, -each.on_hand / sold[each.sku] if each.sku in sold else 0, each.sku))
    return Page(items=slow[:limit], total=len(slow))


def _sold(tryton: Tryton, store_ids: Sequence[str], where: SalesFilter) -> list[Sold]:
    warehouses = [warehouse_of(tryton, store_id).id for store_id in store_ids]
    sale = [("warehouse", "in", warehouses), ("company", "=", tryton.user.company), ("state", "in", _CONFIRMED)]
    days = [("sale_date", ">=", where.start), ("sale_date", "<=", where.end)]
    goods = [is_product("product.", where.skus or None), is_product("product.", _skus_in(tryton, where.category))]
    rows = tryton.find("sale.line", [("sale", "where", [sale, days]), goods], _FIELDS)
    if foreign := {row["sale."]["currency."]["code"] for row in rows} - {tryton.call.member.store.currency}:
        raise Refused(f"some of those sales are in {min(foreign)}, which is not the store's currency")
    return [
        Sold(
            row["sale."]["sale_date"],
            row["product."]["code"],
            row["amount"],
            in_base_units(row["quantity"], row["unit."], row["product."]["default_uom."]),
        )
        for row in rows
    ]


def _skus_in(tryton: Tryton, category: str | None) -> list[str] | None:
    return None if category is None else [each.sku for each in products(tryton, None) if each.category == category]


def _totals(lines: Iterable[Sold], key: Callable[[Sold], Key]) -> dict[Key, tuple[Decimal, Decimal]]:
    """Amount and units, in the keys' order."""
    totals: dict[Key, tuple[Decimal, Decimal]] = {}
    for sold in sorted(lines, key=key):
        amount, units = totals.get(key(sold), (Decimal(0), Decimal(0)))
        totals[key(sold)] = amount + sold.amount, units + sold.units
    return totals
