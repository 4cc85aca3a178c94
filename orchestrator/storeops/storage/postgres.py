"""A psycopg connection that gives up on a silent server, and knows when it talks to a pooler."""

import time
from contextlib import suppress
from typing import Any, Self

import psycopg
from psycopg.abc import PQGen


class _Silence(psycopg.OperationalError):
    """Nothing came in time."""


class TimedConnection(psycopg.Connection[Any]):
    """libpq waits for an answer without end, and TCP keepalives are answered by any proxy on the way."""

    patience: float
    """Seconds after which the connection is closed."""
    cancel_after: float | None = None
    """Seconds after which the server is asked to stop, where it cannot be told so beforehand."""
    is_pooled = False

    @classmethod
    def open(cls, patience: float, *arguments: Any, **options: Any) -> Self:
        options["autocommit"] = True
        connection = cls.connect(*arguments, **options)
        connection.patience = patience
        try:
            # A pooler greets its clients with a process id that it made up.
            answer = connection.execute("SELECT pg_backend_pid()").fetchone()
        except BaseException:
            connection.close()
            raise
        if answer != (connection.info.backend_pid,):
            connection.is_pooled = True
            connection.prepare_threshold = None  # The next statement may go to a session that never saw it.
        return connection

    def wait(self, gen: PQGen[Any], *arguments: Any, **options: Any) -> Any:
        try:
            return super().wait(self._timed(gen), *arguments, **options)
        except _Silence:
            self.close()
            raise

    def _timed(self, steps: PQGen[Any]) -> PQGen[Any]:
        """psycopg wakes this several times a second, with nothing ready if nothing came."""
        started, cancel_after = time.monotonic(), self.cancel_after
        try:
            wanted = next(steps)
            while True:
                if not (ready := (yield wanted)):
                    waited = time.monotonic() - started
                    if waited > self.patience:
                        raise _Silence(f"no answer in {self.patience:g} seconds")
                    if cancel_after is not None and waited > cancel_after:
                        cancel_after = None
                        self._cancel_within(self.patience - waited)
                wanted = steps.send(ready)
        except StopIteration as finished:
            return finished.value

    def _cancel_within(self, seconds: float) -> None:
        if psycopg.capabilities.has_cancel_safe():  # An older libpq would wait without end here too.
            with suppress(psycopg.Error):
                self.cancel_safe(timeout=seconds)
