"""A store's products by their level of stock, and where they stand."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select

from storeops import Call
from storeops_skills.queries import StockQuery
from storeops_skills.records import Cover, Page
from storeops_skills.sql.base import SqlDomain
from storeops_skills.sql.cover import Covers
from storeops_skills.sql.selection import selected
from storeops_skills.sql.tables import inventory

_LEVELS = {
    "low": inventory.c.on_hand <= inventory.c.reorder_point,
    "out": inventory.c.on_hand <= 0,
    "negative": inventory.c.on_hand < 0,
}


class SqlStockLists(SqlDomain):
    def stock_list(self, call: Call, query: StockQuery, limit: int) -> Page[Cover]:
        covers = Covers(call, query.since, *selected(inventory, query.products))
        found = covers.over(query.days) if query.level == "over" else covers.soonest_gone(_LEVELS[query.level])
        return self._page(call, found, limit, covers.item)

    def locations(self, call: Call, skus: Sequence[str]) -> Mapping[str, str]:
        query = select(*inventory.c["sku", "location"]).where(
            inventory.c.store_id == call.store_id, inventory.c.sku.in_(skus), inventory.c.location != ""
        )
        return {row.sku: row.location for row in self._read(call, query)}
