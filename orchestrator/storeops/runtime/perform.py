"""Performing a request: its permission, its slots, the skill's reads, and what the skill decided."""

from collections.abc import Sequence

from storeops.changes import proposal
from storeops.core.directory import Member
from storeops.core.errors import ConfigurationError
from storeops.core.machine import Trigger
from storeops.core.reply import Outcome
from storeops.dialogue.memory import Frame, SlotQuestion
from storeops.execution import permissions
from storeops.execution.reader import Reader
from storeops.execution.stop import Stop
from storeops.language.mention import Candidate, Mention
from storeops.runtime.gaps import Gap, fill
from storeops.runtime.turn import Turn
from storeops.sdk.say import Answer, Denial, Handoff, Question, Refusal, Say
from storeops.sdk.skill import Change, Skill


def perform_all(turn: Turn, frames: Sequence[Frame]) -> None:
    """Answer requests in order. The first that needs more than an answer ends the turn, and the rest wait."""
    waiting_already = turn.put_off
    for position, frame in enumerate(frames, 1):
        turn.put_off = (*(later.words for later in frames[position:]), *waiting_already)
        result = _perform(turn, frame)
        if position == len(frames) or not isinstance(result, Answer):
            return _conclude(turn, result)
        turn.opening.append(turn.render(result))
        turn.citations += result.citations
        turn.earlier.append({"skill": frame.skill, "slots": turn.slots, "data": result.data})
    return None


def answer_from_documents(turn: Turn, frame: Frame) -> bool:
    """Search before giving up on a question. Whether to search is never left to a model."""
    result = _perform(turn, frame)
    if found := isinstance(result, Answer) and bool(result.data["found"]):
        _conclude(turn, result)
    else:
        turn.frame, turn.slots = None, {}
    return found


def _perform(turn: Turn, frame: Frame) -> Say | proposal.Checked:
    skill = turn.registry.skills[frame.skill]
    turn.frame, turn.slots = frame, {}
    turn.secrets.update(m.text for name, held in frame.slots.items() if skill.slots[name].secret for m in held)
    permissions.require_skill(turn, turn.member, skill)
    member = _member_for(turn, skill, frame)
    if skill.change and member is not turn.member:
        return Refusal("other_store", place=member.store.name, here=turn.member.store.name)
    try:
        slots = fill(turn, skill, frame)
    except Gap as gap:
        return gap.say

    turn.trail.fire(Trigger.EXECUTE, skill.name)
    reader = Reader(turn, skill, member)
    result: Say | Change | proposal.Checked = skill.prepare(reader, **slots)
    if isinstance(result, Change):
        result = proposal.check(reader, skill, result)
    turn.trail.fire(Trigger.VERIFY, "reads finished")
    if isinstance(result, Answer) and (frame.confidence or 1) < turn.settings.dialogue.sure_confidence:
        turn.closing.append(turn.render(Say("understood_as")))
    return result


def _member_for(turn: Turn, skill: Skill, frame: Frame) -> Member:
    """Check every store that the text names. One that no slot took is where the request is meant."""
    user_id, member = turn.member.user_id, turn.member
    for name, mentions in frame.slots.items():
        for mention in mentions:
            if mention.kind == "store" and not mention.is_ambiguous and skill.slots[name].needs_rights:
                permissions.require_in_store(turn, user_id, skill.permission, mention.value or "", mention.text)
    for mention in frame.unused:
        if mention.kind == "store" and mention.value != turn.member.store.id:
            member = permissions.require_in_store(turn, user_id, skill.permission, mention.value or "", mention.text)
            if not skill.change:
                turn.opening.append(turn.render(Say("in_store", place=member.store.name)))
    return member


def _conclude(turn: Turn, result: Say | proposal.Checked) -> None:
    match result:
        case proposal.Checked():
            proposal.offer(turn, result)
        case Answer():
            turn.citations += result.citations
            turn.end(Outcome.ANSWERED, result, result.data)
        case Question():
            _ask(turn, result)
        case Refusal():
            turn.check(f"rule {result.key}", False)
            asked_only = turn.frame is not None and turn.frame.asks_only
            turn.end(Outcome.ANSWERED if asked_only else Outcome.REFUSED, result)
        case Denial():
            raise Stop(Outcome.DENIED, result)
        case Handoff():
            raise Stop(Outcome.HANDOFF, result)
        case _:
            raise ConfigurationError("A skill must return an Answer, Question, Refusal, Denial, Handoff or Change.")


def _ask(turn: Turn, question: Question) -> None:
    frame = turn.frame
    assert frame is not None
    slot = turn.registry.skills[frame.skill].slots[question.slot]
    if question.options and not any(mention.candidates for mention in frame.slots.get(slot.name, [])):
        # A skill's own options are picked from as those of an ambiguous name are.
        candidates = tuple(Candidate(value=option.id, label=option.label) for option in question.options)
        slots = frame.slots | {slot.name: [Mention(kind=slot.kind, text="", candidates=candidates)]}
        turn.frame = frame.model_copy(update={"slots": slots})
    turn.waiting = SlotQuestion(slot=slot.name)
    turn.end(Outcome.NEEDS_INPUT, question, options=question.options)
