"""Connections kept ready between statements. Taking one from the pool and putting it back costs more than a look-up."""

import math
import time
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine, event

_LONGEST_SECONDS = 60
"""After this a connection passes through the pool again, which renews those that have grown old."""


class Loan(NamedTuple):
    connection: Connection
    since: float
    may_keep: bool


class Keeper:
    """Any thread may take a kept connection, so a turn that waits on a model or a slow tool holds none.

    At most `most` are kept. The rest of the pool stays in circulation, so whoever waits at the pool is served.
    """

    def __init__(self, engine: Engine, most: int) -> None:
        self._engine, self._most = engine, most
        self._ready: list[Loan] = []  # A list's `pop` and `append` need no lock.
        self._dropped_at = -math.inf
        event.listen(engine, "engine_disposed", lambda _: self.drop_all())

    @property
    def in_use(self) -> int:
        return self._out_of_pool() - len(self._ready)

    def take(self) -> Loan:
        now = time.monotonic()
        while loan := self._pop():
            if loan.since > self._dropped_at and now - loan.since < _LONGEST_SECONDS:
                return loan
            loan.connection.close()
        return Loan(self._engine.connect(), now, may_keep=self._out_of_pool() <= self._most)

    def put(self, loan: Loan) -> None:
        """For a connection whose use went well."""
        if loan.may_keep and loan.since > self._dropped_at and _is_as_new(loan.connection):
            self._ready.append(loan)
        else:
            loan.connection.close()

    def drop_all(self) -> None:
        """Close the kept connections for good, and keep none of those that are now in use."""
        self._dropped_at = time.monotonic()
        while loan := self._pop():
            loan.connection.detach()
            loan.connection.close()

    def _pop(self) -> Loan | None:
        try:
            return self._ready.pop()
        except IndexError:
            return None

    def _out_of_pool(self) -> int:
        pool: Any = self._engine.pool
        return int(pool.checkedout())


def _is_as_new(connection: Connection) -> bool:
    """A pack's own code may have closed it, or given it options that the next user must not inherit."""
    if connection.closed or connection.invalidated:
        return False
    if connection.get_execution_options() != connection.engine.get_execution_options():
        return False
    connection.rollback()  # In autocommit this only ends SQLAlchemy's own note of a transaction.
    return True
