"""For each measure, the lines that it counts and what it adds up of them."""

from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, FromClause, Table, exists, func, literal_column, type_coerce

from storeops_skills.queries import FigureQuery
from storeops_skills.sql.portable import ONE, Times, Weekday
from storeops_skills.sql.selection import selected
from storeops_skills.sql.tables import inventory, movements, products, sales

Condition = ColumnElement[bool]
Term = ColumnElement[Any]

_MOVED = {
    "loss": ("loss", -1),
    "supplier_returns": ("supplier_return", -1),
    "purchases": ("receipt", 1),
    "count_variance": ("count", 1),
}
"""The kind of movement, and the sign that makes it a positive figure."""


@dataclass(frozen=True)
class Lines:
    """The three totals are aggregates, in millionths."""

    table: Table
    where: tuple[Condition, ...]
    value: Term
    amount: Term
    units: Term
    reads_products: bool = False
    counted: Condition | None = None
    unknown: Condition | None = None
    """Lines that are not counted because a figure of theirs is missing."""

    @property
    def source(self) -> FromClause:
        return self.table.join(products, products.c.sku == self.table.c.sku) if self.reads_products else self.table


def lines_of(query: FigureQuery, store_ids: list[str]) -> Lines:
    if query.measure == "unsold":
        lines = _unsold(query, store_ids)
    elif query.measure == "stock_value":
        lines = _at_cost(query, inventory, inventory.c.on_hand, 1, inventory.c.on_hand > 0)
    elif query.measure in _MOVED:
        kind, sign = _MOVED[query.measure]
        reason = [movements.c.reason == query.reason] if query.reason else []
        where = (movements.c.kind == kind, *reason, *_on_days(movements, query))
        lines = _at_cost(query, movements, movements.c.quantity, sign, *where)
    else:
        lines = _sold(query)
    return replace(
        lines,
        where=(lines.table.c.store_id.in_(store_ids), *lines.where, *selected(lines.table, query.products)),
        reads_products=lines.reads_products or query.split in ("category", "brand", "supplier"),
    )


def _sold(query: FigureQuery) -> Lines:
    where, amount, units = _on_days(sales, query), _sum(sales.c.amount), _sum(sales.c.quantity)
    if query.measure == "returns":
        amount, units = _sum(sales.c.returned_amount), _sum(sales.c.returned_quantity)
        unknown: Condition = sales.c.returned_amount.is_(None)
        has_return = (sales.c.returned_amount > 0) | (~unknown & (sales.c.returned_quantity > 0))
        return Lines(sales, where, amount, amount, units, False, has_return, unknown)
    if query.measure == "gross":
        unknown, gross = sales.c.returned_amount.is_(None), amount + _sum(sales.c.returned_amount)
        return Lines(sales, where, gross, amount, units, False, ~unknown, unknown)
    if query.measure in ("profit", "margin"):
        cost = _sum(func.coalesce(sales.c.cost, Times(sales.c.quantity, products.c.cost)))
        unknown = sales.c.cost.is_(None) & products.c.cost.is_(None)
        return Lines(sales, where, amount - cost, amount, units, True, ~unknown, unknown)
    return Lines(sales, where, amount if query.measure == "amount" else units, amount, units)


def _at_cost(query: FigureQuery, table: Table, quantity: Term, sign: int, *where: Condition) -> Lines:
    amount, units = _sum(Times(quantity, products.c.cost)), _sum(quantity)
    if sign < 0:
        amount, units = -amount, -units
    if query.in_units:
        return Lines(table, where, units, amount, units, True)
    return Lines(table, where, amount, amount, units, True, products.c.cost.is_not(None), products.c.cost.is_(None))


def _unsold(query: FigureQuery, store_ids: list[str]) -> Lines:
    there = [sales.c.store_id == inventory.c.store_id] if query.split == "store" else []
    # A sale that was brought back the same day is still a sale.
    is_sale = (sales.c.quantity + func.coalesce(sales.c.returned_quantity, 0)) > 0
    sold = exists().where(
        sales.c.store_id.in_(store_ids), *there, *_on_days(sales, query), sales.c.sku == inventory.c.sku, is_sale
    )
    how_many = func.count(inventory.c.sku.distinct()) * literal_column(str(ONE))
    return Lines(inventory, (inventory.c.listed, ~sold), how_many, literal_column("0"), _sum(inventory.c.on_hand))


def _on_days(table: Table, query: FigureQuery) -> tuple[Condition, ...]:
    weekdays = [Weekday(table.c.day).in_(query.weekdays)] if query.weekdays else []
    return table.c.day.between(query.start, query.end), *weekdays


def _sum(term: Term) -> Term:
    return func.coalesce(func.sum(type_coerce(term, BigInteger)), literal_column("0"))
