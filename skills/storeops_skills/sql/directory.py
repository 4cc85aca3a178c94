"""Users and stores, from the imported staff and stores tables."""

from collections.abc import Sequence
from datetime import time

from sqlalchemy import bindparam, select

from storeops import Member, Store
from storeops.sql import Database, Prepared
from storeops_skills.sql.portable import AnyRow, CodePoints
from storeops_skills.sql.tables import staff, stores

_STORES = select(stores.c.store_id, stores.c.name.label("store_name"), *stores.c["timezone", "currency", "day_ends"])
_STORES_IN_ORDER = _STORES.order_by(CodePoints(stores.c.store_id))
_EVERYONE = (
    _STORES.add_columns(*staff.c["user_id", "name", "role", "email"])
    .join_from(staff, stores, stores.c.store_id == staff.c.store_id)
    .order_by(CodePoints(staff.c.user_id), CodePoints(staff.c.store_id))
)
_BY_USER = _EVERYONE.where(staff.c.user_id == bindparam("user_id"))
_IN_STORE = staff.c.store_id == bindparam("store_id")
# Keyed by whether a user and a store were given.
_MEMBERS = {
    (False, False): Prepared(_EVERYONE),
    (False, True): Prepared(_EVERYONE.where(_IN_STORE)),
    (True, False): Prepared(_BY_USER),
    (True, True): Prepared(_BY_USER.where(_IN_STORE)),
}


class SqlDirectory:
    def __init__(self, database: Database) -> None:
        self.database = database

    def members(self, *, user_id: str | None = None, store_id: str | None = None) -> Sequence[Member]:
        query = _MEMBERS[user_id is not None, store_id is not None]
        with self.database.connect() as connection:
            rows = query.run(connection, {"user_id": user_id, "store_id": store_id})
        return [
            Member(user_id=row.user_id, name=row.name, store=_store(row), role=row.role, email=row.email or None)
            for row in rows
            # MySQL finds "c1" for "c1 ".
            if user_id in (None, row.user_id) and store_id in (None, row.store_id)
        ]

    def stores(self) -> Sequence[Store]:
        with self.database.connect() as connection:
            return [_store(row) for row in connection.execute(_STORES_IN_ORDER)]


def _store(row: AnyRow) -> Store:
    day_ends = time.fromisoformat(row.day_ends or "00:00")
    return Store(
        id=row.store_id, name=row.store_name, timezone=row.timezone or "UTC", currency=row.currency, day_ends=day_ends
    )
