"""Finishing a change whose worker stopped: play its journal, then carry on from where that ends."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, select

from storeops.audit.log import Head, Kind, Log, body_of
from storeops.audit.recorder import Recorder
from storeops.core.errors import StorageError
from storeops.core.faults import describe
from storeops.core.reply import Reply
from storeops.core.request import Request
from storeops.core.settings import Settings
from storeops.core.stamps import stamp
from storeops.execution.runner import Loop
from storeops.execution.tape import Diverged, Event, Tape
from storeops.runtime.turn import NewTurn
from storeops.storage.database import Duplicate
from storeops.storage.tables import leases

logger = logging.getLogger("storeops.changes")


class Recovery:
    def __init__(self, log: Log, new_turn: NewTurn, settings: Settings) -> None:
        self._log, self._new_turn, self._settings = log, new_turn, settings

    def recover_all(self) -> Iterator[Reply]:
        for chain in self._expired():
            with suppress(Duplicate):  # Another worker is recovering it.
                if reply := self.recover(chain, self._log.head(chain)):
                    yield reply

    def recover(self, chain: str, head: Head, loop: Loop = None) -> Reply | None:
        """Take a change over, unless its lease is live, and tell whoever asked: they never got the reply."""
        if head.kind != Kind.JOURNAL or not self._expired(chain):
            return None
        return self.resume(head, loop, tell=True)

    def resume(self, head: Head, loop: Loop, *, tell: bool) -> Reply:
        """Finish the turn under its own id, so that a repeated request gets the true result."""
        request, events = _read([row for row in self._log.records_of(head.turn_id) if row.seq <= head.seq])
        recorder = Recorder(self._log, head, self._settings.changes.lease_seconds, len(events))
        turn, finished = self._new_turn(request, Tape(events), recorder, loop), None
        turn.journal(self._settings.tools.deadline_seconds)
        try:
            finished = turn.run(head.memory, request.text) if events else None
        except StorageError:
            raise
        except (Diverged, Exception) as error:
            logger.error("Turn %s cannot be resumed: %s", request.turn_id, describe(error, where=True))
        if finished is None or turn.tape.is_playing:  # Today's code does not follow the journal to its end.
            turn = self._new_turn(request, Tape(), recorder)
            finished = turn.abandon(head.memory)
        turn.record(turn.tell_later(finished) if tell else finished)
        return finished.reply

    def _expired(self, chain: str | None = None) -> list[str]:
        expired = select(leases.c.chain).where(leases.c.expires_at < stamp(datetime.now(UTC)))
        with self._log.database.connect() as connection:
            return list(connection.scalars(expired.where(leases.c.chain == chain) if chain else expired))


@contextmanager
def repeating(recovery: Callable[[], object], every_seconds: float) -> Iterator[None]:
    stopping = threading.Event()

    def work() -> None:
        while True:
            try:
                recovery()
            except Exception:
                logger.exception("Recovery failed, and will be tried again.")
            if stopping.wait(every_seconds):
                return

    thread = threading.Thread(target=work, name="storeops-recovery", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def _read(journal: Sequence[Row[Any]]) -> tuple[Request, list[Event]]:
    """An unreadable journal has no events, and only as much of its request as its columns hold."""
    try:
        bodies = [body_of(record) for record in journal]
        return Request.model_validate(bodies[0]["request"]), [e for body in bodies for e in body["events"]]
    except (ValueError, KeyError, TypeError):
        ids = {name: getattr(journal[0], name) for name in ("turn_id", "user_id", "store_id", "conversation_id")}
        return Request(text="", now=journal[0].at, **ids), []
