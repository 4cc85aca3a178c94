"""Setting a database up, under a version table of our own so that a host's Alembic can live beside it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, column, inspect, select, table

from storeops.core.errors import StorageError
from storeops.storage.collation import make_exact, padded_tables
from storeops.storage.columns import PREFIX
from storeops.storage.database import Database
from storeops_migrations import HEAD, VERSION_TABLE

_LOCK_ID = 0x5354_4F52_454F_5053  # "STOREOPS"
_TIMEOUT_SECONDS = 3600
_one_at_a_time = threading.Lock()  # Alembic keeps its context in module globals.


def revision(database: Database) -> str | None:
    with database.connect() as connection:
        if not inspect(connection).has_table(VERSION_TABLE):
            return None
        return connection.scalar(select(table(VERSION_TABLE, column("version_num"))))


def ensure_current(database: Database) -> None:
    """Set up a new database. One that holds data is upgraded only when asked."""
    found = revision(database)
    if found is None:
        upgrade(database)
    elif found != HEAD:
        raise StorageError(
            f"{database} is at revision {found} and this release needs {HEAD}. "
            "Run `storeops db upgrade`, or install the release that wrote it."
        )


def upgrade(database: Database) -> None:
    from alembic import command, config, util

    with _one_at_a_time, database.transaction(_TIMEOUT_SECONDS) as connection, _locked(connection):
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "storeops_migrations:")
        try:
            command.upgrade(settings, "head")
        except util.CommandError as error:
            raise StorageError(f"{database} was written by a newer release: {error}") from error
        for name in padded_tables(connection, PREFIX):
            make_exact(connection, name)


def is_host_table(name: str | None, kind: str, _parents: object) -> bool:
    """Give this as `include_name` to a host's Alembic, so that it never offers to drop our tables."""
    return not (kind == "table" and name is not None and name.startswith(PREFIX))


@contextmanager
def _locked(connection: Connection) -> Iterator[None]:
    """Alembic has no lock of its own. On SQLite the transaction is one already."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK_ID})")
    if connection.dialect.name not in ("mysql", "mariadb"):
        yield
        return
    name = "LEFT(CONCAT('storeops.', DATABASE()), 64)"  # The longest that a lock's name may be.
    connection.exec_driver_sql(f"SELECT GET_LOCK({name}, {_TIMEOUT_SECONDS})")
    try:
        yield
        connection.exec_driver_sql("COMMIT")  # The next holder must see the new revision.
    finally:
        connection.exec_driver_sql(f"SELECT RELEASE_LOCK({name})")
