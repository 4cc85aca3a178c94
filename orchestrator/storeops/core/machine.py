"""The six states, and the one table of every step that a turn may take.

Code fires each trigger; a model never does. What the table leaves out is the point of it:

- TOOL_EXECUTING has no way to ANSWER, so a tool's result is always verified first.
- FAIL_HANDLING has no way to ANSWER, so a failure is never reported as a success.
- CLARIFY is the only state that outlives a turn, so a yes can only follow a question.

One `Machine` serves every turn, because building one costs more than the turn does. It holds no state and
is neither queued nor locked: each turn has a `Trail` of its own, which only that turn's thread touches.
"""

from datetime import UTC, datetime
from enum import StrEnum

from transitions import Machine
from typing_extensions import TypedDict

from storeops.storage.columns import stamp


class State(StrEnum):
    INIT = "INIT"
    CLARIFY = "CLARIFY"
    TOOL_EXECUTING = "TOOL_EXECUTING"
    VERIFYING = "VERIFYING"
    ANSWER = "ANSWER"
    FAIL_HANDLING = "FAIL_HANDLING"


class Trigger(StrEnum):
    EXECUTE = "execute"
    VERIFY = "verify"
    ASK = "ask"
    ANSWER = "answer"
    RESTART = "restart"
    FAIL = "fail"


TABLE: dict[State, dict[Trigger, State]] = {
    State.INIT: {
        Trigger.EXECUTE: State.TOOL_EXECUTING,
        Trigger.ASK: State.CLARIFY,
        Trigger.ANSWER: State.ANSWER,  # a greeting, help, a negation, a yes with nothing pending
        Trigger.FAIL: State.FAIL_HANDLING,
    },
    State.CLARIFY: {
        Trigger.EXECUTE: State.TOOL_EXECUTING,
        Trigger.ASK: State.CLARIFY,
        Trigger.ANSWER: State.ANSWER,  # withdrawn
        Trigger.RESTART: State.INIT,  # another request
        Trigger.FAIL: State.FAIL_HANDLING,
    },
    State.TOOL_EXECUTING: {Trigger.VERIFY: State.VERIFYING, Trigger.FAIL: State.FAIL_HANDLING},
    State.VERIFYING: {
        Trigger.EXECUTE: State.TOOL_EXECUTING,  # the next step
        Trigger.ASK: State.CLARIFY,
        Trigger.ANSWER: State.ANSWER,
        Trigger.FAIL: State.FAIL_HANDLING,
    },
    State.ANSWER: {},
    State.FAIL_HANDLING: {
        Trigger.EXECUTE: State.TOOL_EXECUTING  # a retry or an undo
    },
}

EDGES = [(source, trigger, dest) for source, exits in TABLE.items() for trigger, dest in exits.items()]

_MACHINE = Machine(
    model=None,
    states=[state.value for state in State],
    transitions=[[trigger.value, source.value, dest.value] for source, trigger, dest in EDGES],
    initial=State.INIT.value,
    auto_transitions=False,
)


class Transition(TypedDict):
    source: str
    dest: str
    trigger: str
    reason: str
    at: str


class Trail:
    """Where one turn is, and how it got there."""

    def __init__(self, start: State = State.INIT) -> None:
        self.state: str = start
        self.transitions: list[Transition] = []

    def fire(self, trigger: Trigger, reason: str) -> None:
        """Raises `transitions.MachineError` for a step that the table does not list."""
        source = self.state
        _MACHINE.events[trigger].trigger(self)
        at = stamp(datetime.now(UTC))
        self.transitions.append(Transition(source=source, dest=self.state, trigger=trigger, reason=reason, at=at))


def diagram() -> str:
    """The table as a Mermaid state diagram."""
    arrows = (f"    {source} --> {dest}: {trigger}" for source, trigger, dest in EDGES)
    return "\n".join(["stateDiagram-v2", f"    [*] --> {State.INIT}", *arrows])
