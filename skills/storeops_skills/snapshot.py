"""What evals need of the retail pack: a backend to throw away, and the rows that a case may change in it."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, Protocol, runtime_checkable

from sqlalchemy import Connection, select

from storeops import ConfigurationError
from storeops.sql import Database
from storeops_skills.backends import Catalogue
from storeops_skills.shop import Shop
from storeops_skills.sql import SqlBackend
from storeops_skills.sql.portable import AnySelect
from storeops_skills.sql.prices import dated_plans
from storeops_skills.sql.tables import aftersales, enrolments, inventory, order_lines, orders

Tables = Mapping[str, Mapping[Any, Mapping[str, Any]]]

_INVENTORY = select(*inventory.c["store_id", "sku", "on_hand", "in_transit", "reorder_point", "listed", "price"])
_ORDERS = select(
    *order_lines.c["order_id", "sku", "quantity", "amount"],
    *orders.c["store_id", "status", "created_at", "paid_at", "carrier", "tracking_no"],
).where(orders.c.order_id == order_lines.c.order_id)
_AFTERSALES = select(*aftersales.c["case_id", "order_id", "status", "reason"])


@runtime_checkable
class Inspectable(Protocol):
    """A host's stand-in that is not a `SqlBackend`."""

    def snapshot(self, now: datetime) -> Tables:
        """The rows of inventory, orders, aftersales and enrolments, by their keys."""


def stand_in_shop(make: Callable[[Database], Catalogue], live: Catalogue | None, copy: Database) -> Shop:
    stand_in = make(copy)
    if stand_in is live or (isinstance(stand_in, SqlBackend) and stand_in.database is not copy):
        raise ConfigurationError("`throwaway` must make a new backend, on the database that it is given.")
    if not isinstance(stand_in, SqlBackend | Inspectable):
        raise ConfigurationError("The backend that `throwaway` makes needs a `snapshot(now)` method.")
    return Shop(stand_in)


def snapshot(shop: Shop, now: datetime) -> Tables:
    backend = shop.catalogue
    if isinstance(backend, Inspectable):
        return backend.snapshot(now)
    assert isinstance(backend, SqlBackend)
    with backend.database.connect() as connection:
        stock = _rows(connection, _INVENTORY, "store_id", "sku")
        for key, held in dated_plans(connection, now).items():
            stock[key]["price"] = held.plan.own_on(held.today)
        return {
            "inventory": stock,
            "orders": _rows(connection, _ORDERS, "order_id", "sku"),
            "aftersales": _rows(connection, _AFTERSALES, "case_id"),
            "enrolments": _rows(connection, select(enrolments), "store_id", "promotion_id", "sku"),
        }


def _rows(connection: Connection, query: AnySelect, *key: str) -> dict[Any, dict[str, Any]]:
    result = connection.execute(query)
    names = list(result.keys())
    rows = (dict(zip(names, row, strict=True)) for row in result.all())
    return {tuple(row[name] for name in key): row for row in rows}
