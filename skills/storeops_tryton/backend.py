"""The interfaces of `storeops_skills.backends` that Tryton's product, stock, purchase and sale modules can serve."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from decimal import Decimal

from storeops import Call, ToolError, from_environment
from storeops.sql import Database
from storeops_skills.records import (
    Cover,
    DaySales,
    Measure,
    Move,
    Movement,
    MovementFilter,
    Page,
    Product,
    ProductSales,
    PurchaseFilter,
    PurchaseLine,
    Receipt,
    SalesFilter,
    Stock,
)
from storeops_tryton import catalogue, orders, sales
from storeops_tryton.connection import Connection
from storeops_tryton.journal import Journal
from storeops_tryton.models import Tryton
from storeops_tryton.movements import movements
from storeops_tryton.settings import TrytonSettings
from storeops_tryton.stock import stock
from storeops_tryton.warehouses import Warehouse, warehouse_of
from storeops_tryton.writing import write_once


class TrytonBackend:
    """`Catalogue`, `Inventory`, `Ledger` and `Sales`. `database` is the storeops one, which keeps the journal."""

    def __init__(self, database: Database | str, settings: TrytonSettings | None = None) -> None:
        self._connection = Connection(settings or from_environment(TrytonSettings))
        self._database = Database(database) if isinstance(database, str) else database
        self._owns_database = isinstance(database, str)
        self._journal = Journal(self._database)

    def close(self) -> None:
        self._connection.close()
        if self._owns_database:
            self._database.close()

    def declined_skills(self) -> Collection[str]:
        """These modules have no reorder points, and a return needs its sale or purchase, which the skill lacks."""
        return "inventory_low_stock", "inventory_return"

    def products(self, call: Call, skus: Sequence[str] | None = None) -> Sequence[Product]:
        return catalogue.products(self._tryton(call), skus)

    def costs(self, call: Call, skus: Sequence[str]) -> Mapping[str, Decimal]:
        return catalogue.costs(self._tryton(call), skus)

    def stock(self, call: Call, store_ids: Sequence[str], skus: Sequence[str]) -> Sequence[Stock]:
        return [held for store_id in store_ids for held in stock(*self._in(call, store_id), skus)]

    def low_stock(self, call: Call, category: str | None, since: date, limit: int) -> Page[Cover]:
        raise ToolError("reorder points are not read from Tryton", retry=False)

    def move_stock(self, call: Call, store_id: str, moves: Sequence[Move], force: bool) -> Receipt:
        write_once(self._tryton(call), self._journal, store_id, moves, force)
        return Receipt(reference=call.key)

    def receipt(self, call: Call) -> Receipt | None:
        plan = self._journal.plan(call.key)
        return None if plan is None or plan.steps else Receipt(reference=call.key)

    def purchase_lines(self, call: Call, store_id: str, where: PurchaseFilter) -> Sequence[PurchaseLine]:
        return orders.purchase_lines(*self._in(call, store_id), where)

    def purchase_ids(self, call: Call, typed: str) -> Sequence[str]:
        return orders.purchase_ids(*self._in(call, call.store_id), typed)

    def last_purchases(self, call: Call, skus: Sequence[str] | None, supplier: str | None) -> Sequence[PurchaseLine]:
        return orders.last_purchases(*self._in(call, call.store_id), skus, supplier)

    def stock_movements(self, call: Call, where: MovementFilter, limit: int) -> Page[Movement]:
        return movements(*self._in(call, call.store_id), where, limit)

    def batches_on_hand(self, call: Call, skus: Sequence[str] | None) -> None:
        return None

    def sales_by_day(self, call: Call, store_ids: Sequence[str], where: SalesFilter) -> Sequence[DaySales]:
        return sales.by_day(self._tryton(call), store_ids, where)

    def sales_by_product(
        self, call: Call, store_ids: Sequence[str], where: SalesFilter, by: Measure, best: bool, limit: int
    ) -> Page[ProductSales]:
        return sales.by_product(self._tryton(call), store_ids, where, by, best, limit)

    def overstock(self, call: Call, category: str | None, since: date, days: int, limit: int) -> Page[Cover]:
        return sales.overstock(self._tryton(call), category, since, days, limit)

    def _tryton(self, call: Call) -> Tryton:
        return Tryton(self._connection, call)

    def _in(self, call: Call, store_id: str) -> tuple[Tryton, Warehouse]:
        return self._tryton(call), warehouse_of(self._tryton(call), store_id)
