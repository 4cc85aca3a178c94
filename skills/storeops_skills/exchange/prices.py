"""The prices that an import changes, so that the log can list it under their SKUs."""

from decimal import Decimal
from functools import cached_property

from sqlalchemy import Connection, select

from storeops_skills.exchange.report import PriceChange
from storeops_skills.exchange.staging import Values
from storeops_skills.sql import tables
from storeops_skills.sql.portable import PLACES

Key = tuple[str | None, str]


class PriceWatch:
    """Made afresh for each sheet, and shown each row of products or inventory before it is written."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._changes: dict[Key, PriceChange] = {}

    @property
    def changes(self) -> list[PriceChange]:
        return list(self._changes.values())

    def stored(self, store_id: str, sku: str) -> Decimal | None:
        return self._before.get((store_id, sku))

    def see(self, row: Values) -> None:
        """A new product's first price is no change."""
        if "price" not in row or (None, row["sku"]) not in self._before:
            return
        key = row.get("store_id"), row["sku"]
        before, after = self._before.get(key), row["price"]
        if before == (after and round(after, PLACES)):
            self._changes.pop(key, None)  # The last row with a key is the one that counts.
        else:
            self._changes[key] = PriceChange(row["sku"], key[0], before, after)

    @cached_property
    def _before(self) -> dict[Key, Decimal | None]:
        chain = self._connection.execute(select(*tables.products.c["sku", "price"]))
        prices: dict[Key, Decimal | None] = {(None, sku): price for sku, price in chain}
        own = select(*tables.inventory.c["store_id", "sku", "price"]).where(tables.inventory.c.price.is_not(None))
        return prices | {(store_id, sku): price for store_id, sku, price in self._connection.execute(own)}
