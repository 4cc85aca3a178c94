"""Writing one turn to the log. No log, no write; no log, no reply."""

import time
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from storeops.audit.log import Head, Kind, Log
from storeops.runtime.turn import Turn
from storeops.storage.columns import stamp
from storeops.storage.tables import leases


class Recorder:
    """Every append takes the chain's next number, so a worker that was taken over can add nothing."""

    def __init__(self, log: Log, head: Head, events_journalled: int = 0) -> None:
        self._log, self._head, self._events_journalled = log, head, events_journalled
        self.may_have_written = self._holds_lease

    @property
    def _holds_lease(self) -> bool:
        return self._head.kind == Kind.JOURNAL

    def journal(self, turn: Turn, step_seconds: float) -> None:
        """Make the tape durable up to here, and hold the lease. The first call claims the proposal."""
        seconds = step_seconds + turn.settings.changes.lease_seconds
        lease = {"chain": turn.request.chain, "expires_at": stamp(datetime.now(UTC) + timedelta(seconds=seconds))}
        renew = leases.update().where(leases.c.chain == lease["chain"]) if self._holds_lease else leases.insert()
        body = {"request": _request(turn), "events": turn.tape.events[self._events_journalled :]}
        columns = self._columns(turn, Kind.JOURNAL, None, self._head.memory)
        self._head = self._log.append(self._head, columns, body, effects=[lambda c: c.execute(renew.values(lease))])
        self._events_journalled, self.may_have_written = len(turn.tape.events), True

    def finish(self, turn: Turn) -> None:
        outbox, effects = turn.services.outbox, list(turn.effects)
        if turn.messages:
            effects.append(lambda connection: outbox.queue(connection, turn.request.turn_id, turn.messages))
        if self._holds_lease:
            effects.append(lambda connection: _release(connection, turn.request.chain))
        body = {
            "request": _request(turn),
            "events": turn.tape.events,
            "transitions": turn.trail.transitions,
            "checks": turn.checks,
            "reply": turn.reply.model_dump(mode="json", exclude_defaults=True),
            "secrets": sorted(turn.secrets),
            "milliseconds": round((time.perf_counter() - turn.started) * 1000, 2),
        }
        memory = turn.remembered().model_dump_json(exclude_defaults=True)
        columns = self._columns(turn, Kind.TURN, turn.reply.outcome.value, memory)
        self._log.append(self._head, columns, body, turn.subjects, effects)
        if turn.messages:
            outbox.wake()

    def _columns(self, turn: Turn, kind: Kind, outcome: str | None, memory: str) -> dict[str, str | None]:
        request = turn.request
        return {
            "chain": request.chain,
            "kind": kind.value,
            "turn_id": request.turn_id,
            "conversation_id": request.conversation_id,
            "user_id": request.user_id,
            "store_id": request.store_id,
            "skill": turn.frame.skill if turn.frame else None,
            "outcome": outcome,
            # A turn's first record takes the key, so a repeat is stopped before it can write.
            "request_key": None if self._holds_lease else request.key,
            "memory": memory,
        }


def _request(turn: Turn) -> dict[str, Any]:
    return turn.request.model_dump(mode="json", exclude_defaults=True)


def _release(connection: Connection, chain: str) -> None:
    connection.execute(leases.delete().where(leases.c.chain == chain))
