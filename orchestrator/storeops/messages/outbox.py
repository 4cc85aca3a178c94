"""Messages are stored with the turn that caused them, and sent after its commit.

A worker claims a row by moving its `due_at` a lease ahead, by compare-and-set. So no two workers send one
message, and a message whose worker died is sent again.
"""

import logging
import math
import threading
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, func, insert, select, update

from storeops.core.errors import StorageError
from storeops.core.frozen import Frozen
from storeops.core.resilience import backoff
from storeops.core.settings.messages import NotifySettings
from storeops.messages.notifier import Message, Misconfigured, Notifier, NotSent, Throttled
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.storage.tables import outbox

_log = logging.getLogger(__name__)
_WAITING = outbox.c.status == "waiting"
_MAX_DOUBLINGS = 12


class Counts(Frozen):
    waiting: int = 0
    sent: int = 0
    failed: int = 0


class Outbox:
    def __init__(self, database: Database, notifier: Notifier | None, settings: NotifySettings) -> None:
        self.notifier = notifier
        self._database, self._settings = database, settings
        self._woken, self._closed = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()

    def queue(self, connection: Connection, turn_id: str, messages: Iterable[Message]) -> None:
        """Store messages inside the caller's transaction. Call `wake` once that has committed."""
        new = {"turn_id": turn_id, "status": "waiting", "attempts": 0, "due_at": _after(0)}
        if rows := [new | {"body": message.model_dump_json()} for message in messages]:
            connection.execute(insert(outbox), rows)

    def wake(self) -> None:
        """Deliver in the background, and keep retrying while anything waits."""
        with self._starting:
            if self.notifier is None or self._closed.is_set():
                return
            self._woken.set()
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._work, name="storeops-outbox", daemon=True)
                self._thread.start()

    def flush(self) -> Counts:
        """Give every message that is due one attempt, and return the totals after that."""
        self._deliver_due()
        return self.counts()

    def counts(self) -> Counts:
        with self._database.connect() as connection:
            rows = connection.execute(select(outbox.c.status, func.count()).group_by(outbox.c.status))
            return Counts(**{row[0]: row[1] for row in rows})

    def errors(self, limit: int = 20) -> list[tuple[Message, str]]:
        """The newest messages that failed or wait for a retry, each with its last error."""
        stuck = select(outbox).where(outbox.c.status != "sent", outbox.c.error.is_not(None))
        with self._database.connect() as connection:
            rows = connection.execute(stuck.order_by(outbox.c.id.desc()).limit(limit))
            return [(Message.model_validate_json(row.body), row.error) for row in rows]

    def close(self) -> None:
        """Stop the thread, and give what is due one attempt. None is begun after `timeout_seconds`."""
        with self._starting:
            if self._closed.is_set():
                return
            self._closed.set()
            self._woken.set()
        give_up = time.monotonic() + self._settings.timeout_seconds
        if self._thread:
            self._thread.join()
        try:
            self._deliver_due(give_up)
        except StorageError as error:
            _log.warning("Messages stay in the outbox. %s", error)

    def _work(self) -> None:
        pause: float | None = 0
        while True:
            self._woken.wait(pause)
            self._woken.clear()
            if self._closed.is_set():
                return
            try:
                self._deliver_due(stop=self._closed)
                pause = self._seconds_until_due()
            except StorageError as error:
                _log.warning("The outbox will try again. %s", error)
                pause = self._settings.backoff_seconds

    def _deliver_due(self, give_up: float = math.inf, stop: threading.Event | None = None) -> None:
        if self.notifier is None:
            return
        for row in self._due():
            if time.monotonic() > give_up or (stop and stop.is_set()):
                return
            lease = _after(self._settings.lease_seconds)
            if self._change(row.id, row.due_at, due_at=lease):
                self._change(row.id, lease, **self._attempt(self.notifier, row))

    def _due(self) -> Iterator[Row[Any]]:
        page = select(outbox).where(_WAITING, outbox.c.due_at <= _after(0)).order_by(outbox.c.id).limit(100)
        last = 0
        while True:
            with self._database.connect() as connection:
                rows = connection.execute(page.where(outbox.c.id > last)).all()
            if not rows:
                return
            yield from rows
            last = rows[-1].id

    def _change(self, row_id: int, if_due_at: str, **values: Any) -> bool:
        unmoved = update(outbox).where(outbox.c.id == row_id, outbox.c.due_at == if_due_at, _WAITING)
        with self._database.statement() as connection:
            return connection.execute(unmoved.values(values)).rowcount == 1

    def _attempt(self, notifier: Notifier, row: Row[Any]) -> dict[str, Any]:
        """Send a message, and return its row's new values."""
        attempts = row.attempts + 1
        try:
            _send(notifier, row.body)
        except Throttled as held:
            return {"due_at": _after(held.seconds)}
        except Misconfigured as error:
            _log.warning("Message %d waits for the channel's settings to be put right. %s", row.id, error)
            return {"due_at": _after(self._settings.lease_seconds), "error": str(error)}
        except NotSent as error:
            _log.warning("Message %d was not sent on attempt %d. %s", row.id, attempts, error)
            return {
                "status": "waiting" if error.retry and attempts < self._settings.attempts else "failed",
                "attempts": attempts,
                "due_at": _after(backoff(self._settings.backoff_seconds, min(attempts, _MAX_DOUBLINGS))),
                "error": str(error),
            }
        return {"status": "sent", "attempts": attempts, "error": None}

    def _seconds_until_due(self) -> float | None:
        with self._database.connect() as connection:
            due_at = connection.scalar(select(func.min(outbox.c.due_at)).where(_WAITING))
        return (datetime.fromisoformat(due_at) - datetime.now(UTC)).total_seconds() if due_at else None


def _send(notifier: Notifier, body: str) -> None:
    try:
        message = Message.model_validate_json(body)
        if not notifier.reaches(message):
            raise NotSent(f"The channel has no way to reach {message.user_id}.", retry=False)
        notifier.send(message)
    except NotSent:
        raise
    except Exception as error:  # A host's notifier may put a secret in its text.
        raise NotSent(f"Sending raised {type(error).__name__}.") from None


def _after(seconds: float) -> str:
    return stamp(datetime.now(UTC) + timedelta(seconds=seconds))
