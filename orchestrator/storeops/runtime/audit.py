"""`assistant.audit`: reading the log, and proving that it is whole. The caller decides who may."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Unpack

from storeops.audit import history, search, upkeep
from storeops.audit.changes import ChangePage, Changes, MadeChange
from storeops.audit.checkpoint import Checkpoint, take
from storeops.audit.export import FORMATS
from storeops.audit.log import Kind
from storeops.audit.records import AuditPage, TurnRecord
from storeops.audit.search import Filters
from storeops.audit.verify import Verification, verify
from storeops.audit.view import View
from storeops.core.errors import InvalidInput
from storeops.core.request import UNSTORABLE, checked_id, key_of
from storeops.runtime.replay import Replay, replay
from storeops.runtime.services import Services
from storeops.runtime.turn import NewTurn
from storeops.understanding.finding import nobody_in


class Audit:
    def __init__(self, services: Services, new_turn: NewTurn, clock: Callable[[], datetime]) -> None:
        self._services, self._new_turn, self._clock = services, new_turn, clock
        self._log, self._registry, self._old_keys = services.log, services.registry, services.settings.audit_old_keys
        self._view = View(self._log, self._registry)

    def search(self, *, limit: int = 50, cursor: str | None = None, **filters: Unpack[Filters]) -> AuditPage:
        """Turns and notes, newest first, by user_id, store_ids, skill, subject, outcome, since and until."""
        records, cursor = search.newest(self._log.database, filters, limit, cursor)
        return AuditPage(items=[self._view.summary(record) for record in records], cursor=cursor)

    def changes(self, *, limit: int = 50, skip: int = 0, **filters: Unpack[Filters]) -> ChangePage:
        """One entry for each change that was made, newest first, by the filters of `search`.

        The user and the skill are those of the request, even where another person's yes made the change.
        """
        return Changes(self._log, self._view).search(filters, limit, skip)

    def changes_in(self, turn_ids: Sequence[str]) -> dict[str, MadeChange]:
        """The change that each of these turns made, if it made one."""
        made = history.made_in(self._log.database, [checked_id("turn_id", each) for each in turn_ids])
        return {change.turn_id: change for change in Changes(self._log, self._view).shown(list(made.values()))}

    def approval_turns(self, approval_id: str) -> tuple[str | None, str | None]:
        """The turn that sent a request for approval, and the one that approved, rejected or withdrew it."""
        return self._services.approvals.turns_of(checked_id("approval_id", approval_id))

    def subjects_named(self, words: str, store_id: str | None = None) -> list[str]:
        """For the `subject` filter: the id of each thing that a name, part of one, a barcode or an id may stand for."""
        longest = self._services.settings.dialogue.max_text_length
        if not words.strip() or len(words) > longest or UNSTORABLE.search(words):
            raise InvalidInput(f"A name must be text of 1 to {longest} characters.")
        return self._services.subjects_named(nobody_in(self._services.directory, store_id), self._clock(), words)

    def show(self, turn_id: str) -> TurnRecord | None:
        """None if there is no such turn, or it was pruned."""
        records = self._log.records_of(checked_id("turn_id", turn_id))
        return self._view.whole(*records) if records and records[-1].kind in tuple(Kind) else None

    def conversation(
        self, conversation_id: str, *, user_id: str, store_id: str, limit: int = 50, skip: int = 0
    ) -> list[TurnRecord]:
        """Its last turns but `skip`, oldest first. A damaged record is left out."""
        chain = key_of(user_id, store_id, checked_id("conversation_id", conversation_id))
        turns = []
        for turn_id in reversed(self._log.turn_ids(chain, limit, skip)):
            records = self._log.records_of(turn_id)
            if records and not self._view.summary(records[-1]).unreadable:
                turns.append(self._view.whole(*records))
        return turns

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
