"""Movements have no key in a file, so each is numbered among those of its day, store, product and kind.

An import's rows replace what earlier imports brought for those four. A row that repeats a movement written by a
confirmed change, as an export does, is that movement and is not loaded again.
"""

from collections import Counter
from datetime import date
from functools import lru_cache
from typing import Any

from sqlalchemy import delete, select

from storeops_skills.exchange.staging import Destination, Values
from storeops_skills.sql.tables import movements

_GROUP = ("store_id", "day", "sku", "kind")
_DAYS_REMEMBERED = 20_000


class MovementNumbers:
    """One for an import, since several of its sheets may hold one day."""

    def __init__(self, destination: Destination) -> None:
        self._destination = destination
        self._loaded: Counter[tuple[Any, ...]] = Counter()
        self._matched: Counter[tuple[Any, ...]] = Counter()
        self._earlier: dict[tuple[Any, ...], int] = {}
        self._stored = lru_cache(_DAYS_REMEMBERED)(self._read_day)

    def number(self, row: Values) -> bool:
        """Give the row its place, unless a confirmed change wrote it."""
        group = row["store_id"], row["date"], row["sku"], row["kind"]
        whole = (*group, row["quantity"], row.get("reason", ""), row.get("user_id", ""))
        confirmed, imported = self._stored(*group[:2])
        if self._matched[whole] < confirmed[whole]:
            self._matched[whole] += 1
            return False
        if imported[group] > 1:
            self._earlier[group] = imported[group]
        row.update(imported=True, seq=self._loaded[group])
        self._loaded[group] += 1
        return True

    def drop_replaced(self) -> None:
        for group, count in self._earlier.items():
            if count > self._loaded[group]:
                rows = delete(movements).filter_by(**dict(zip(_GROUP, group, strict=True)), imported=True)
                self._destination.update(movements, rows.where(movements.c.seq >= self._loaded[group]))

    def _read_day(self, store_id: str, day: date) -> tuple[Counter[tuple[Any, ...]], Counter[tuple[Any, ...]]]:
        columns = movements.c[(*_GROUP, "quantity", "reason", "user_id", "imported")]
        rows = self._destination.connection.execute(select(*columns).filter_by(store_id=store_id, day=day)).all()
        return Counter(row[:-1] for row in rows if not row.imported), Counter(row[:4] for row in rows if row.imported)
