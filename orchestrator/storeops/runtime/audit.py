"""`assistant.audit`: reading the log, and proving that it is whole. The caller decides who may."""

from collections.abc import Iterator
from datetime import datetime
from typing import Unpack

from pydantic import SecretStr

from storeops.audit import search, upkeep
from storeops.audit.checkpoint import Checkpoint, take
from storeops.audit.export import FORMATS
from storeops.audit.log import Kind, Log
from storeops.audit.records import AuditPage, TurnRecord
from storeops.audit.search import Filters
from storeops.audit.verify import Verification, verify
from storeops.audit.view import View
from storeops.core.errors import InvalidInput
from storeops.core.request import checked_id
from storeops.runtime.replay import Replay, replay
from storeops.runtime.turn import NewTurn
from storeops.sdk.registry import Registry


class Audit:
    def __init__(self, log: Log, registry: Registry, old_keys: SecretStr | None, new_turn: NewTurn) -> None:
        self._log, self._registry, self._old_keys, self._new_turn = log, registry, old_keys, new_turn
        self._view = View(log, registry)

    def search(self, *, limit: int = 50, cursor: str | None = None, **filters: Unpack[Filters]) -> AuditPage:
        """Turns and notes, newest first, by user_id, store_ids, skill, subject, outcome, since and until."""
        records, cursor = search.newest(self._log.database, filters, limit, cursor)
        return AuditPage(items=[self._view.summary(record) for record in records], cursor=cursor)

    def show(self, turn_id: str) -> TurnRecord | None:
        """None if there is no such turn, or it was pruned."""
        records = self._log.records_of(checked_id("turn_id", turn_id))
        return self._view.whole(*records) if records and records[-1].kind in tuple(Kind) else None

    def export(self, format: str = "jsonl", filters: Filters | None = None) -> Iterator[str]:
        """Whole records, oldest first, as lines without their line ends: `jsonl` or `elasticsearch`."""
        if format not in FORMATS:
            raise InvalidInput(f"format must be one of {', '.join(FORMATS)}.")
        records = search.oldest_first(self._log.database, filters or {})
        return (line for record in self._view.each_whole(records) for line in FORMATS[format](record))

    def replay(self, turn_id: str) -> Replay:
        """Run a turn again from its record, calling and writing nothing, and say what differs."""
        return replay(self._log, self._registry, self._new_turn, checked_id("turn_id", turn_id))

    def checkpoint(self) -> Checkpoint:
        """Keep it where the database's administrators cannot."""
        return take(self._log)

    def verify(self, checkpoint: Checkpoint | None = None) -> Verification:
        return verify(self._log, self._old_keys, checkpoint)

    def prune(self, before: datetime) -> int:
        """Delete the records logged before a moment, and count them. Raises if the log does not verify."""
        return upkeep.prune(self._log, self._old_keys, search.stamp_of("before", before))

    def seal(self) -> int:
        """Vouch with the key for what was logged without one, and return the number of chains sealed."""
        return upkeep.seal(self._log, self._old_keys)
