"""Searching the log, one turn's trace, and whether the log is whole."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, field_validator

from storeops.audit.records import TurnRecord
from storeops.audit.search import Filters
from storeops.audit.view import Unreadable
from storeops.core.reply import Outcome
from storeops.core.request import checked_id
from storeops.web.console.diagram import diagram
from storeops.web.console.page import SignedIn, StorePage
from storeops.web.user import READ_AUDIT

_PAGE_LENGTH, _CHANGES_AT_FIRST = 30, 10
_JUST_VERIFIED = timedelta(minutes=1)

router = APIRouter()


class _Search(BaseModel):
    everywhere: bool | None = None
    by: str | None = None
    skill: str | None = None
    subject: str | None = None
    outcome: Outcome | None = None
    first: date | None = None
    last: date | None = Field(None, lt=date.max)
    cursor: str | None = None
    verified: bool | None = Field(None, exclude=True)
    skip: int | None = Field(None, ge=0, le=10**6)

    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_absent(cls, value: str | None) -> str | None:
        return (value or "").strip() or None


@router.get("/audit")
def audit_page(page: SignedIn, search: Annotated[_Search, Query()]) -> Response:
    """The changes that match, and under them every record that does. Paging through one hides the other."""
    audit, filters = page.user.assistant.audit, _filters(page, search)
    # Each worker keeps its own last result, and the one that shows this page may not be the one that was asked.
    last = page.user.site.last_verification
    if search.verified and not (last and datetime.now(UTC) - last[0] < _JUST_VERIFIED):
        page.user.site.verify_log()
    found = None if search.skip else audit.search(limit=_PAGE_LENGTH, cursor=search.cursor, **filters)
    length, changes = _PAGE_LENGTH if search.skip else _CHANGES_AT_FIRST, None
    if not search.cursor and search.outcome in (None, Outcome.DONE):
        with suppress(Unreadable):  # The records are still listed, and verifying names the damage.
            changes = audit.changes(limit=length, skip=search.skip or 0, **filters)
    return page.render(
        "audit",
        search=search,
        found=found,
        made=audit.changes_in([turn.turn_id for turn in found.items if turn.outcome == Outcome.DONE]) if found else {},
        changes=changes,
        next_skip=(search.skip or 0) + length,
        skills=dict(page.user.assistant.feedback.intents(page.language)),
        several_stores=len(page.user.stores_with(READ_AUDIT)) > 1,
        audits_all=page.user.may_everywhere(READ_AUDIT),
        verified=page.user.site.last_verification,
    )


@router.post("/audit/verify")
def verify_log(page: SignedIn) -> Response:
    page.user.member(page.store.id, READ_AUDIT)
    page.user.site.verify_log()
    return page.redirect("audit", verified="1")


@router.get("/audit/{turn_id}")
def trace_page(page: SignedIn, turn_id: str) -> Response:
    turn = page.user.turn(turn_id)
    nodes, edges = diagram(turn.transitions)
    moments = [datetime.fromisoformat(step["at"]) for step in turn.transitions]
    elapsed = [(moment - moments[0]) / timedelta(milliseconds=1) for moment in moments]
    audit, in_full = page.user.assistant.audit, page.user.may_audit(turn)
    approval_id = turn.reply.data.get("approval_id") if turn.reply and in_full else None
    asked_in, decided_in = audit.approval_turns(approval_id) if isinstance(approval_id, str) else (None, None)
    return page.render(
        "trace",
        change=audit.changes_in([turn_id]).get(turn_id),
        asked_in=asked_in,
        decided_in=decided_in,
        unused=_unused(turn),
        skills=dict(page.user.assistant.feedback.intents(page.language)),
        turn=turn,
        nodes=nodes,
        edges=edges,
        steps=zip(turn.transitions, elapsed, strict=True),
        in_full=in_full,
    )


def _filters(page: StorePage, search: _Search) -> Filters:
    zone, user = page.store.zone, page.user
    stores = user.audited(None if search.everywhere else page.store.id)
    # The words themselves are tried too: they may be the id of something that the catalogue no longer has.
    subjects = search.subject and [search.subject, *user.assistant.audit.subjects_named(search.subject, page.store.id)]
    return Filters(
        store_ids=stores,
        user_id=search.by and _user_id(page, search.by),
        skill=search.skill,
        subject=subjects or None,
        outcome=search.outcome,
        since=datetime.combine(search.first, time(), zone) if search.first else None,
        until=datetime.combine(search.last + timedelta(days=1), time(), zone) if search.last else None,
    )


def _user_id(page: StorePage, words: str) -> str:
    """An id, or part of the name of just one of this store's staff."""
    staff = page.user.assistant.members(store_id=page.store.id)
    named = {member.user_id for member in staff if words.casefold() in member.name.casefold()}
    return (
        named.pop() if len(named) == 1 and not page.user.assistant.members(user_id=checked_id("by", words)) else words
    )


def _unused(turn: TurnRecord) -> list[str]:
    words = list(turn.reply.unused) if turn.reply else []
    if turn.reading:
        words += [*turn.reading.declined, *(each.text for frame in turn.reading.frames for each in frame.unused)]
    return list(dict.fromkeys(words))
