"""Rows on their way into one database table, written in batches."""

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, case, select

from storeops_skills.exchange.cells import bounded
from storeops_skills.exchange.layouts import Part, column_name, stored_name
from storeops_skills.exchange.report import BadCell, Watch
from storeops_skills.exchange.staging import Destination, Values
from storeops_skills.sql.orders import fold

BATCH_ROWS = 10_000


class Writer:
    def __init__(self, destination: Destination, part: Part, given: Iterable[str], watch: Watch | None) -> None:
        self.part = part
        self._destination, self._watch = destination, watch
        self._changed = [name for name in given if name in part.table.c and name not in part.key]
        self._absent = [name for name in part.required if name not in self._changed]
        self._columns = (*part.key, *self._changed)
        self._key = itemgetter(*part.key, *part.numbered)
        self._pending: dict[Any, Values] = {}
        self._written: dict[Any, Values] = {}

    def row(self, values: Values) -> Values:
        """This table's share of a file's row, plus what waits under its key if its rows add up."""
        row = {name: values[name] for name in self._columns}
        if self.part.summed and (waiting := self._pending.get(self._key(row))):
            for name in self._changed:
                # As in SQL, a total with an unknown part is unknown.
                row[name] = None if row[name] is None or waiting[name] is None else bounded(row[name] + waiting[name])
        return self._existing(row) | row if self._absent else row

    def _existing(self, values: Values) -> Values:
        """Without every required column, a row can only be an update."""
        key = {stored_name(name): values[name] for name in self.part.key}
        stored = self._destination.connection.execute(select(self.part.table).filter_by(**key)).first()
        if stored is None:
            raise BadCell(
                f"unknown {' '.join(map(str, key.values()))}. To add it, the file needs the columns "
                f"{', '.join(self._absent)} (--map THEIRS=ours renames a header).",
                self.part.key[-1],
            )
        return {column_name(name): value for name, value in stored._asdict().items()}

    def earlier(self, row: Values) -> Values | None:
        """A row with the same key, if one came lately."""
        key = self._key(row)
        return self._pending.get(key) or self._written.get(key)

    def add(self, row: Values) -> None:
        self._pending[self._key(row)] = row
        if len(self._pending) >= BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        if self._pending:
            # In key order, which is the order that stock moves take their locks in.
            rows = [self._stored(self._pending[key]) for key in sorted(self._pending)]
            if self._watch:
                self._watch(self.part, rows)
            self._destination.write(self.part, self._changes, rows)
            self._written, self._pending = self._pending, {}

    def _stored(self, row: Values) -> Values:
        stored = {stored_name(name): value for name, value in row.items()}
        if "folded" in self.part.table.c:
            stored["folded"] = fold(row[self.part.key[0]])
        return stored

    def _changes(self, new: Any) -> dict[str, ColumnElement[Any]]:
        if not self.part.summed:
            return {name: new[name] for name in self._changed}
        old = self.part.table.c
        same_import = old.import_no == new.import_no
        totals = {name: case((same_import, old[name] + new[name]), else_=new[name]) for name in self._changed}
        stands = ~same_import & (old.quantity == new.quantity)
        lapsing = {name: case((stands, old[name])) for name in self.part.lapsing if name not in totals}
        # In this order, because MySQL's assignments see those before them.
        return {**lapsing, **totals, "import_no": new.import_no}
