"""Writing one turn to the log. No log, no write; no log, no reply."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any, NotRequired

from pydantic import TypeAdapter
from pydantic_core import to_json
from typing_extensions import TypedDict

from storeops.audit.log import Head, Kind, Log
from storeops.core.machine import Transition
from storeops.core.reply import Reply
from storeops.core.request import Request
from storeops.core.stamps import stamp
from storeops.storage.database import Effect
from storeops.storage.tables import leases


class Entry(TypedDict):
    """The body of a turn's record."""

    request: Request
    events: Any
    """Already JSON values, which a schema would only walk again."""
    transitions: list[Transition]
    checks: dict[str, bool]
    reply: Reply
    secrets: list[str]
    milliseconds: float
    release: str
    """That wrote it. 0.1.0 did not say."""
    history_digest: NotRequired[str]
    """Of its line in the change history, whose table is not signed."""


class Recorder:
    """Every append takes the chain's next number, so a worker that was taken over can add nothing."""

    def __init__(self, log: Log, head: Head, lease_seconds: float, events_journalled: int = 0) -> None:
        self._log, self._head = log, head
        self._lease_seconds, self._events_journalled = lease_seconds, events_journalled
        self.may_have_written = self._holds_lease

    @property
    def _holds_lease(self) -> bool:
        return self._head.kind == Kind.JOURNAL

    def journal(self, request: Request, skill: str | None, events: Sequence[object], step_seconds: float) -> None:
        """Make the tape durable up to here, and hold the lease. The first call claims the proposal."""
        seconds = step_seconds + self._lease_seconds
        lease = {"chain": request.chain, "expires_at": stamp(datetime.now(UTC) + timedelta(seconds=seconds))}
        renew = leases.update().where(leases.c.chain == lease["chain"]) if self._holds_lease else leases.insert()
        stored = request.model_dump(mode="json", exclude_defaults=True)
        body = to_json({"request": stored, "events": events[self._events_journalled :]})
        columns = self._columns(request, Kind.JOURNAL, skill, None, self._head.memory)
        self._head = self._log.append(self._head, columns, body, effects=[lambda c: c.execute(renew.values(lease))])
        self._events_journalled, self.may_have_written = len(events), True

    def finish(self, entry: Entry, memory: str, subjects: Collection[str], effects: Sequence[Effect]) -> None:
        request, reply = entry["request"], entry["reply"]
        if self._holds_lease:
            release = leases.delete().where(leases.c.chain == request.chain)
            effects = [*effects, lambda connection: connection.execute(release)]
        body = _entries().dump_json(entry, exclude_defaults=True)
        columns = self._columns(request, Kind.TURN, reply.skill, reply.outcome.value, memory)
        self._log.append(self._head, columns, body, subjects, effects)

    def _columns(
        self, request: Request, kind: Kind, skill: str | None, outcome: str | None, memory: str
    ) -> dict[str, str | None]:
        return {
            "chain": request.chain,
            "kind": kind.value,
            "turn_id": request.turn_id,
            "conversation_id": request.conversation_id,
            "user_id": request.user_id,
            "store_id": request.store_id,
            "skill": skill,
            "outcome": outcome,
            # A turn's first record takes the key, so a repeat is stopped before it can write.
            "request_key": None if self._holds_lease else request.key,
            "memory": memory,
        }


@cache
def _entries() -> TypeAdapter[Entry]:
    return TypeAdapter(Entry)
