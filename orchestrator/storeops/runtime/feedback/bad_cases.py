"""The turns that a person should look at: marked bad, failed, not understood, or read with doubt."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Row, Table, case, exists, select, true

from storeops.audit.log import Kind, Log, body_of
from storeops.audit.view import Unreadable, View, readable
from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.core.reply import Outcome
from storeops.core.request import checked_id
from storeops.dialogue.reading import Move
from storeops.runtime.feedback.tables import marks
from storeops.storage.tables import examples, log

MAX_LIMIT = 1000
RECENT_TURNS = 2000
"""How far back doubt is looked for. It is inside a record's body, which no index reaches."""

_NOT_UNDERSTOOD = (Move.UNCLEAR, Move.OUT_OF_SCOPE)


class Verdict(StrEnum):
    GOOD = "good"
    BAD = "bad"
    DISMISSED = "dismissed"


class Why(StrEnum):
    MARKED = "marked"
    FAILED = "failed"
    UNSURE = "unsure"
    NOT_UNDERSTOOD = "not understood"


class BadCase(Frozen):
    turn_id: str
    at: datetime
    store_id: str
    user_id: str
    text: str
    skill: str | None
    outcome: str
    confidence: float | None
    why: Why
    comment: str = ""


def in_stores(store_ids: Sequence[str] | None, table: Table = log) -> ColumnElement[bool]:
    if store_ids is None:
        return true()
    if isinstance(store_ids, str):
        raise InvalidInput("store_ids must be a list of ids.")
    return table.c.store_id.in_([checked_id("store_id", id_) for id_ in store_ids])


def checked_limit(limit: int) -> int:
    if not 1 <= limit <= MAX_LIMIT:
        raise InvalidInput(f"limit must be from 1 to {MAX_LIMIT}.")
    return limit


def find_bad_cases(logged: Log, view: View, sure: float, store_ids: Sequence[str] | None, limit: int) -> list[BadCase]:
    checked_limit(limit)
    is_reviewed = exists().where(examples.c.turn_id == log.c.turn_id)
    unreviewed = select(log).where(log.c.kind == Kind.TURN.value, ~is_reviewed).order_by(log.c.at.desc())
    marked = unreviewed.add_columns(marks.c.note_id).where(
        marks.c.turn_id == log.c.turn_id,
        marks.c.verdict == Verdict.BAD.value,
        # Marks are few. The CASE keeps the planner from walking all of a store's turns to find them.
        case((in_stores(store_ids), True), else_=False),
    )
    unmarked = unreviewed.where(in_stores(store_ids), ~exists().where(marks.c.turn_id == log.c.turn_id))
    indexed = {Outcome.FAILED: Why.FAILED, Outcome.OUT_OF_SCOPE: Why.NOT_UNDERSTOOD}
    with logged.database.connect() as connection:
        first = [(row, Why.MARKED) for row in connection.execute(marked.limit(limit))]
        rest = [
            (row, why)
            for outcome, why in indexed.items()
            for row in connection.execute(unmarked.where(log.c.outcome == outcome.value).limit(limit))
        ]
        others = unmarked.where(log.c.outcome.not_in([outcome.value for outcome in indexed]))
        recent = connection.execute(others.limit(RECENT_TURNS)).all()
    rest += islice(((row, why) for row in recent if (why := _doubt(row, sure))), limit)
    rest.sort(key=lambda found: found[0].at, reverse=True)
    return [
        BadCase(
            **summary.model_dump(exclude={"now", "conversation_id", "unreadable"}),
            why=why,
            comment=_comment(logged, row.note_id) if why is Why.MARKED else "",
        )
        for row, why in (first + rest)[:limit]
        if not (summary := view.summary(row)).unreadable
    ]


def _doubt(record: Row[Any], sure: float) -> Why | None:
    with suppress(Unreadable), readable(record):
        return _doubt_in(body_of(record), sure)
    return None


def _doubt_in(body: dict[str, Any], sure: float) -> Why | None:
    reading = next((event["value"] for event in body["events"] if event["event"] == "reading"), None)
    if reading is None:
        return None
    # What no skill claimed may still have been answered from the documents.
    if reading["move"] in _NOT_UNDERSTOOD and not body["reply"].get("citations"):
        return Why.NOT_UNDERSTOOD
    # A later turn inherits its request's confidence, and would list one doubt again and again.
    is_shaky = not reading.get("continues") and body["reply"].get("confidence", 1) < sure
    return Why.UNSURE if is_shaky or reading["move"] == Move.CLOSE_CALL else None


def _comment(logged: Log, note_id: str) -> str:
    for note in logged.records_of(note_id):
        with suppress(Unreadable), readable(note):
            return str(body_of(note).get("comment", ""))
    return ""
