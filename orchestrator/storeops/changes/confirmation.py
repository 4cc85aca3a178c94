"""The yes. This is the only way to a `Writer`, so nothing changes unconfirmed."""

from datetime import timedelta

from pydantic import ValidationError

from storeops.changes.approvals import Approval
from storeops.changes.commit import commit
from storeops.changes.history import Origin
from storeops.changes.proposal import Checked, Endorsement, offer
from storeops.core.machine import Trigger
from storeops.core.reply import Option, Outcome
from storeops.dialogue.memory import Frame, Pending
from storeops.execution import permissions
from storeops.execution.reader import Reader
from storeops.execution.stop import Stop
from storeops.runtime.perform import perform_all
from storeops.runtime.turn import Turn
from storeops.sdk.say import Handoff, Moved, Proposal, Refusal, Say
from storeops.sdk.skill import Change, Skill, digest_of


def accept(turn: Turn, pending: Pending) -> None:
    frame = turn.frame = turn.memory.frame
    assert frame is not None
    skill = turn.registry.skills[frame.skill]
    permissions.require_skill(turn, turn.member, skill)
    if not turn.check("confirmed in time", turn.now <= pending.expires_at):
        minutes = turn.settings.changes.confirmation_minutes
        turn.end(
            Outcome.CANCELLED,
            Say("confirmation_expired", minutes=minutes),
            options=[Option(id="again", label=frame.words)],
        )
        return
    if not turn.check("confirms what was shown", _answers_this(turn, pending)):
        _ask_again(turn, frame, "confirmation_outdated")
        return

    change = thaw(turn, skill, pending.change, pending.digest)
    turn.slots, turn.subjects = pending.slots, set(pending.subjects)
    turn.trail.fire(Trigger.EXECUTE, "confirmed")
    verdict = change.check(Reader(turn, skill, turn.member))
    turn.trail.fire(Trigger.VERIFY, "checked again")
    turn.check("business rules", isinstance(verdict, Proposal))
    if isinstance(verdict, Refusal):
        turn.end(Outcome.REFUSED, verdict)
    elif isinstance(verdict, Moved) or (verdict.approval is not None) != pending.needs_approval:
        _ask_again(turn, frame, "facts_moved")
    elif verdict.caution and not pending.cautioned:
        turn.opening.append(turn.render(Say("facts_moved")))
        offer(turn, Checked(skill, change, verdict))
    elif verdict.approval:
        _seek_approval(turn, pending, _origin(turn, frame, verdict), verdict.approval)
    else:
        commit(turn, skill, change, _origin(turn, frame, verdict))


def thaw(turn: Turn, skill: Skill, stored: dict[str, object], digest: str) -> Change:
    """A stored change, if it is exactly the one that was shown. Anything else is an error, not a default."""
    if turn.check("digest", digest_of(skill.name, stored) == digest) and skill.change:
        try:
            change = skill.change.model_validate(stored)
        except ValidationError:
            pass
        else:
            # A field that a later release added is unset, and keeps its default.
            if change.model_dump(mode="json", exclude_unset=True) == stored:
                return change
    raise Stop(Outcome.FAILED, Say("memory_unreadable"))


def _answers_this(turn: Turn, pending: Pending) -> bool:
    """A button names its proposal. A typed yes counts only for one that its sender can have seen."""
    named = turn.request.confirmation_id
    return named == pending.id if named else not turn.request.overtaken


def _ask_again(turn: Turn, frame: Frame, why: str) -> None:
    turn.opening.append(turn.render(Say(why)))
    perform_all(turn, [frame])


def _origin(turn: Turn, frame: Frame, proposal: Proposal) -> Origin:
    shown = proposal.shown if isinstance(proposal, Endorsement) else proposal
    return Origin(
        skill=frame.skill,
        user_id=turn.member.user_id,
        name=turn.member.name,
        words=frame.words,
        language=turn.language,
        asked_at=turn.now,
        shown={language: turn.render(shown, language) for language in turn.registry.phrases.languages},
        subjects=sorted(turn.subjects),
    )


def _seek_approval(turn: Turn, pending: Pending, origin: Origin, reason: Say) -> None:
    asker, hours = turn.member, turn.settings.changes.approval_hours
    approvers = turn.find_members(
        lambda colleague: turn.registry.may_approve(origin.skill, asker, colleague), store_id=asker.store.id
    )
    if not approvers:
        raise Stop(Outcome.HANDOFF, Handoff("no_approver", shown=origin.shown[turn.language]), changed="no")
    approval = Approval(
        id=turn.new_reference("AP"),
        store_id=asker.store.id,
        turn_id=turn.request.turn_id,
        origin=origin,
        change=pending.change,
        digest=pending.digest,
        expires_at=turn.now + timedelta(hours=hours),
    )
    subject = turn.render(Say("approval_subject", approval=approval))
    notice = turn.render(Say("approval_notice", approval=approval, reason=reason, place=asker.store.name))
    waiting = Say("awaiting_approval", approval=approval, approvers=approvers, hours=hours)
    turn.end(Outcome.AWAITING_APPROVAL, waiting, {"approval_id": approval.id})
    # Last, so that a turn that fails on the way leaves nothing behind for anyone to approve.
    turn.messages += [turn.message_to(approver, subject, notice) for approver in approvers]
    turn.effects.append(lambda connection: turn.services.approvals.add(connection, approval))
