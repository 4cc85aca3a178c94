"""A turn from start to end: admit, guard, understand, act. Read this first."""

import logging
from datetime import timedelta

from pydantic import ValidationError

from storeops.changes import confirmation
from storeops.changes.tickets import hand_off
from storeops.core.errors import StorageError
from storeops.core.faults import describe
from storeops.core.machine import State, Trigger
from storeops.core.reply import Option, Outcome
from storeops.dialogue.memory import ChangeQuestion, Memory, Pending, SkillQuestion
from storeops.dialogue.reading import Move, Reading
from storeops.execution import permissions
from storeops.execution.stop import Stop
from storeops.execution.tape import Diverged
from storeops.runtime.perform import answer_from_documents, perform_all
from storeops.runtime.turn import Turn
from storeops.sdk.say import Handoff, Say
from storeops.understanding.guard import is_injection
from storeops.understanding.understand import understand

logger = logging.getLogger("storeops")


def conduct(turn: Turn, stored_memory: str, typed: str) -> None:
    """Leave `turn.reply` set. `typed` is the text before masking, which only understanding sees."""
    try:
        turn.enter(permissions.admit(turn))
        _recall(turn, stored_memory)
        _guard(turn)
        reading = turn.tape.observe("reading", Reading, lambda: understand(turn, typed))
        _begin(turn, reading)
        if not (reading.document_question and answer_from_documents(turn, reading.document_question)):
            _act(turn, reading)
    except Stop as stop:
        _fail(turn, stop)
    except (StorageError, Diverged):
        raise  # No log, no reply.
    except Exception as error:
        logger.error("Turn %s failed: %s", turn.request.turn_id, describe(error, where=True))
        turn.check(describe(error), False)
        changed = "unknown" if any(use.write for use in turn.tools) else "no"
        _fail(turn, Stop(Outcome.FAILED, Say("failed", cause=describe(error), changed=changed), changed=changed))


def _recall(turn: Turn, stored: str) -> None:
    try:
        memory = Memory.model_validate_json(stored)
    except ValidationError:
        raise Stop(Outcome.FAILED, Say("memory_unreadable")) from None
    minutes = max(turn.settings.dialogue.memory_minutes, turn.settings.changes.confirmation_minutes)
    if memory.at and turn.now - memory.at > timedelta(minutes=minutes):
        memory = Memory(language=memory.language, tokens=memory.tokens, unseen=memory.unseen)
    turn.memory = memory
    if memory.waiting:
        turn.trail.state = State.CLARIFY
    if memory.unseen:
        turn.opening.append(turn.render(Say("recovered", reply=memory.unseen)))


def _guard(turn: Turn) -> None:
    if defect := turn.request.defect:
        raise Stop(Outcome.FAILED, Say(defect, limit=turn.settings.dialogue.max_text_length), error=defect)
    if not turn.check("input guard", not is_injection(turn.request.text, turn.registry.phrases.words)):
        raise Stop(Outcome.DENIED, Say("blocked"))


def _begin(turn: Turn, reading: Reading) -> None:
    turn.language = reading.language
    turn.model_calls += [call for found in reading.classifications for call in found.calls]
    turn.closing += [turn.render(Say("cannot_do_part", words=words)) for words in reading.declined]
    if reading.continues:
        turn.put_off = turn.memory.put_off
    elif turn.trail.state == State.CLARIFY:
        turn.trail.fire(Trigger.RESTART, "another request")
        if isinstance(turn.memory.waiting, Pending):
            turn.opening.append(turn.render(Say("proposal_dropped")))


def _act(turn: Turn, reading: Reading) -> None:
    match reading.move:
        case Move.REQUEST:
            perform_all(turn, reading.frames)
        case Move.YES if isinstance(turn.memory.waiting, Pending):
            confirmation.accept(turn, turn.memory.waiting)
        case Move.YES if turn.memory.waiting and turn.memory.frame:  # A button, beside a proposal since put in doubt.
            perform_all(turn, [turn.memory.frame])
        case Move.YES:
            turn.end(Outcome.ANSWERED, Say("nothing_pending"))
        case Move.WITHDRAW:
            turn.frame = turn.memory.frame if turn.memory.waiting else None
            turn.end(Outcome.CANCELLED, Say("withdrawn" if turn.memory.waiting else "nothing_to_withdraw"))
        case Move.NEGATION:
            turn.end(Outcome.ANSWERED, Say("left_alone"))
        case Move.UNCLEAR if isinstance(turn.memory.waiting, Pending | ChangeQuestion):
            # Showing the same proposal again would invite a yes to what the user has just tried to correct.
            _count_miss(turn)
            turn.frame, turn.waiting = turn.memory.frame, ChangeQuestion(about_proposal=True)
            turn.end(Outcome.NEEDS_INPUT, Say("what_to_change"))
        case Move.UNCLEAR:
            _count_miss(turn)
            turn.opening.append(turn.render(Say("not_understood")))
            perform_all(turn, reading.frames)
        case Move.CLOSE_CALL:
            _count_miss(turn)
            turn.waiting = SkillQuestion(frames=reading.frames)
            options = [
                Option(id=f.skill, label=turn.render(Say("skill_title").of_skill(f.skill))) for f in reading.frames
            ]
            turn.end(Outcome.NEEDS_INPUT, Say("which_skill", options=options), options=options)
        case Move.GREETING | Move.THANKS | Move.HELP:
            turn.end(Outcome.ANSWERED, Say(f"on_{reading.move}", skills=_skill_names(turn), name=turn.member.name))
        case Move.OUT_OF_SCOPE:
            _count_miss(turn)
            raise Stop(Outcome.OUT_OF_SCOPE, Say("out_of_scope", skills=_skill_names(turn)))
        case Move.TOO_MUCH:
            turn.end(Outcome.REFUSED, Say("too_many_values", limit=turn.settings.dialogue.max_values))
        case Move.NO_CLASSIFIER:
            raise Stop(Outcome.FAILED, Say("no_classifier"))


def _count_miss(turn: Turn) -> None:
    turn.misses = turn.memory.misses + 1
    if turn.misses >= turn.settings.dialogue.tries_before_handoff:
        turn.misses = 0
        raise Stop(Outcome.HANDOFF, Handoff("too_many_tries"))


def _skill_names(turn: Turn) -> list[str]:
    return [skill.name for skill in turn.registry.skills_of(turn.member)]


def _fail(turn: Turn, stop: Stop) -> None:
    if stop.outcome is Outcome.HANDOFF:
        hand_off(turn, stop.say, stop.outcome, **stop.data)
    elif stop.outcome is Outcome.FAILED:
        turn.end(stop.outcome, stop.say, {"changed": "no", **stop.data})
    else:
        turn.end(stop.outcome, stop.say, stop.data)
