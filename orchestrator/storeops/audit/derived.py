"""Checking the tables beside the log. None is signed, but the records say what each must hold."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from pydantic_core import from_json
from sqlalchemy import Row, and_, exists, func, select

from storeops.audit.history import PastChange
from storeops.audit.log import Kind, body_of
from storeops.audit.paging import stream
from storeops.audit.records import ChangeOrigin
from storeops.audit.view import approved_in, origin_of
from storeops.core.reply import Outcome
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.storage.tables import history, log, log_subjects, prompts

# A quotation mark within a user's text is escaped, so only a model call matches.
_PROMPT = re.compile(r'"system":"([0-9a-f]{64})","user":')


class Fault(NamedTuple):
    text: str
    turn_id: str | None = None


def subjects_of(record: Row[Any]) -> list[str]:
    with suppress(ValueError, TypeError):  # Only a forged record fails.
        return list(from_json(record.subjects))
    return []


class Derived:
    """Tell it of every record, and then ask for its faults."""

    def __init__(self, database: Database) -> None:
        self._database = database
        with database.connect() as connection:
            self._last_id: int = connection.scalar(select(func.max(log.c.id))) or 0
        self._subjects_sum = 0
        self._prompts: set[str] = set()
        self.undigested_changes = 0
        """Those whose record, as 0.1.0 wrote it, does not vouch for their before → after."""

    def expect(self, record: Row[Any]) -> None:
        self._prompts.update(_PROMPT.findall(str(record.body)))
        self._subjects_sum += sum(self._weight(record, subject) for subject in subjects_of(record))

    def faults(self) -> Iterator[Fault]:
        yield from self._subject_faults()
        yield from self._history_faults()
        yield from self._prompt_faults()

    def _weight(self, record: Row[Any], subject: str) -> int:
        """Two sums agree if the same entries went into both. Those added meanwhile go into neither."""
        return hash(f"{record.turn_id} {subject}") if record.id <= self._last_id else 0

    def _subject_faults(self) -> Iterator[Fault]:
        entry, found = log_subjects.c, 0
        # Not joined on `at` too, by which a database might choose to look the record up.
        entries = select(log_subjects, log.c.id, log.c.at.label("logged_at"), log.c.subjects).outerjoin(
            log, and_(log.c.turn_id == entry.turn_id, log.c.subjects != "[]")
        )
        for row in stream(self._database, entries, (entry.subject, entry.at, entry.turn_id)):
            if row.at == row.logged_at and row.subject in subjects_of(row):
                found += self._weight(row, row.subject)
            else:
                text = f"The index lists turn {row.turn_id} under {row.subject}, but no record does."
                yield Fault(text, str(row.turn_id))
        if found != self._subjects_sum:
            yield from self._unlisted()

    def _unlisted(self) -> Iterator[Fault]:
        records = select(log.c.id, log.c.turn_id, log.c.at, log.c.subjects)
        for record in stream(self._database, records, [log.c.id]):
            for subject in subjects_of(record):
                entry = select(log_subjects).filter_by(subject=subject, at=record.at, turn_id=record.turn_id)
                with self._database.connect() as connection:
                    is_listed = connection.execute(entry).first() is not None
                if not is_listed:
                    yield Fault(f"Turn {record.turn_id} was removed from the index of {subject}.", record.turn_id)

    def _history_faults(self) -> Iterator[Fault]:
        listed = (
            column.label(f"listed_{column.name}")
            for column in history.c["store_id", "at", "body", "user_id", "job", "effect"]
        )
        entries = select(history.c.turn_id, *listed, *log.c["user_id", "store_id", "outcome", "body", "memory"])
        entries = entries.outerjoin(log, and_(log.c.turn_id == history.c.turn_id, log.c.kind != Kind.JOURNAL.value))
        for row in stream(self._database, entries, [history.c.turn_id]):
            if not _agrees_with_its_record(row):
                yield Fault(f"The change history differs from the log on turn {row.turn_id}.", str(row.turn_id))
            elif "history_digest" not in body_of(row):
                self.undigested_changes += 1
        unlisted = ~exists().where(history.c.turn_id == log.c.turn_id)
        changes = select(log.c.at, log.c.id, log.c.turn_id, unlisted.label("is_unlisted"))
        for row in stream(self._database, changes.where(log.c.outcome == Outcome.DONE.value), (log.c.at, log.c.id)):
            if row.is_unlisted:
                yield Fault(f"Turn {row.turn_id} was removed from the change history.", row.turn_id)

    def _prompt_faults(self) -> Iterator[Fault]:
        missing = set(self._prompts)
        for prompt in stream(self._database, select(prompts), [prompts.c.digest]):
            missing.discard(prompt.digest)
            if hashlib.sha256(str(prompt.text).encode()).hexdigest() != prompt.digest:
                yield Fault(f"The stored prompt {prompt.digest} was edited.")
        for digest in sorted(missing):
            yield Fault(f"The stored prompt {digest} was removed.")


def _agrees_with_its_record(row: Row[Any]) -> bool:
    """On who asked, in what words, who approved, where, when, and what was changed."""
    if row.outcome != Outcome.DONE:
        return False
    try:
        body, listed = body_of(row), PastChange.model_validate_json(row.listed_body)
        logged = ChangeOrigin.model_validate(origin_of(row, body))
    except ValueError:
        return False
    store_id = (approved_in(body) or {}).get("store_id", row.store_id)
    now = datetime.fromisoformat(body["request"]["now"])
    return (
        all(getattr(listed, field) == value for field, value in logged)
        and body.get("history_digest") in (None, listed.digest(row.listed_effect))
        and (listed.turn_id, row.listed_store_id, row.listed_at) == (row.turn_id, store_id, stamp(listed.at))
        and (row.listed_user_id, row.listed_job) == (listed.user_id, listed.job)
        and listed.at == now.replace(tzinfo=now.tzinfo or listed.at.tzinfo)
    )
