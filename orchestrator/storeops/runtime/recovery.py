"""Finishing a change whose worker stopped: play its journal, then carry on from where that ends."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, select

from storeops.audit.log import Head, Kind, body_of
from storeops.audit.recorder import Recorder
from storeops.changes.tickets import hand_off
from storeops.core.directory import Member, Store
from storeops.core.errors import StorageError
from storeops.core.faults import describe
from storeops.core.reply import Outcome, Reply
from storeops.core.request import Request
from storeops.dialogue.memory import Memory
from storeops.execution.runner import Loop
from storeops.execution.tape import Diverged, Event, Tape
from storeops.runtime.conduct import conduct
from storeops.runtime.services import Services
from storeops.runtime.turn import Turn
from storeops.sdk.say import Say
from storeops.storage.columns import stamp
from storeops.storage.database import Duplicate
from storeops.storage.tables import leases

logger = logging.getLogger("storeops.changes")


def recover_all(services: Services) -> Iterator[Reply]:
    for chain in _expired(services):
        with suppress(Duplicate):  # Another worker is recovering it.
            if reply := recover(services, chain, services.log.head(chain)):
                yield reply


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


def recover(services: Services, chain: str, head: Head, loop: Loop = None) -> Reply | None:
    """Take a change over, unless its lease is live, and tell whoever asked: they never got the reply."""
    if head.kind != Kind.JOURNAL or not _expired(services, chain):
        return None
    return resume(services, head, loop, tell=True)


def resume(services: Services, head: Head, loop: Loop, *, tell: bool) -> Reply:
    """Finish the turn under its own id, so that a repeated request gets the true result."""
    request, events = _read([row for row in services.log.records_of(head.turn_id) if row.seq <= head.seq])
    recorder = Recorder(services.log, head, len(events))
    turn = Turn(services, request, Tape(events), recorder, loop)
    recorder.journal(turn, services.settings.tools.deadline_seconds)
    if not events or not _carry_on(turn, head.memory):
        turn = Turn(services, request, Tape(), recorder)
        _give_up(turn, head.memory)
    if tell:
        turn.unseen = turn.reply.text
        turn.notify(turn.member, Say("recovered_subject"), Say("recovered", reply=turn.reply.text))
    recorder.finish(turn)
    return turn.reply


def _read(journal: Sequence[Row[Any]]) -> tuple[Request, list[Event]]:
    """An unreadable journal has no events, and only as much of its request as its columns hold."""
    try:
        bodies = [body_of(record) for record in journal]
        return Request.model_validate(bodies[0]["request"]), [e for body in bodies for e in body["events"]]
    except (ValueError, KeyError, TypeError):
        ids = {name: getattr(journal[0], name) for name in ("turn_id", "user_id", "store_id", "conversation_id")}
        return Request(text="", now=journal[0].at, **ids), []


def _carry_on(turn: Turn, memory: str) -> bool:
    """False if today's code does not follow the journal to its end."""
    try:
        conduct(turn, memory, turn.request.text)
    except StorageError:
        raise
    except (Diverged, Exception) as error:
        logger.error("Turn %s cannot be resumed: %s", turn.request.turn_id, describe(error, where=True))
        return False
    return not turn.tape.is_playing


def _give_up(turn: Turn, memory: str) -> None:
    user_id, store_id = turn.request.user_id, turn.request.store_id
    has_left = Member(user_id=user_id, name=user_id, role="", store=Store(id=store_id, name=store_id))
    turn.enter(turn.find_member(user_id, store_id) or has_left)
    with suppress(ValueError):  # The ticket should quote the request, and not its "yes".
        frame = Memory.model_validate_json(memory).frame
        turn.frame = frame if frame and frame.skill in turn.registry.skills else None
    hand_off(turn, Say("cannot_resume"), Outcome.FAILED, changed="unknown")


def _expired(services: Services, chain: str | None = None) -> list[str]:
    expired = select(leases.c.chain).where(leases.c.expires_at < stamp(datetime.now(UTC)))
    with services.database.connect() as connection:
        return list(connection.scalars(expired.where(leases.c.chain == chain) if chain else expired))
