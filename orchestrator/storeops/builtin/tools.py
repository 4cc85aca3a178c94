"""Tools over the engine's own data. Any pack's skill may list them."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING, Any, Protocol

from storeops.audit import history
from storeops.changes import effects
from storeops.changes.approvals import Approval, Approvals, Status
from storeops.core.directory import Member
from storeops.core.settings import Settings
from storeops.sdk.documents import Passage
from storeops.sdk.tool import Call, Step, Tool, read_tool, write_tool
from storeops.storage.database import Database

if TYPE_CHECKING:
    from storeops.knowledge.base import KnowledgeBase


class EngineData(Protocol):
    """The backend of these tools."""

    database: Database
    approvals: Approvals
    settings: Settings

    @property
    def knowledge(self) -> "KnowledgeBase": ...

    def members(self, **where: str | None) -> list[Member]: ...

    def subjects_named(self, member: Member, now: datetime, words: str) -> list[str]: ...


@read_tool("knowledge.read")
def knowledge_search(call: Call[EngineData], question: str, after: str = "") -> list[Passage]:
    return call.backend.knowledge.search(question, store_id=call.store_id, today=call.today, after=after)


@read_tool("knowledge.read")
def knowledge_nearest(call: Call[EngineData], question: str, after: str = "") -> list[str]:
    return call.backend.knowledge.nearest(question, store_id=call.store_id, today=call.today, after=after)


@read_tool("history.read")
def history_search(
    call: Call[EngineData],
    subjects: list[str],
    start: date | None,
    end: date | None,
    limit: int,
    user_id: str | None = None,
    skills: Sequence[str] = (),
    skip: int = 0,
) -> history.History:
    """The changes made to this store, newest first, to any of `subjects` or to anything, on inclusive days.

    `user_id` is who asked. An undo or a correction counts under the skill of the change that it revises.
    """

    def midnight(day: date) -> datetime:
        return datetime.combine(day, time(), call.now.tzinfo)

    since, before = midnight(start) if start else None, midnight(end + timedelta(days=1)) if end else None
    return history.search(
        call.backend.database, call.store_id, subjects, since, before, limit, user_id, skills, skip, from_elsewhere=True
    )


@read_tool("change.undo")
def history_get(call: Call[EngineData], turn_id: str) -> history.PastChange | None:
    return history.get(call.backend.database, call.store_id, turn_id)


@read_tool("change.undo")
def history_get_effect(call: Call[EngineData], turn_id: str) -> effects.Effect:
    return effects.effect_of(call.backend.database, call.store_id, turn_id)


def _was_claimed(call: Call[EngineData]) -> bool | None:
    return effects.was_claimed_under(call.backend.database, call.arguments["turn_id"], call.key) or None


def _claim_back(_: bool, turn_id: str, old: str | None, new: str | None) -> Step[Any]:
    return history_claim(turn_id, new, old)


@write_tool("change.undo", verify=_was_claimed, undo=_claim_back)
def history_claim(call: Call[EngineData], turn_id: str, old: str | None, new: str | None) -> bool:
    effects.move_claim(call.backend.database, turn_id, old, new, call.key)
    return True


@read_tool("approval.list")
def subjects_named(call: Call[EngineData], words: str) -> list[str]:
    return call.backend.subjects_named(call.member, call.now, words)


@read_tool("approval.list")
def approval_waiting(call: Call[EngineData]) -> list[Approval]:
    """In any of the user's stores."""
    return call.backend.approvals.waiting_for(call.member.user_id, _stores_of(call), call.now)


@read_tool("approval.list")
def approval_list_own(call: Call[EngineData]) -> list[Approval]:
    """The user's recent requests, whatever became of them, newest first."""
    stores = _stores_of(call)
    return [a for a in call.backend.approvals.asked_by(call.member.user_id, call.now)[::-1] if a.store_id in stores]


@read_tool("approval.list")
def approval_find_own(call: Call[EngineData], approval_id: str) -> Approval | None:
    found = call.backend.approvals.get(approval_id)
    return found if found and found.origin.user_id == call.member.user_id else None


@read_tool("approval.decide")
def approval_find(call: Call[EngineData], approval_id: str) -> Approval | None:
    return call.backend.approvals.get(approval_id)


def _stores_of(call: Call[EngineData]) -> list[str]:
    members = call.backend.members(user_id=call.member.user_id)
    return [member.store.id for member in members if {"approval.list", "approval.decide"} & set(member.permissions)]


def _move_tool(name: str, permission: str) -> Tool[[str, Status, Status], bool]:
    """Deciding and withdrawing are one kind of write. The tools differ in who may make it."""

    def move(call: Call[EngineData], approval_id: str, old: Status, new: Status) -> bool:
        call.backend.approvals.move(approval_id, old, new, call.member.user_id, call.key)
        return True

    def was_moved(call: Call[EngineData]) -> bool | None:
        return call.backend.approvals.was_moved_under(call.arguments["approval_id"], call.key) or None

    def move_back(_: bool, approval_id: str, old: Status, new: Status) -> Step[Any]:
        return tool(approval_id, new, old)

    move.__name__ = name
    tool = write_tool(permission, verify=was_moved, undo=move_back)(move)
    return tool


approval_move = _move_tool("approval_move", "approval.decide")
approval_take_back = _move_tool("approval_take_back", "approval.list")

ENGINE_TOOLS = (knowledge_search, knowledge_nearest, history_search, approval_waiting, approval_find, approval_move)
