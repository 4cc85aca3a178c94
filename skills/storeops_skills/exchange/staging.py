"""Where an import's rows go: straight into the tables, or on SQLite into temporary ones first.

SQLite has one writer, and every turn writes to the log. So the files are read and checked without its lock,
which is taken only to copy the finished rows over.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Executable, MetaData, Table, literal, select, text, true

from storeops_skills.exchange.headers import Header
from storeops_skills.exchange.layouts import Part
from storeops_skills.sql.portable import upsert

Values = dict[str, Any]
Changes = Callable[[Any], dict[str, ColumnElement[Any]]]


class Destination:
    """The tables themselves, within a transaction that holds the import's number."""

    def __init__(self, connection: Connection, import_no: int) -> None:
        self.connection = connection
        self._import_no = import_no

    def write(self, part: Part, changes: Changes, rows: Sequence[Values]) -> None:
        if part.summed:
            for row in rows:
                row["import_no"] = self._import_no
        self.connection.execute(upsert(self.connection, part.table, changes), rows)

    def update(self, table: Table, statement: Executable) -> None:
        self.connection.execute(statement)


class Staging(Destination):
    """Temporary tables, which go when the connection is closed."""

    def __init__(self, connection: Connection, headers: Iterable[Header]) -> None:
        super().__init__(connection, 0)
        # Totals are many, and are read back only by a sheet that lacks a required column.
        self._read_back = {
            part.table for header in headers for part in header.layout.parts if not header.given >= set(part.required)
        }
        self._batches: dict[Changes, Table] = {}
        self._steps: list[Callable[[int], Executable]] = []
        self._stand_ins: set[str] = set()

    def write(self, part: Part, changes: Changes, rows: Sequence[Values]) -> None:
        if changes not in self._batches:
            self._batches[changes] = self._new_batch(part, changes, list(rows[0]))
        self.connection.execute(self._batches[changes].insert(), rows)
        if not part.summed or part.table in self._read_back:
            self._stand_in_for(part.table)
            super().write(part, changes, rows)

    def update(self, table: Table, statement: Executable) -> None:
        self._stand_in_for(table)
        super().update(table, statement)
        self._steps.append(lambda _: statement)

    def drop_stand_ins(self) -> None:
        for name in self._stand_ins:
            self.connection.exec_driver_sql(f"DROP TABLE temp.{name}")

    def copy_over(self, import_no: int) -> None:
        """Only the files' own columns are set, so what staff have changed meanwhile in others is kept."""
        for step in self._steps:
            self.connection.execute(step(import_no))

    def _new_batch(self, part: Part, changes: Changes, names: list[str]) -> Table:
        columns = [Column(name, part.table.c[name].type) for name in names]
        batch = Table(f"staged_{len(self._batches)}", MetaData(), *columns, prefixes=["TEMPORARY"])
        batch.create(self.connection)

        def copy(import_no: int) -> Executable:
            number = {"import_no": literal(import_no)} if part.summed else {}
            # Without a WHERE, SQLite would take ON CONFLICT for the start of a join.
            rows = select(*batch.c, *number.values()).where(true()).order_by(text("rowid"))
            return upsert(self.connection, part.table, changes).from_select([*names, *number], rows)

        self._steps.append(copy)
        return batch

    def _stand_in_for(self, table: Table) -> None:
        """A temporary copy hides the table of its name, so later rows are checked against earlier ones."""
        if table.name not in self._stand_ins:
            self._stand_ins.add(table.name)
            run = self.connection.exec_driver_sql
            definition = run("SELECT sql FROM main.sqlite_master WHERE name = ?", (table.name,)).scalar_one()
            run(definition.replace("CREATE TABLE", "CREATE TEMPORARY TABLE", 1))
            run(f"INSERT INTO temp.{table.name} SELECT * FROM main.{table.name}")
