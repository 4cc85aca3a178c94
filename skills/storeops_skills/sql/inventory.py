"""Stock, its moves and its batches."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import ColumnElement, Connection, bindparam, select

from storeops import Call
from storeops.sql import Prepared
from storeops_skills.records import Batch, Cover, Entry, Move, Page, Receipt, Stock
from storeops_skills.sql.base import SqlDomain, require_row
from storeops_skills.sql.booking import book
from storeops_skills.sql.catalogue import in_category
from storeops_skills.sql.cover import Covers
from storeops_skills.sql.portable import CodePoints, upsert
from storeops_skills.sql.tables import batches, inventory, products

_STOCK = Prepared(
    select(*inventory.c["store_id", "sku", "on_hand", "in_transit"]).where(
        inventory.c.store_id.in_(bindparam("store_ids", expanding=True)),
        inventory.c.sku.in_(bindparam("skus", expanding=True)),
    )
)


class SqlInventory(SqlDomain):
    def stock(self, call: Call, store_ids: Sequence[str], skus: Sequence[str]) -> Sequence[Stock]:
        rows = self._read(call, _STOCK, store_ids=list(store_ids), skus=list(skus))
        return [Stock(**row._asdict()) for row in rows]

    def low_stock(self, call: Call, category: str | None, since: date, limit: int) -> Page[Cover]:
        covers = Covers(call, since, *in_category(inventory.c.sku, category))
        return self._page(call, covers.low(), limit, covers.item)

    def move_stock(self, call: Call, store_id: str, moves: Sequence[Move], force: bool) -> Receipt:
        reference = call.key if any(isinstance(move, Entry) for move in moves) else ""
        return self._write(call, lambda connection: book(connection, call, store_id, moves, force), reference)

    def expiring(self, call: Call, by: date, skus: Sequence[str], category: str | None, limit: int) -> Page[Batch]:
        query = (
            select(*batches.c["sku", "quantity", "expires"])
            .where(batches.c.store_id == call.store_id, batches.c.expires <= by, batches.c.quantity > 0)
            .where(*in_category(batches.c.sku, category))
            .order_by(batches.c.expires, CodePoints(batches.c.sku))
        )
        if skus:
            query = query.where(batches.c.sku.in_(skus))
        return self._page(
            call, query, limit, lambda row: Batch(sku=row.sku, quantity=row.quantity, expires=row.expires)
        )


def lock_row(connection: Connection, store_id: str, sku: str) -> ColumnElement[bool]:
    """Lock a product's row, making an unlisted one if there is none, and return the condition that finds it.

    Lock several in SKU order, so that two writers never wait for each other.
    """
    require_row(connection, products.c.sku, sku)
    connection.execute(upsert(connection, inventory, lambda _: {}), {"store_id": store_id, "sku": sku, "listed": False})
    return (inventory.c.store_id == store_id) & (inventory.c.sku == sku)
