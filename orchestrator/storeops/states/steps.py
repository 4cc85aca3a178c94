"""What a handler returns, and the values that it hands to the next state."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from storeops.changes.confirmation import Agreed
from storeops.changes.proposal import Checked
from storeops.core.directory import Member
from storeops.core.machine import State, Trigger
from storeops.core.reply import Reply
from storeops.dialogue.draft import Ending
from storeops.dialogue.frame import Frame
from storeops.dialogue.memory import Memory
from storeops.dialogue.reading import Reading
from storeops.sdk.say import Say
from storeops.sdk.skill import Skill, Verdict


class Next(NamedTuple):
    """The trigger for the loop to fire, the reason that is logged with it, and the next state's value."""

    trigger: Trigger
    reason: str
    value: object


class Finished(NamedTuple):
    reply: Reply
    memory: Memory


class Incoming(NamedTuple):
    """For INIT or CLARIFY, whichever the conversation was left in: a message from an admitted user."""

    state: State
    typed: str
    """Before masking, which only understanding sees."""


class Queue(NamedTuple):
    """The requests behind the one in hand."""

    frames: Sequence[Frame]


class Job(NamedTuple):
    """For TOOL_EXECUTING: a request that is permitted and has its slots."""

    skill: Skill
    member: Member
    slots: dict[str, Any]
    then: Queue | Reading
    """A `Reading` is the move to make if this search of the documents finds nothing."""


class Result(NamedTuple):
    """For VERIFYING: what a skill made of its job."""

    said: Say | Checked
    then: Queue | Reading


class Rechecked(NamedTuple):
    """For VERIFYING: what the rules say of a change at its yes."""

    agreed: Agreed
    verdict: Verdict


class Crash(NamedTuple):
    """For FAIL_HANDLING: an exception that nothing expected."""

    error: Exception


class Abandoned(NamedTuple):
    """For FAIL_HANDLING: an interrupted change whose journal today's code cannot follow."""

    say: Say


_WAY_TO = {State.ANSWER: Trigger.ANSWER, State.CLARIFY: Trigger.ASK, State.FAIL_HANDLING: Trigger.FAIL}


def end_with(ending: Ending) -> Next:
    """The step to the state that a reply's outcome belongs to."""
    return Next(_WAY_TO[ending.reply.state], ending.reason, ending)
