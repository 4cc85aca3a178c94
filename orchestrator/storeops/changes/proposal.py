"""Showing a change. Nothing here writes."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from storeops.audit.history import Link, Origin
from storeops.changes.effects import EngineChange
from storeops.core.errors import ConfigurationError
from storeops.core.reply import Option, Outcome
from storeops.core.request import key_of
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Draft, Ending
from storeops.dialogue.frame import Frame
from storeops.dialogue.memory import Pending
from storeops.dialogue.topics import Topics
from storeops.sdk.reader import Reader
from storeops.sdk.say import Denial, Moved, Proposal, Refusal, Say
from storeops.sdk.skill import Change, Skill, Verdict, digest_of


class Checked(NamedTuple):
    """A change that passes its rules."""

    skill: Skill
    change: Change
    shown: Proposal


class Endorsement(Proposal):
    """A proposal to approve another's change. `shown` is that change as it stands now, which history keeps."""

    def __init__(self, key: str, /, shown: Proposal, **values: Any) -> None:
        super().__init__(key, shown=shown, **values)
        self.shown = shown


class Revising(Proposal):
    """A proposal that bears on an earlier change, or takes the place of a waiting request."""

    def __init__(
        self,
        key: str,
        /,
        *remarks: Say | None,
        acts_as: str | None = None,
        revises: Link | None = None,
        replaces: str | None = None,
        **values: Any,
    ) -> None:
        super().__init__(key, *remarks, **values)
        self.acts_as, self.revises, self.replaces = acts_as, revises, replaces


def verdict_on(change: Change, reader: Reader) -> Verdict:
    verdict = change.check(reader)
    if not isinstance(verdict, Verdict):
        raise ConfigurationError(f"{type(change).__name__}.check must return a Proposal, Refusal, Denial or Moved.")
    return verdict


def check(reader: Reader, skill: Skill, change: Change) -> Checked | Refusal | Denial:
    if type(change) is not skill.change and not isinstance(change, EngineChange):
        raise ConfigurationError(f"{skill.name} returned a {type(change).__name__}, which it does not declare.")
    # What is shown must be what a later process reads back, so show that.
    change = type(change).model_validate(change.model_dump(mode="json"))
    verdict = verdict_on(change, reader)
    if isinstance(verdict, Moved):
        return Refusal("moved_just_now")
    return Checked(skill, change, verdict) if isinstance(verdict, Proposal) else verdict


def _lines_of(change: Change) -> dict[str, Any]:
    listed = change.as_lines()
    lines = [
        {"id": str(place), "label": line.label, "figure": None if line.figure is None else f"{line.figure:f}"}
        for place, line in enumerate(listed.lines if listed else (), 1)
    ]
    return {"lines": lines} if len(lines) > 1 else {}


@dataclass(slots=True)
class Proposals:
    caller: Caller
    draft: Draft
    topics: Topics
    minutes: float
    """How long one waits for its yes."""

    def offer(self, checked: Checked) -> Ending:
        draft, shown = self.draft, checked.shown
        if draft.frame and draft.frame.asks_only:
            return draft.end(Outcome.ANSWERED, Say("possible", shown=shown, approval=shown.approval))
        change = checked.change.model_dump(mode="json")
        digest = digest_of(checked.skill.name, change)
        pending = Pending(
            id=key_of(digest, self.caller.request.turn_id)[:16],
            change=change,
            digest=digest,
            slots=to_jsonable_python(draft.slots),
            subjects=sorted(self.topics.subjects),
            needs_approval=shown.approval is not None,
            expires_at=self.caller.now + timedelta(minutes=self.minutes),
            cautioned=shown.caution is not None,
        )
        draft.bind(draft.render(Say("button_cancel")), {"do": "cancel"})
        return draft.end(
            Outcome.NEEDS_CONFIRMATION,
            Say("confirm", shown=shown, approval=shown.approval),
            {"confirmation_id": pending.id, "change": change, "needs_approval": pending.needs_approval}
            | _lines_of(checked.change),
            [Option(id=id_, label=draft.render(Say(f"button_{id_}"))) for id_ in ("confirm", "cancel")],
            pending,
        )

    def expire(self, frame: Frame) -> Ending:
        self.draft.offer("again", Say("button_again", words=frame.words), {"do": "resume", "expired": True})
        return self.draft.end(Outcome.CANCELLED, Say("confirmation_expired", minutes=self.minutes))

    def origin(self, frame: Frame, proposal: Proposal) -> Origin:
        return Origin(
            skill=frame.skill,
            user_id=self.caller.member.user_id,
            name=self.caller.member.name,
            words=frame.words,
            language=self.draft.language,
            asked_at=self.caller.now,
            shown=self.draft.in_each_language(proposal.shown if isinstance(proposal, Endorsement) else proposal),
            subjects=sorted(self.topics.subjects),
            asked_in=self.caller.request.turn_id,
            approver_store=proposal.approver_store if proposal.approval else None,
            acts_as=proposal.acts_as if isinstance(proposal, Revising) else None,
            revises=proposal.revises if isinstance(proposal, Revising) else None,
        )
