"""Showing a change. Nothing here writes."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from pydantic_core import to_jsonable_python

from storeops.core.errors import ConfigurationError
from storeops.core.reply import Option, Outcome
from storeops.core.request import key_of
from storeops.dialogue.memory import Pending
from storeops.execution.reader import Reader
from storeops.runtime.turn import Turn
from storeops.sdk.say import Moved, Proposal, Refusal, Say
from storeops.sdk.skill import Change, Skill, digest_of


@dataclass(frozen=True)
class Checked:
    """A change that passes its rules."""

    skill: Skill
    change: Change
    shown: Proposal


class Endorsement(Proposal):
    """A proposal to approve another's change. `shown` is that change as it stands now, which history keeps."""

    def __init__(self, key: str, /, shown: Proposal, **values: Any) -> None:
        super().__init__(key, shown=shown, **values)
        self.shown = shown


def check(reader: Reader, skill: Skill, change: Change) -> Checked | Refusal:
    if type(change) is not skill.change:
        raise ConfigurationError(f"{skill.name} returned a {type(change).__name__}, which it does not declare.")
    # What is shown must be what a later process reads back, so show that.
    change = type(change).model_validate(change.model_dump(mode="json"))
    verdict = change.check(reader)
    if isinstance(verdict, Moved):
        return Refusal("moved_just_now")
    return verdict if isinstance(verdict, Refusal) else Checked(skill, change, verdict)


def offer(turn: Turn, checked: Checked) -> None:
    shown = checked.shown
    turn.check("business rules", True)
    if turn.frame and turn.frame.asks_only:
        turn.end(Outcome.ANSWERED, Say("possible", shown=shown, approval=shown.approval))
        return
    change = checked.change.model_dump(mode="json")
    digest = digest_of(checked.skill.name, change)
    turn.waiting = pending = Pending(
        id=key_of(digest, turn.request.turn_id)[:16],
        change=change,
        digest=digest,
        slots=to_jsonable_python(turn.slots),
        subjects=sorted(turn.subjects),
        needs_approval=shown.approval is not None,
        expires_at=turn.now + timedelta(minutes=turn.settings.changes.confirmation_minutes),
        cautioned=shown.caution is not None,
    )
    turn.end(
        Outcome.NEEDS_CONFIRMATION,
        Say("confirm", shown=shown, approval=shown.approval),
        {"confirmation_id": pending.id, "change": change, "needs_approval": pending.needs_approval},
        [Option(id=id_, label=turn.render(Say(f"button_{id_}"))) for id_ in ("confirm", "cancel")],
    )
