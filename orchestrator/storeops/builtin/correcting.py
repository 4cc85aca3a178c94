"""A correction after the yes: "no, it was 3" puts the first change right, and is never a second one beside it."""

from storeops.audit.history import PastChange
from storeops.builtin.access import ReadAccess
from storeops.builtin.revision import UNDO, Revision, as_undo, inverses_of, link_to, obstacle_to_revising
from storeops.builtin.tools import history_get, history_get_effect
from storeops.builtin.undo import change_undo, history_find_settled, too_old
from storeops.builtin.withdrawing import Replacement
from storeops.changes.effects import Committed, EngineChange
from storeops.sdk.reader import Reader
from storeops.sdk.say import Answer, Refusal, Say
from storeops.sdk.skill import Change, Skill


def corrected(reader: Reader, skill: Skill, meant: Say | Change, turn_id: str) -> Say | Change:
    """What to propose, now that `meant` is known to be what the change settled in that turn should have been."""
    if isinstance(meant, Answer | Refusal):
        ReadAccess(reader).say_after(Say("still_stands").of_skill(UNDO))
    if isinstance(meant, Say):
        return meant
    if isinstance(meant, EngineChange) or not reader.may(change_undo.permission):
        return Refusal("too_late").of_skill(UNDO)
    found = as_undo(reader).read(history_find_settled(turn_id))
    past, request = found.past, found.request
    if request and request.origin.revises:  # The request is itself a correction, of a change that still stands.
        past = as_undo(reader).read(history_get(request.origin.revises.turn_id))
    if past is None and (request is None or request.origin.revises or request.status == "approved"):
        return Refusal("too_late").of_skill(UNDO)
    change = _against(reader, skill, meant, past) if past else meant
    if isinstance(change, Say) or request is None:
        return change
    return Replacement(approval_id=request.id, skill=skill.name, change=ReadAccess(reader).stored(skill.name, change))


def _against(reader: Reader, skill: Skill, meant: Change, past: PastChange) -> Say | Revision:
    access = ReadAccess(reader)
    effect = as_undo(reader).read(history_get_effect(past.turn_id))
    if past.job != skill.name or not effect.parts:
        return Refusal("too_late").of_skill(UNDO)
    if obstacle := obstacle_to_revising(reader, past) or too_old(reader, past):
        return obstacle
    standing, whole = effect.meant or effect.parts[-1], access.stored(skill.name, meant)
    link = link_to(past, "correction")
    difference = meant.difference(reader, access.thawed(skill.name, standing.change), standing.made)
    if isinstance(difference, Refusal):
        return Refusal("cannot", kind=link.kind, past=past, why=difference.of_skill(skill.name)).of_skill(UNDO)
    if difference is not None and not difference:
        return Answer("same").of_skill(UNDO)
    if difference is None:
        # Changes to the same thing cannot be chained, since each is checked on the data as it stands now.
        if effect.meant or not (past.subjects and access.subjects and access.subjects.isdisjoint(past.subjects)):
            return Refusal("no_difference_known").of_skill(UNDO)
        inverses = inverses_of(reader, past)
        if isinstance(inverses, Refusal):
            return inverses
        parts, is_swap = [*inverses, meant], True
    else:
        parts = list(difference)
        is_swap = not effect.meant and len(parts) > 1 and parts[-1] == meant and parts[:-1] == inverses_of(reader, past)
    # After a swap nothing is left of the first change, and the second is one like any other.
    left_standing = None if is_swap else Committed(change=whole, made=standing.made)
    access.log_under(past.subjects)
    return Revision(
        link=link, skill=skill.name, parts=[access.stored(skill.name, part) for part in parts], meant=left_standing
    )
