"""The products of a category, a brand, a supplier or a promotion."""

from collections.abc import Sequence

from sqlalchemy import select

from storeops import Call
from storeops_skills.sql.base import SqlDomain
from storeops_skills.sql.tables import enrolments, inventory, products


class SqlSets(SqlDomain):
    def skus_in_set(self, call: Call, store_ids: Sequence[str], kind: str, id_: str, listed: bool) -> Sequence[str]:
        query = select(inventory.c.sku).where(inventory.c.store_id.in_(store_ids))
        if listed:
            query = query.where(inventory.c.listed)
        if kind == "promotion":
            same_row = (enrolments.c.store_id == inventory.c.store_id) & (enrolments.c.sku == inventory.c.sku)
            query = query.where(same_row, enrolments.c.promotion_id == id_)
        elif kind != "all":
            query = query.where(inventory.c.sku.in_(select(products.c.sku).where(products.c[kind] == id_)))
        return sorted({row.sku for row in self._read(call, query)})
