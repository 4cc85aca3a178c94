"""Stock against its rate of sale, which both the low-stock and the overstock list rank by."""

from datetime import date

from sqlalchemy import ColumnElement, Double, cast, func, select

from storeops import Call
from storeops_skills.records import Cover
from storeops_skills.sql.portable import AnyRow, AnySelect, CodePoints
from storeops_skills.sql.tables import inventory, sales


class Covers:
    """Queries over one store's listed products, with what each sold from `since` to today."""

    def __init__(self, call: Call, since: date, *where: ColumnElement[bool]) -> None:
        self._days = (call.today - since).days + 1
        units = func.sum(sales.c.quantity)
        sold = (
            select(sales.c.sku, units.label("units"))
            .where(sales.c.store_id == call.store_id, sales.c.day.between(since, call.today))
            .group_by(sales.c.sku)
            .having(units > 0)
            .subquery()
        )
        self._listed = (
            select(*inventory.c["sku", "on_hand", "in_transit", "reorder_point"], sold.c.units)
            .outerjoin_from(inventory, sold, sold.c.sku == inventory.c.sku)
            .where(inventory.c.store_id == call.store_id, inventory.c.listed, *where)
        )
        # Whole millionths are exact as doubles, so equal ratios tie on every database.
        self._held = cast(inventory.c.on_hand, Double)
        self._sold = cast(sold.c.units, Double)
        self._unsold = sold.c.units.is_(None)

    def low(self) -> AnySelect:
        return self.soonest_gone(inventory.c.on_hand <= inventory.c.reorder_point)

    def soonest_gone(self, level: ColumnElement[bool]) -> AnySelect:
        return self._listed.where(level).order_by(self._unsold, self._held / self._sold, CodePoints(inventory.c.sku))

    def over(self, days: int) -> AnySelect:
        slow = self._held * self._days > self._sold * days
        return self._listed.where(inventory.c.on_hand > 0, self._unsold | slow).order_by(
            self._unsold.desc(), (self._held / self._sold).desc(), CodePoints(inventory.c.sku)
        )

    def item(self, row: AnyRow) -> Cover:
        return Cover(
            sku=row.sku,
            on_hand=row.on_hand,
            in_transit=row.in_transit,
            reorder_point=row.reorder_point,
            days_of_cover=row.units and round(row.on_hand * self._days / row.units, 1),
        )
