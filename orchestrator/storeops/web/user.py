"""What one user may see and do. The API and the console both go through here."""

import time
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, Unpack

from fastapi import HTTPException
from fastapi.concurrency import run_in_threadpool

from storeops.audit.records import AuditPage, TurnRecord
from storeops.audit.search import Filters
from storeops.changes.tickets import PERMISSION, Ticket
from storeops.core.directory import Member
from storeops.core.frozen import Frozen
from storeops.core.reply import Reply
from storeops.core.request import checked_id
from storeops.web.site import Site

DECIDE_APPROVALS = "approval.decide"
HANDLE_TICKETS = PERMISSION
IMPORT_DATA = "data.import"
LIST_APPROVALS = "approval.list"
READ_AUDIT = "audit.read"
REVIEW_QUALITY = "quality.review"
WRITE_DOCUMENTS = "knowledge.write"

Decision = Literal["approve", "reject"]
Language = Literal["en", "zh"]
_IN_CHINESE = {"approve": "批准", "reject": "驳回"}


class WaitingApproval(Frozen):
    """A change that waits for a second person. `shown` is what approving would do now, in each language."""

    id: str
    turn_id: str
    skill: str
    user_id: str
    name: str
    words: str
    shown: dict[str, str]
    asked_at: datetime
    expires_at: datetime
    may_decide: bool
    store_id: str
    """Where it was asked for, which may be another store than the one that lists it."""


