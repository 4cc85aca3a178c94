"""Stock, its moves and its batches."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import ColumnElement, Connection, bindparam, case, func, select, type_coerce

from storeops import Call
from storeops.sql import Prepared
from storeops_skills.records import Batch, Cover, Entry, Move, Page, Receipt, Stock
from storeops_skills.sql.base import SqlDomain, require_row
from storeops_skills.sql.booking import book
from storeops_skills.sql.catalogue import in_category
from storeops_skills.sql.cover import Covers
from storeops_skills.sql.portable import CodePoints, Quantity, upsert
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
        # Tills move only `on_hand`, and sell the earliest first. So a batch has what the later ones leave of it.
        from_last = func.sum(batches.c.quantity).over(partition_by=batches.c.sku, order_by=batches.c.expires.desc())
        same_row = (inventory.c.store_id == batches.c.store_id) & (inventory.c.sku == batches.c.sku)
        held = (
            select(*batches.c["sku", "quantity", "expires"], (from_last - inventory.c.on_hand).label("sold"))
            .outerjoin_from(batches, inventory, same_row)
            .where(batches.c.store_id == call.store_id, *in_category(batches.c.sku, category))
            .where(*([batches.c.sku.in_(skus)] if skus else []))
            .subquery()
        )
        left = type_coerce(case((held.c.sold > 0, held.c.quantity - held.c.sold), else_=held.c.quantity), Quantity)
        query = (
            select(held.c.sku, left.label("quantity"), held.c.expires)
            .where(held.c.expires <= by, left > 0)
            .order_by(held.c.expires, CodePoints(held.c.sku))
        )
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
