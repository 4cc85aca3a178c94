"""A store's data, from any database, in a SQLite file that can be put back as it was."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Column, Connection, MetaData, Table, event, inspect, select

from storeops.runtime.feedback.tables import metadata as feedback_tables
from storeops.storage.columns import PREFIX
from storeops.storage.database import Database
from storeops.storage.migrate import ensure_current
from storeops.storage.tables import metadata as engine_tables
from storeops_migrations import VERSION_TABLE

# A case starts from a store in which nothing has been said yet: no log, approval, ticket or message.
_LEFT_BEHIND = {*engine_tables.tables, *feedback_tables.tables, VERSION_TABLE}
_TIMEOUT_SECONDS = 3600
_BATCH_ROWS = 5000


def copy_store(live: Database, path: Path) -> None:
    """Copy every table with our prefix, a pack's own included. The live database is only read."""
    with closing(Database(f"sqlite:///{path}")) as copy:
        ensure_current(copy)
        with live.connect(_TIMEOUT_SECONDS) as source, copy.transaction(_TIMEOUT_SECONDS) as target:
            for name in inspect(source).get_table_names():
                if name.startswith(PREFIX) and name not in _LEFT_BEHIND:
                    table = _table_in(target, name, source)
                    streamed = source.execute(select(table), execution_options={"stream_results": _streams(live)})
                    for rows in streamed.mappings().partitions(_BATCH_ROWS):
                        target.execute(table.insert(), list(map(dict, rows)))


def restore(pristine: Path, path: Path) -> None:
    """Through SQLite and not the file system, so that connections already open see it."""
    with closing(sqlite3.connect(pristine)) as source, closing(sqlite3.connect(path)) as target:
        _skip_syncing(target)
        source.backup(target)


def make_disposable(database: Database) -> None:
    """Waiting for the disk is most of a turn's time, and nothing here need outlive a crash."""
    event.listen(database.engine, "connect", _skip_syncing)
    database.engine.dispose()


def _skip_syncing(connection: sqlite3.Connection, _record: Any = None) -> None:
    connection.execute("PRAGMA synchronous=OFF")


def _streams(database: Database) -> bool:
    # PostgreSQL streams only inside a transaction.
    return database.engine.dialect.name != "postgresql"


def _table_in(target: Connection, name: str, source: Connection) -> Table:
    if inspect(target).has_table(name):
        return Table(name, MetaData(), autoload_with=target)
    original = Table(name, MetaData(), autoload_with=source)
    columns = [Column(c.name, c.type.as_generic(), primary_key=c.primary_key) for c in original.columns]
    for column in columns:
        if getattr(column.type, "collation", None):
            column.type.collation = None  # type: ignore[attr-defined]
    table = Table(name, MetaData(), *columns)
    table.create(target)
    return table
