"""Connections. A read or a lone statement runs in autocommit; only `transaction` pays for BEGIN."""

import os
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any
from weakref import WeakSet

from sqlalchemy import URL, Connection, Dialect, Engine, create_engine, event, exc, make_url

from storeops.core.errors import ConfigurationError, StorageError
from storeops.core.extras import require
from storeops.storage import timeouts
from storeops.storage.keeping import Keeper
from storeops.storage.prepared import run_bare

Effect = Callable[[Connection], object]
"""Work that is to share another's commit."""

TIMEOUT_SECONDS = 10.0
_POOL_SIZE = 20
_RECONNECT_SECONDS = 2.0
_DOUBT_SECONDS = 20.0
_DEADLOCKS = ("40P01", 1213)  # PostgreSQL's code, and MySQL's
_DRIVERS = {"postgresql": ("psycopg", "postgres"), "mysql": ("pymysql", "mysql"), "mariadb": ("pymysql", "mysql")}
_engines: WeakSet[Engine] = WeakSet()


def _close_idle_connections() -> None:
    """Forked workers that shared a connection would read each other's answers, or corrupt a SQLite file."""
    for engine in list(_engines):
        engine.dispose()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_idle_connections)


class Duplicate(StorageError):
    """A unique key is taken: another writer got there first."""


class Disconnected(StorageError):
    """The connection broke, so a statement under way may or may not have run."""


class Deadlock(StorageError):
    """The database rolled a transaction back to let another through. It may be run again."""


class Database:
    """A pool of connections to one database. Every statement is cut off after `timeout` seconds, answered or not."""

    def __init__(self, url: str) -> None:
        self.url = _complete(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._scratch = None
        if self.is_sqlite and self.url.database in (None, "", ":memory:"):
            # Each connection would get an in-memory database of its own.
            self._scratch = tempfile.TemporaryDirectory()
            self.url = self.url.set(database=f"{self._scratch.name}/storeops.db")
        self.timeout = TIMEOUT_SECONDS
        try:
            self.engine = create_engine(
                self.url,
                isolation_level="AUTOCOMMIT",
                skip_autocommit_rollback=True,
                hide_parameters=True,
                pool_recycle=3600,
                pool_size=_POOL_SIZE,
                max_overflow=0,  # In a rush, connections over the size would be opened for one statement each.
                connect_args={"timeout": TIMEOUT_SECONDS} if self.is_sqlite else {},
            )
        except (exc.NoSuchModuleError, ImportError):
            raise ConfigurationError(
                f"The driver {self.url.drivername} is not installed. Leave it out of the URL to use ours."
            ) from None
        if self.is_sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)
        else:
            event.listen(self.engine, "do_connect", self._open)
        self.connections = Keeper(self.engine, _POOL_SIZE // 2)
        self._doubted_until = 0.0
        self._writer = threading.Lock()
        _engines.add(self.engine)

    def __str__(self) -> str:
        return self.url.set(query={}).render_as_string(hide_password=True)

    @contextmanager
    def connect(self, timeout: float | None = None) -> Iterator[Connection]:
        try:
            loan = self.connections.take()
            connection = loan.connection
            try:
                timeouts.limit(connection, self.timeout if timeout is None else timeout)
                yield connection
            except BaseException:
                connection.close()
                raise
            self.connections.put(loan)
        except exc.IntegrityError as error:
            raise Duplicate(f"{self} already holds that key.") from error
        except exc.DBAPIError as error:
            if error.connection_invalidated:
                self.connections.drop_all()  # Whatever ended this connection has probably ended those too.
                self._doubt_link()
            cause = str(error.orig).strip().partition("\n")[0]
            raise _kind_of(error)(f"The database {self} failed: {cause}") from error
        except exc.TimeoutError as error:
            raise StorageError(f"Every connection to {self} is busy.") from error

    @contextmanager
    def statement(self, timeout: float | None = None) -> Iterator[Connection]:
        """A connection for one write that commits by itself."""
        with self._turn_to_write(timeout), self.connect(timeout) as connection:
            yield connection

    @contextmanager
    def transaction(self, timeout: float | None = None) -> Iterator[Connection]:
        with self._turn_to_write(timeout), self.connect(timeout) as connection, _committing(connection):
            yield connection

    @contextmanager
    def transaction_on(self, connection: Connection, timeout: float | None = None) -> Iterator[None]:
        """A transaction on a connection from `connect`, for work that was prepared on it."""
        with self._turn_to_write(timeout):
            timeouts.limit(connection, self.timeout if timeout is None else timeout)
            with _committing(connection):
                yield

    def close(self) -> None:
        self.engine.dispose()
        if self._scratch:
            self._scratch.cleanup()

    def _open(self, dialect: Dialect, _record: Any, arguments: list[Any], options: dict[str, Any]) -> Any:
        is_doubted = time.monotonic() < self._doubted_until
        timeout = min(self.timeout, _RECONNECT_SECONDS) if is_doubted else self.timeout
        try:
            return timeouts.open_within(timeout, dialect, arguments, options)
        except dialect.loaded_dbapi.Error:
            self._doubt_link()
            raise

    def _doubt_link(self) -> None:
        """For a while connecting gets little time, so that a turn's retries do not each wait in full."""
        if time.monotonic() >= self._doubted_until:
            self._doubted_until = time.monotonic() + _DOUBT_SECONDS

    def _turn_to_write(self, timeout: float | None) -> AbstractContextManager[None]:
        # SQLite's own wait for its one writer polls and starves; threads queue better on a lock.
        return self._queue(self.timeout if timeout is None else timeout) if self.is_sqlite else nullcontext()

    @contextmanager
    def _queue(self, timeout: float) -> Iterator[None]:
        if not self._writer.acquire(timeout=timeout):
            raise StorageError(f"The database {self} is locked by another writer.")
        try:
            yield
        finally:
            self._writer.release()


def _kind_of(error: exc.DBAPIError) -> type[StorageError]:
    if error.connection_invalidated:
        return Disconnected
    codes = (getattr(error.orig, "sqlstate", None), *getattr(error.orig, "args", ())[:1])
    return Deadlock if any(code in _DEADLOCKS for code in codes) else StorageError


def _complete(text: str) -> URL:
    """Parse a URL, and choose the driver of our extras where it names none."""
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise ConfigurationError("The database URL is not valid. Example: sqlite:///storeops.db") from None
    backend = url.get_backend_name()
    if backend == "sqlite":
        return url
    if backend not in _DRIVERS:
        raise ConfigurationError(f"{backend} is not supported. Use sqlite, postgresql, mysql or mariadb.")
    driver, extra = _DRIVERS[backend]
    if url.drivername in (backend, f"{backend}+{driver}"):
        require(driver, extra)
        return url.set(drivername=f"{backend}+{driver}")
    return url


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    # Switching to WAL ignores the busy timeout, so processes that open a new file together must retry.
    give_up = time.monotonic() + TIMEOUT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.01)
    connection.execute("PRAGMA synchronous=FULL")


@contextmanager
def _committing(connection: Connection) -> Iterator[None]:
    try:
        timeouts.begin(connection)
        yield
        run_bare(connection, "COMMIT")
    except BaseException:
        if not connection.invalidated:
            _roll_back(connection)
        raise


def _roll_back(connection: Connection) -> None:
    """Never hand a connection back to the pool inside a transaction."""
    try:
        connection.exec_driver_sql("ROLLBACK")
    except exc.SQLAlchemyError:
        with suppress(exc.SQLAlchemyError):
            connection.invalidate()
