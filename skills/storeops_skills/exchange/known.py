"""What a row may refer to: whatever is stored, the sheets that came before it included."""

from collections import defaultdict
from datetime import UTC, datetime, time, tzinfo
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, select

from storeops_skills.exchange.prices import PriceWatch
from storeops_skills.exchange.report import BadCell, quoted
from storeops_skills.price_plans import StorePrice
from storeops_skills.sql import tables
from storeops_skills.sql.prices import dated_plans


class Known:
    """Made afresh for each sheet, and read as needed."""

    def __init__(self, connection: Connection, now: datetime) -> None:
        self._connection = connection
        self._now = now
        self.prices = PriceWatch(connection)

    @cached_property
    def zones(self) -> dict[str, tzinfo]:
        rows = self._connection.execute(select(*tables.stores.c["store_id", "timezone"]))
        return {store_id: ZoneInfo(zone) if zone else UTC for store_id, zone in rows}

    @cached_property
    def day_ends(self) -> dict[str, time]:
        """Of the stores that have one."""
        rows = self._connection.execute(select(*tables.stores.c["store_id", "day_ends"]))
        return {store_id: time.fromisoformat(ends) for store_id, ends in rows if ends}

    @cached_property
    def skus(self) -> set[str]:
        return set(self._connection.scalars(select(tables.products.c.sku)))

    @cached_property
    def barcodes(self) -> defaultdict[str, set[str]]:
        skus = defaultdict(set)
        for sku, barcode in self._connection.execute(select(*tables.products.c["sku", "barcode"])):
            skus[barcode].add(sku)
        return skus

    @cached_property
    def promotions(self) -> set[str]:
        return set(self._connection.scalars(select(tables.promotions.c.promotion_id)))

    @cached_property
    def dated(self) -> dict[tuple[str, str], StorePrice]:
        """By store and SKU, wherever a price starts or ends on a day."""
        return dated_plans(self._connection, self._now)

    def order_store(self, order_id: str) -> str | None:
        store_id: str | None = self._connection.scalar(select(tables.orders.c.store_id).filter_by(order_id=order_id))
        return store_id

    def sku_for(self, barcode: str) -> str:
        skus = self.barcodes.get(barcode) or {barcode}
        if len(skus) > 1:
            raise BadCell(f"{quoted(barcode)} is the barcode of {' and '.join(sorted(skus))}. Give the SKU.", "barcode")
        return next(iter(skus))

    def require(self, column: str, value: str) -> None:
        """Refuse an unknown store, product, promotion or order."""
        noun, table, exists = REFERENCES[column]
        if not exists(self, value):
            raise BadCell(f"unknown {noun} {quoted(value)}. Import it with the {table} first.", column)


REFERENCES: dict[str, tuple[str, str, Any]] = {
    "store_id": ("store", "stores", lambda known, store_id: store_id in known.zones),
    "sku": ("SKU", "products", lambda known, sku: sku in known.skus),
    "promotion_id": ("promotion", "promotions", lambda known, promotion_id: promotion_id in known.promotions),
    "order_id": ("order", "orders", Known.order_store),
}
