"""How long a statement may take, told to both ends of a connection.

The server stops a slow statement, and ends a transaction whose client has gone silent, which frees its locks.
The client gives up on a server that has gone silent.
"""

import math
import time
from typing import Any

from sqlalchemy import Connection, Dialect

from storeops.storage.prepared import run_bare

GRACE_SECONDS = 1
"""How much longer than a statement's limit each end waits for the other, so that the server's refusal comes first."""
_MYSQL_IDLE_SECONDS = 28_800  # The server's default.


def open_within(timeout: float, dialect: Dialect, arguments: list[Any], options: dict[str, Any]) -> Any:
    """A driver's connection to a server, or its error once the server has been silent for `timeout`."""
    seconds = _whole(timeout)
    options = options | {"connect_timeout": seconds}
    if dialect.driver == "psycopg":
        from storeops.storage.postgres import TimedConnection

        return TimedConnection.open(seconds, *arguments, **options)
    if dialect.driver == "pymysql":  # Its `connect_timeout` does not cover the server's greeting.
        options |= {"read_timeout": seconds, "write_timeout": seconds}
    return dialect.connect(*arguments, **options)


def limit(connection: Connection, timeout: float) -> None:
    dialect, pooled = connection.dialect, connection.connection
    driver: Any = pooled.dbapi_connection
    if dialect.name == "sqlite":
        deadline = time.monotonic() + timeout
        driver.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
    # Whole seconds, remembered by the connection, so that the usual call costs no round trip.
    seconds = _whole(timeout)
    if pooled.info.get("timeout") == seconds:
        return
    if is_pooled(connection):
        driver.cancel_after = seconds  # A setting would stay with a session that serves other clients next.
    else:
        connection.exec_driver_sql(_settings(dialect, seconds))
    if dialect.driver == "psycopg":
        driver.patience = seconds + GRACE_SECONDS
    elif dialect.driver == "pymysql":  # It has no public way to change them.
        driver._read_timeout = driver._write_timeout = seconds + GRACE_SECONDS
    pooled.info["timeout"] = seconds


def begin(connection: Connection) -> None:
    seconds = connection.info["timeout"]
    if connection.dialect.name == "sqlite":
        # A plain BEGIN fails at once, without waiting, when it later needs the write lock.
        run_bare(connection, "BEGIN IMMEDIATE")
    elif is_pooled(connection):
        connection.exec_driver_sql(f"BEGIN; {_postgres_settings('SET LOCAL', seconds)}")
    else:
        if _is_mysql_itself(connection.dialect):  # It has no limit for idle transactions alone.
            connection.exec_driver_sql(f"SET wait_timeout={seconds + GRACE_SECONDS}")
            del connection.info["timeout"]  # So that the next use sets it back.
        run_bare(connection, "BEGIN")


def is_pooled(connection: Connection) -> bool:
    """Whether a pooler such as PgBouncer stands between this connection and PostgreSQL."""
    return getattr(connection.connection.driver_connection, "is_pooled", False)


def _settings(dialect: Dialect, seconds: int) -> str:
    if dialect.name == "sqlite":
        return f"PRAGMA busy_timeout={seconds * 1000}"
    if dialect.name == "postgresql":
        return _postgres_settings("SET", seconds)
    locks = f"SET innodb_lock_wait_timeout={seconds}, lock_wait_timeout={seconds}"
    if _is_mysql_itself(dialect):  # Its limit covers only SELECT. A slow write is left to the client's.
        return f"{locks}, max_execution_time={seconds * 1000}, wait_timeout={_MYSQL_IDLE_SECONDS}"
    return f"{locks}, max_statement_time={seconds}, idle_transaction_timeout={seconds + GRACE_SECONDS}"


def _postgres_settings(verb: str, seconds: int) -> str:
    idle = (seconds + GRACE_SECONDS) * 1000
    return f"{verb} statement_timeout={seconds * 1000}; {verb} idle_in_transaction_session_timeout={idle}"


def _is_mysql_itself(dialect: Dialect) -> bool:
    return dialect.name == "mysql" and not getattr(dialect, "is_mariadb", False)


def _whole(seconds: float) -> int:
    return max(math.ceil(seconds), 1)
