"""What sells against what is held, and reorder points."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from sqlalchemy import Connection, Double, cast, func, select, update

from storeops import Call, Rejected
from storeops_skills.records import Demand, PointEdit, Receipt
from storeops_skills.sql.base import SqlDomain
from storeops_skills.sql.tables import inventory, products, sales

_FEW = 50  # Beyond this, adding up the whole store is quicker than testing each of its rows against a list.


class SqlReordering(SqlDomain):
    def reorder_demand(
        self, call: Call, skus: Sequence[str] | None, since: date, days: int, lead_days: int
    ) -> Sequence[Demand]:
        held = inventory.c
        sold = select(sales.c.sku, func.sum(sales.c.quantity).label("units")).group_by(sales.c.sku)
        sold = sold.where(sales.c.store_id == call.store_id, sales.c.day.between(since, call.today))
        totals = (sold if skus is None or len(skus) > _FEW else sold.where(sales.c.sku.in_(skus))).subquery()
        units = func.coalesce(totals.c.units, Decimal(0), type_=sales.c.quantity.type)
        ahead = cast(units, Double) * (func.coalesce(products.c.lead_days, lead_days) + days)
        spare = cast(held.on_hand + held.in_transit, Double) - func.coalesce(cast(held.reorder_point, Double), 0)
        query = (
            select(held.sku, units.label("sold"), *held["on_hand", "in_transit", "reorder_point"])
            .join_from(inventory, products, products.c.sku == held.sku)
            .outerjoin(totals, totals.c.sku == held.sku)
            .where(held.store_id == call.store_id, held.listed, ahead >= spare * ((call.today - since).days + 1))
        )
        rows = self._read(call, query if skus is None else query.where(held.sku.in_(skus)))
        return [Demand(**row._asdict()) for row in rows]

    def get_reorder_points(self, call: Call, skus: Sequence[str]) -> Mapping[str, Decimal | None]:
        query = select(*inventory.c["sku", "reorder_point"]).filter_by(store_id=call.store_id)
        return {row.sku: row.reorder_point for row in self._read(call, query.where(inventory.c.sku.in_(skus)))}

    def set_reorder_points(self, call: Call, edits: Sequence[PointEdit]) -> Receipt:
        def apply(connection: Connection) -> None:
            for edit in sorted(edits, key=lambda edit: edit.sku):
                row = update(inventory).filter_by(store_id=call.store_id, sku=edit.sku, reorder_point=edit.old)
                if not connection.execute(row.values(reorder_point=edit.new)).rowcount:
                    raise Rejected(f"The reorder point of {edit.sku} has changed meanwhile.")

        return self._write(call, apply)
