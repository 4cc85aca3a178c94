"""Tools over the engine's own data. Any pack's skill may list them."""

from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING, Any, Protocol

from storeops.audit import history
from storeops.changes.approvals import Approval, Approvals, Status
from storeops.sdk.documents import Passage
from storeops.sdk.tool import Call, Step, read_tool, write_tool
from storeops.storage.database import Database

if TYPE_CHECKING:
    from storeops.knowledge.base import KnowledgeBase


class EngineData(Protocol):
    """The backend of these tools."""

    database: Database
    approvals: Approvals

    @property
    def knowledge(self) -> "KnowledgeBase": ...


@read_tool("knowledge.read")
def knowledge_search(call: Call[EngineData], question: str) -> list[Passage]:
    return call.backend.knowledge.search(question, store_id=call.store_id, today=call.today)


@read_tool("history.read")
def history_search(
    call: Call[EngineData], subjects: list[str], start: date | None, end: date | None, limit: int
) -> history.History:
    """The changes made in this store, newest first, to any of `subjects` or to anything, on inclusive days."""

    def midnight(day: date) -> datetime:
        return datetime.combine(day, time(), call.now.tzinfo)

    since, before = midnight(start) if start else None, midnight(end + timedelta(days=1)) if end else None
    return history.search(call.backend.database, call.store_id, subjects, since, before, limit)


@read_tool("approval.list")
def approval_waiting(call: Call[EngineData]) -> list[Approval]:
    return call.backend.approvals.waiting(call.store_id, call.now)


@read_tool("approval.decide")
def approval_find(call: Call[EngineData], approval_id: str) -> Approval | None:
    return call.backend.approvals.get(approval_id)


def _was_moved(call: Call[EngineData]) -> bool:
    return call.backend.approvals.was_moved_under(call.arguments["approval_id"], call.key)


def _move_back(_: bool, approval_id: str, old: Status, new: Status) -> Step[Any]:
    return approval_move(approval_id, new, old)


@write_tool("approval.decide", verify=_was_moved, undo=_move_back)
def approval_move(call: Call[EngineData], approval_id: str, old: Status, new: Status) -> bool:
    call.backend.approvals.move(approval_id, old, new, call.member.user_id, call.key)
    return True


ENGINE_TOOLS = (knowledge_search, history_search, approval_waiting, approval_find, approval_move)
