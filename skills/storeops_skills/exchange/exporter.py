"""The tables as CSV files, all from one moment."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, String, select

from storeops import InvalidInput
from storeops.sql import Database
from storeops_skills.exchange.formulas import escape
from storeops_skills.exchange.importer import TIMEOUT_SECONDS
from storeops_skills.exchange.known import Known
from storeops_skills.exchange.layouts import INVENTORY, LAYOUTS, ORDERS, Layout, stored_name
from storeops_skills.sql import tables
from storeops_skills.sql.portable import AnySelect, CodePoints

_BEGIN_SNAPSHOT = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}
_FETCH_ROWS = 5000


def export_from(database: Database, folder: Path, now: datetime) -> dict[str, int]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Files are moved into place once all are written, so that a failure spoils no earlier export.
        with TemporaryDirectory(dir=folder, prefix=".") as scratch, _snapshot(database) as connection:
            known = Known(connection, now)
            counts = {
                name: _write(Path(scratch, f"{name}.csv"), layout, _rows(connection, layout, known))
                for name, layout in LAYOUTS.items()
            }
            for file in Path(scratch).iterdir():
                file.replace(folder / file.name)
    except OSError as error:
        raise InvalidInput(f"Cannot write to the folder {folder}: {error.strerror}.") from error
    return counts


@contextmanager
def _snapshot(database: Database) -> Iterator[Connection]:
    """A transaction that only reads, and so holds up no writer."""
    with database.connect(TIMEOUT_SECONDS) as connection:
        connection.exec_driver_sql(
            _BEGIN_SNAPSHOT.get(connection.dialect.name, "START TRANSACTION WITH CONSISTENT SNAPSHOT")
        )
        try:
            yield connection
        finally:
            if not connection.invalidated:
                connection.exec_driver_sql("ROLLBACK")


def _write(path: Path, layout: Layout, rows: Iterator[dict[str, Any]]) -> int:
    count = 0
    # Excel needs the byte-order mark to read Chinese.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(layout.columns)
        for row in rows:
            writer.writerow(map(_cell, row.values()))
            count += 1
    return count


def _rows(connection: Connection, layout: Layout, known: Known) -> Iterator[dict[str, Any]]:
    # Read beforehand, because a connection that streams can run nothing else.
    zones, dated = known.zones, known.dated
    with connection.execute(_query(layout), execution_options={"yield_per": _FETCH_ROWS}) as result:
        for found in result:
            row = dict(zip(layout.columns, found, strict=True))
            if layout is INVENTORY and (held := dated.get((row["store_id"], row["sku"]))):
                row["price"] = held.plan.own_on(held.today)
            elif layout is ORDERS:
                for column in ("created_at", "paid_at"):
                    if row[column]:
                        row[column] = datetime.fromisoformat(row[column]).astimezone(zones[row["store_id"]]).isoformat()
            yield row


def _query(layout: Layout) -> AnySelect:
    stored = {column.name: column for part in reversed(layout.parts) for column in part.table.c}
    key = [stored[stored_name(name)] for name in layout.columns if name in layout.parts[-1].key]
    key += [stored[name] for name in layout.parts[-1].numbered]
    query = select(*(stored[stored_name(name)] for name in layout.columns)).order_by(
        *(CodePoints(column) if isinstance(column.type, String) else column for column in key)
    )
    if layout is ORDERS:
        return query.where(tables.orders.c.order_id == tables.order_lines.c.order_id)
    return query


def _cell(value: object) -> object:
    if isinstance(value, str):
        return escape(value)
    if isinstance(value, Decimal):
        return f"{value:f}"
    return str(value).lower() if isinstance(value, bool) else value
