"""Finding the change that a user wants undone, and proposing its inverse."""

from datetime import datetime, timedelta
from typing import Annotated

from storeops.audit import history
from storeops.audit.history import WITHDRAWAL, Origin, PastChange
from storeops.builtin.access import ReadAccess
from storeops.builtin.choosing import those_about
from storeops.builtin.revision import FOR_OTHERS, UNDO, Revision, as_undo, inverses_of, link_to, obstacle_to_revising
from storeops.builtin.tools import (
    EngineData,
    history_claim,
    history_get,
    history_get_effect,
)
from storeops.builtin.withdrawing import Withdrawal
from storeops.changes.approvals import Approval
from storeops.core.frozen import Frozen
from storeops.sdk.reader import Reader
from storeops.sdk.say import Answer, Denial, Refusal, Say
from storeops.sdk.skill import Change, skill
from storeops.sdk.slot_types import Named, Words
from storeops.sdk.tool import Call, read_tool


class Found(Frozen):
    """A change that was made, a request that was not, or neither."""

    past: PastChange | None = None
    request: Approval | None = None


def _origin(item: PastChange | Approval) -> Origin:
    return item.origin if isinstance(item, Approval) else item


def _found(item: PastChange | Approval | None) -> Found:
    return Found(request=item) if isinstance(item, Approval) else Found(past=item)


@read_tool("change.undo")
def history_find_latest(call: Call[EngineData], user_id: str | None, about: str | None, since: datetime) -> Found:
    """Of this store's changes and waiting requests, the last that was asked for, by that person or by anyone."""
    data = call.backend
    waiting = data.approvals.waiting_from(call.store_id, call.now)
    items: list[PastChange | Approval] = [each for each in waiting[::-1] if user_id in (None, each.origin.user_id)]
    items += history.search(data.database, call.store_id, (), since, None, None, user_id).items
    items.sort(key=lambda item: _origin(item).asked_at, reverse=True)
    if about:
        items = those_about(items, _origin, about, data.subjects_named(call.member, call.now, about))
        # A name means a change to that thing, and never the undoing of one.
        items = [item for item in items if not (isinstance(item, PastChange) and _is_undo(item))] or items
        items.sort(key=lambda item: isinstance(item, PastChange) and item.revised_by is not None)
    return _found(next(iter(items), None))


@read_tool("change.undo")
def history_find_settled(call: Call[EngineData], turn_id: str) -> Found:
    """What became of the change that this user said yes to in that turn."""
    data, user_id = call.backend, call.member.user_id
    if past := history.get(data.database, call.store_id, turn_id):
        return Found(past=past)
    request = data.approvals.asked_in(user_id, turn_id, call.now)
    if request and request.status == "approved":
        made = history.search(data.database, call.store_id, (), request.origin.asked_at, None, None, user_id).items
        return _found(next((past for past in made if past.asked_in == turn_id), request))
    return _found(request)


@skill(
    "change.undo",
    tools=[history_find_latest, history_find_settled, history_get, history_get_effect, history_claim],
    change=Revision,
    covers=["approval_withdraw"],
)
def change_undo(
    reader: Reader,
    about: Annotated[str | None, Words(description="the product that the change concerned")] = None,
    person: Annotated[str | None, Named("person", description="whose change, if another's", carries=False)] = None,
    turn_id: Annotated[str | None, Words(description="only from a button: the turn that made the change")] = None,
) -> Say | Change:
    me, hours = reader.member.user_id, reader.settings.undo_hours
    if person not in (None, me) and not reader.may(FOR_OTHERS):
        return Denial("not_own")
    access = ReadAccess(reader)
    if access.has_proposal_waiting and not (about or person or turn_id):
        return Answer("not_made")  # "Undo" then means the proposal, and never the change before it.
    since = reader.now - timedelta(hours=hours)
    if turn_id := turn_id or (None if about or person else access.last_settled):
        found = reader.read(history_find_settled(turn_id))
    else:
        found = reader.read(history_find_latest(person or me, about, since))
    if about and not person and found == Found():
        found = reader.read(history_find_latest(None, about, since))

    if request := found.request:
        if request.origin.user_id == me:
            return Withdrawal(approval_id=request.id)
        return Refusal("others_request", approval=request) if reader.may(FOR_OTHERS) else Denial("not_own")
    past = found.past
    if past and past.revises and past.revises.restores:
        past = reader.read(history_get(past.revises.restores))
    if past is None:
        return Refusal("nothing", about=about, own=person in (None, me), hours=hours)
    return _undo(reader, past)


def too_old(reader: Reader, past: PastChange) -> Refusal | None:
    hours = as_undo(reader).settings.undo_hours
    return Refusal("too_old", hours=hours).of_skill(UNDO) if reader.now - past.at > timedelta(hours=hours) else None


def _undo(reader: Reader, past: PastChange) -> Say | Revision:
    if past.job == WITHDRAWAL:
        return Refusal("was_withdrawal")
    if obstacle := obstacle_to_revising(reader, past) or too_old(reader, past):
        return obstacle
    inverses = inverses_of(reader, past)
    if isinstance(inverses, Refusal):
        return inverses
    access = ReadAccess(reader)
    access.log_under(past.subjects)
    reader.settle(change=past.turn_id)
    restores = past.revises.turn_id if past.revises and reader.read(history_get_effect(past.turn_id)).meant else None
    return Revision(
        link=link_to(past, "redo" if _is_undo(past) else "undo", restores),
        skill=past.job,
        parts=[access.stored(past.job, inverse) for inverse in inverses],
    )


def _is_undo(past: PastChange) -> bool:
    return past.revises is not None and past.revises.kind == "undo"
