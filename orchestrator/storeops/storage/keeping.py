"""One connection for a whole turn. Taking one from the pool and putting it back costs more than a look-up does."""

import threading

from sqlalchemy import Connection, Engine


class _ThisThread(threading.local):
    keeper: "Keeper | None" = None
    idle: Connection | None = None


_thread = _ThisThread()


class Keeper:
    """Within `with keeper:`, a thread's connection stays with it between statements.

    Only so many threads keep one. The rest of the pool stays in circulation, so turns that wait on a slow tool
    can starve neither other turns nor their own parallel reads.
    """

    def __init__(self, engine: Engine, most: int) -> None:
        self._engine, self._places = engine, [None] * most  # A list's `pop` and `append` need no lock.

    def __enter__(self) -> None:
        give_back()  # A tool may take a turn of another assistant.
        _thread.keeper = self

    def __exit__(self, *_: object) -> None:
        give_back()
        _thread.keeper = None

    def take(self) -> Connection:
        if _thread.keeper is self and (connection := _thread.idle):
            _thread.idle = None
            self._places.append(None)
            return connection
        return self._engine.connect()

    def put(self, connection: Connection) -> None:
        """For a connection whose use went well."""
        if _thread.keeper is self and _thread.idle is None and _is_as_new(connection) and self._find_place():
            _thread.idle = connection
        else:
            connection.close()

    def _find_place(self) -> bool:
        try:
            self._places.pop()
        except IndexError:
            return False
        return True


def give_back() -> None:
    """Before a long wait, such as for a model. The next statement takes a connection again."""
    if _thread.keeper and _thread.idle:
        _thread.keeper.take().close()


def _is_as_new(connection: Connection) -> bool:
    """A pack's own code may have closed it, or given it options that the next user must not inherit."""
    if connection.closed or connection.invalidated:
        return False
    if connection.get_execution_options() != connection.engine.get_execution_options():
        return False
    connection.rollback()  # In autocommit this only ends SQLAlchemy's own note of a transaction.
    return True
