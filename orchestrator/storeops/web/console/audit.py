"""Searching the log, one turn's trace, and whether the log is whole."""

from datetime import date, datetime, time, timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, field_validator

from storeops.core.reply import Outcome
from storeops.web.console.diagram import diagram
from storeops.web.console.page import SignedIn
from storeops.web.user import READ_AUDIT

_PAGE_LENGTH = 30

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

    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_absent(cls, value: str | None) -> str | None:
        return (value or "").strip() or None


@router.get("/audit")
def audit_page(page: SignedIn, search: Annotated[_Search, Query()]) -> Response:
    zone = page.store.zone
    found = page.user.search(
        None if search.everywhere else page.store.id,
        _PAGE_LENGTH,
        search.cursor,
        user_id=search.by,
        skill=search.skill,
        subject=search.subject,
        outcome=search.outcome,
        since=datetime.combine(search.first, time(), zone) if search.first else None,
        until=datetime.combine(search.last + timedelta(days=1), time(), zone) if search.last else None,
    )
    return page.render(
        "audit",
        search=search,
        found=found,
        skills=page.user.assistant.feedback.intents(page.language),
        several_stores=len(page.user.stores_with(READ_AUDIT)) > 1,
        audits_all=page.user.may_everywhere(READ_AUDIT),
        verified=page.user.site.last_verification,
    )


@router.post("/audit/verify")
def verify_log(page: SignedIn) -> Response:
    page.user.member(page.store.id, READ_AUDIT)
    page.user.site.verify_log()
    return page.redirect("audit")


@router.get("/audit/{turn_id}")
def trace_page(page: SignedIn, turn_id: str) -> Response:
    turn = page.user.turn(turn_id)
    nodes, edges = diagram(turn.transitions)
    moments = [datetime.fromisoformat(step["at"]) for step in turn.transitions]
    elapsed = [(moment - moments[0]) / timedelta(milliseconds=1) for moment in moments]
    return page.render(
        "trace",
        turn=turn,
        nodes=nodes,
        edges=edges,
        steps=zip(turn.transitions, elapsed, strict=True),
        in_full=page.user.may_audit(turn),
    )
