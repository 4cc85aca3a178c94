"""Carrying a confirmed change out: all of it, or none of it, or a ticket that says what is not known."""

import logging

from storeops.changes import history
from storeops.changes.tickets import hand_off
from storeops.changes.writer import Progress, WriteFailed, Writer
from storeops.core.errors import StorageError
from storeops.core.faults import describe
from storeops.core.machine import State, Trigger
from storeops.core.reply import Outcome
from storeops.execution.attempt import Fault
from storeops.execution.stop import Stop
from storeops.runtime.turn import Turn
from storeops.sdk.say import Answer, Say
from storeops.sdk.skill import Change, Skill

logger = logging.getLogger("storeops.changes")


class Declined(Answer):
    """The result of a commit whose whole effect is to turn a request down."""


def commit(turn: Turn, skill: Skill, change: Change, origin: history.Origin) -> None:
    progress = Progress(origin)
    try:
        try:
            answer = change.commit(Writer(turn, skill, turn.member, progress))
        finally:
            progress.raise_if_failed()
        if turn.trail.state == State.TOOL_EXECUTING:
            turn.trail.fire(Trigger.VERIFY, "reads finished")
        # Ending here, a reply that cannot be rendered undoes its change instead of misreporting it.
        turn.end(Outcome.CANCELLED if isinstance(answer, Declined) else Outcome.DONE, answer, answer.data)
    except WriteFailed as failed:
        cause = Say("write_failed", tool=failed.step.tool.name, attempt=failed.attempt)
        if failed.attempt.fault is Fault.REJECTED and not progress.written and not progress.in_doubt:
            turn.messages.clear()
            turn.end(Outcome.REFUSED, Say("rejected", attempt=failed.attempt), {"changed": "no"})
        else:
            _roll_back(turn, progress, cause)
    except Stop as stop:
        if not progress.written:
            turn.messages.clear()
            raise
        _roll_back(turn, progress, Say("stopped_midway", cause=stop.say.key))
    except StorageError:
        raise  # The journal stands, and recovery takes it from there.
    except Exception as error:
        logger.error("Committing %s failed: %s", skill.name, describe(error, where=True))
        _roll_back(turn, progress, Say("stopped_midway", cause=describe(error)))
    else:
        if not isinstance(answer, Declined):
            turn.effects.append(lambda connection: history.add(connection, turn, progress.origin))


def _roll_back(turn: Turn, progress: Progress, cause: Say) -> None:
    turn.messages.clear()
    if turn.trail.state != State.FAIL_HANDLING:
        turn.trail.fire(Trigger.FAIL, cause.key)
    # While a write may still land, undoing those before it could be what leaves half a change.
    if not progress.in_doubt and _undo_all(progress):
        changed = "undone" if progress.written else "no"
        turn.end(Outcome.FAILED, Say(f"changed_{changed}", cause=cause), {"changed": changed})
    else:
        shown = progress.origin.shown[turn.language]
        say = Say("changed_unknown", cause=cause, shown=shown, steps=[use for use in turn.tools if use.write])
        hand_off(turn, say, Outcome.FAILED, changed="unknown")


def _undo_all(progress: Progress) -> bool:
    try:
        return all(written.writer._undo(written) for written in reversed(progress.written))
    except StorageError:
        raise
    except (WriteFailed, Exception):
        return False