class User:
    """Lives for one request, so a right that is taken away ends at once."""

    def __init__(self, site: Site, user_id: str) -> None:
        site.count_request_of(checked_id("user_id", user_id))
        self.site, self.assistant, self.user_id = site, site.assistant, user_id

    @cached_property
    def members(self) -> list[Member]:
        return self.assistant.members(user_id=self.user_id)

    def member(self, store_id: str, permission: str | None = None) -> Member:
        for member in self.members:
            if member.store.id == store_id and permission in (None, *member.permissions):
                return member
        lack = f"has no {permission} in" if permission else "is not on the staff of"
        raise HTTPException(403, f"{self.user_id} {lack} that store.")

    def stores_with(self, permission: str) -> list[str]:
        return [member.store.id for member in self.members if permission in member.permissions]

    def may_everywhere(self, permission: str) -> bool:
        held = set(self.stores_with(permission))
        return bool(held) and all(store.id in held for store in self.assistant.directory.stores())

    async def say(
        self,
        text: str,
        store_id: str,
        conversation_id: str | None = None,
        request_id: str | None = None,
        confirmation_id: str | None = None,
        last_shown: str | None = None,
        **without_words: Any,
    ) -> Reply:
        started = time.perf_counter()
        reply = await self.assistant.ahandle(
            text,
            user_id=self.user_id,
            store_id=store_id,
            conversation_id=conversation_id,
            request_id=request_id,
            confirmation_id=confirmation_id,
            last_shown=last_shown,
            **without_words,
        )
        self.site.metrics.count_turn(reply, time.perf_counter() - started)
        return reply

    def approvals(self, store_id: str) -> list[WaitingApproval]:
        self.member(store_id, LIST_APPROVALS)
        return [
            WaitingApproval(
                **approval.model_dump(include={"id", "turn_id", "expires_at", "store_id"}),
                **approval.origin.model_dump(include=set(WaitingApproval.model_fields)),
                may_decide=may_decide,
            )
            for approval, may_decide in self.assistant.approvals_for(self.user_id, store_id)
        ]

    def count_waiting(self, store_id: str) -> int:
        """The approvals that this user may decide, and the tickets that they may close."""
        held, assistant = self.member(store_id).permissions, self.assistant
        listed = assistant.approvals_for(self.user_id, store_id, as_of_now=False) if DECIDE_APPROVALS in held else []
        tickets = assistant.tickets.open_in(store_id) if HANDLE_TICKETS in held else []
        return sum(may_decide for _, may_decide in listed) + len(tickets)

    async def propose_decision(self, store_id: str, approval_id: str, decision: Decision, language: Language) -> Reply:
        """Only a listed id is put into words, so that no other request can ride on it."""
        if approval_id not in {each.id for each in await run_in_threadpool(self.approvals, store_id)}:
            raise HTTPException(404, "No such approval is waiting for you. It may have been decided, or expired.")
        return await self.say(f"{_IN_CHINESE[decision] if language == 'zh' else decision} {approval_id}", store_id)

    def tickets(self, store_id: str) -> list[Ticket]:
        self.member(store_id, HANDLE_TICKETS)
        return self.assistant.tickets.open_in(store_id)

    def close_ticket(self, store_id: str, ticket_id: str) -> None:
        self.member(store_id, HANDLE_TICKETS)
        self.assistant.tickets.close(checked_id("ticket_id", ticket_id), user_id=self.user_id, store_id=store_id)

    def search(self, store_id: str | None, limit: int, cursor: str | None, **filters: Unpack[Filters]) -> AuditPage:
        """In one store, or with None in all that the user may read."""
        filters["store_ids"] = self.audited(store_id)
        return self.assistant.audit.search(limit=limit, cursor=cursor, **filters)

    def audited(self, store_id: str | None) -> list[str] | None:
        """The `store_ids` filter that keeps a search to what the user may read."""
        stores = [id_ for id_ in self.stores_with(READ_AUDIT) if store_id in (None, id_)]
        if not stores:
            raise HTTPException(403, f"{self.user_id} has no {READ_AUDIT} in that store.")
        return None if store_id is None and self.may_everywhere(READ_AUDIT) else stores

    def may_audit(self, record: TurnRecord) -> bool:
        """A turn taken in one store may have read others. An import, or a new token, belongs to no store."""
        named = (call.arguments.get("store_ids", ()) for call in record.tool_calls)
        stores = {record.store_id}.union(*named)
        return stores <= set(self.stores_with(READ_AUDIT)) or self.may_everywhere(READ_AUDIT)

    def turn(self, turn_id: str) -> TurnRecord:
        record = self._find(turn_id)
        if self.may_audit(record):
            return record
        if record.user_id == self.user_id:
            return _without_data(record)
        raise HTTPException(403, f"This turn needs {READ_AUDIT} in every store that it read.")

    def mark(self, turn_id: str, *, good: bool, comment: str = "") -> str:
        """Returns the id of the turn's conversation."""
        record = self._find(turn_id)
        if record.user_id != self.user_id:
            self.member(record.store_id, REVIEW_QUALITY)
        self.assistant.feedback.mark(turn_id, user_id=self.user_id, good=good, comment=comment)
        return record.conversation_id

    def review(self, turn_id: str, intent: str, example: str | None = None) -> None:
        self.member(self._find(turn_id).store_id, REVIEW_QUALITY)
        self.assistant.feedback.review(turn_id, intent=intent, user_id=self.user_id, example=example)

    def take_back(self, turn_id: str) -> None:
        """A review outlives its turn's record, so it is found among the reviews."""
        review = next((each for each in self.assistant.feedback.reviews() if each.turn_id == turn_id), None)
        if review:  # A second tap finds none.
            self.member(review.store_id, REVIEW_QUALITY)
            self.assistant.feedback.take_back(turn_id, user_id=self.user_id)

    def dismiss(self, turn_id: str) -> None:
        self.member(self._find(turn_id).store_id, REVIEW_QUALITY)
        self.assistant.feedback.dismiss(turn_id, user_id=self.user_id)

    def _find(self, turn_id: str) -> TurnRecord:
        """Another store's turn and one that never was look the same."""
        if record := self.assistant.audit.show(turn_id):
            is_own = record.user_id == self.user_id and any(m.store.id == record.store_id for m in self.members)
            overseen = self.stores_with(READ_AUDIT) + self.stores_with(REVIEW_QUALITY)
            if is_own or record.store_id in overseen or self.may_everywhere(READ_AUDIT):
                return record
        raise HTTPException(404, "No turn that you may see has this id.")


def _without_data(record: TurnRecord) -> TurnRecord:
    """Tools read more than their user is told, such as a cost, or what lies behind a denial."""
    calls = [call.model_copy(update={"arguments": {}, "result": None}) for call in record.tool_calls]
    return record.model_copy(update={"tool_calls": calls, "model_calls": [], "reading": None, "subjects": []})
