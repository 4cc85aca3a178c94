"""The six states, and the one table of every step that a turn may take.

Code picks each trigger; a model never does. Three guarantees are guards on the table's rows: a handler asks the
table whether it may go on, and one that forgets to ask is stopped all the same. What the table leaves out
matters as much:

- TOOL_EXECUTING has no way to ANSWER, so a tool's result always passes VERIFYING.
- FAIL_HANDLING has no way to ANSWER, so a failure is never reported as a success.
- CLARIFY is the only state that outlives a turn, so a yes can only follow a question.

One `Machine` serves every turn, because building one costs more than the turn does. It holds no state and
is neither queued nor locked: each turn has a `Trail` of its own, which only that turn's thread touches.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from transitions import EventData, Machine, MachineError
from transitions import Transition as LibraryTransition
from typing_extensions import TypedDict

from storeops.core.stamps import stamp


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


@dataclass(slots=True)
class Facts:
    """What the guards judge. Nothing is permitted until someone has said what is needed and held."""

    needed: str | None = None
    """The permission of the skill that is about to run."""
    held: Collection[str] = ()
    proposal: str | None = None
    """The id of the proposal that is about to be carried out, if one is."""
    yes_to: str | None = None
    """The id of the proposal for which this turn's yes counts."""
    unverified: bool = False
    """The last tool's result broke its schema, or its write has not been read back."""


def permitted(facts: Facts) -> bool:
    return facts.needed in facts.held


def confirmed(facts: Facts) -> bool:
    return facts.proposal is None or facts.proposal == facts.yes_to


def verified(facts: Facts) -> bool:
    return not facts.unverified


Guard = Callable[[Facts], bool]


class Row(NamedTuple):
    source: State
    trigger: Trigger
    dest: State
    guards: tuple[Guard, ...] = ()


TABLE = (
    Row(State.INIT, Trigger.EXECUTE, State.TOOL_EXECUTING, (permitted, confirmed)),
    Row(State.INIT, Trigger.ASK, State.CLARIFY),
    Row(State.INIT, Trigger.ANSWER, State.ANSWER),  # a greeting, help, a negation, a yes with nothing pending
    Row(State.INIT, Trigger.FAIL, State.FAIL_HANDLING),
    Row(State.CLARIFY, Trigger.EXECUTE, State.TOOL_EXECUTING, (permitted, confirmed)),
    Row(State.CLARIFY, Trigger.ASK, State.CLARIFY),
    Row(State.CLARIFY, Trigger.ANSWER, State.ANSWER),  # withdrawn
    Row(State.CLARIFY, Trigger.RESTART, State.INIT),  # another request
    Row(State.CLARIFY, Trigger.FAIL, State.FAIL_HANDLING),
    Row(State.TOOL_EXECUTING, Trigger.VERIFY, State.VERIFYING),
    Row(State.TOOL_EXECUTING, Trigger.FAIL, State.FAIL_HANDLING),
    Row(State.VERIFYING, Trigger.EXECUTE, State.TOOL_EXECUTING, (permitted, confirmed, verified)),  # the next step
    Row(State.VERIFYING, Trigger.ASK, State.CLARIFY, (verified,)),
    Row(State.VERIFYING, Trigger.ANSWER, State.ANSWER, (verified,)),
    Row(State.VERIFYING, Trigger.FAIL, State.FAIL_HANDLING),
    Row(State.FAIL_HANDLING, Trigger.EXECUTE, State.TOOL_EXECUTING, (permitted, confirmed)),  # a retry or an undo
)

EDGES = [(row.source, row.trigger, row.dest) for row in TABLE]


class _BareTransition(LibraryTransition):
    """No state has callbacks, and looking for them was half the cost of a step, and two lines of log."""

    def execute(self, event_data: EventData) -> bool:
        if passes := all(condition.check(event_data) for condition in self.conditions):
            event_data.model.state = self.dest  # type: ignore[attr-defined]
        return passes


class _Machine(Machine):
    transition_cls = _BareTransition


class Rules:
    """A table, ready to be asked and fired."""

    def __init__(self, table: Collection[Row]) -> None:
        self.guards: dict[tuple[str, Trigger], tuple[Guard, ...]] = {(r.source, r.trigger): r.guards for r in table}
        self.events = _Machine(
            model=None,
            states=[state.value for state in State],
            transitions=[
                {"source": r.source.value, "trigger": r.trigger.value, "dest": r.dest.value, "conditions": r.guards}
                for r in table
            ],
            initial=State.INIT.value,
            auto_transitions=False,
        ).events


class Transition(TypedDict):
    source: str
    dest: str
    trigger: str
    reason: str
    at: str


class Trail:
    """Where one turn is, and how it got there."""

    rules = Rules(TABLE)

    def __init__(self, start: State = State.INIT, facts: Facts | None = None) -> None:
        self.state: str = start
        self.facts = facts or Facts()
        self.transitions: list[Transition] = []

    def start_in(self, state: State) -> None:
        """Where the conversation was left, which is known only once its user is admitted."""
        if self.transitions:
            raise MachineError("The turn has already started.")
        self.state = state

    def unmet(self, trigger: Trigger) -> list[Guard]:
        """The guards that would stop this step now. Raises `MachineError` for one that the table does not list."""
        guards = self.rules.guards.get((self.state, trigger))
        if guards is None:
            raise MachineError(f"{self.state} has no step on {trigger}.")
        return [guard for guard in guards if not guard(self.facts)]

    def require(self, trigger: Trigger) -> None:
        if unmet := self.unmet(trigger):
            raise MachineError(f"{self.state} may not {trigger}: it is not {unmet[0].__name__}.")

    def fire(self, trigger: Trigger, reason: str) -> None:
        """Raises `MachineError` for a step that the table does not list, or that a guard stops."""
        source = self.state
        if not self.rules.events[trigger].trigger(self, self.facts):
            raise MachineError(f"{source} may not {trigger}: it is not {self.unmet(trigger)[0].__name__}.")
        at = stamp(datetime.now(UTC))
        self.transitions.append(Transition(source=source, dest=self.state, trigger=trigger, reason=reason, at=at))


def diagram() -> str:
    """The table as a Mermaid state diagram."""
    arrows = (f"    {source} --> {dest}: {trigger}" for source, trigger, dest in EDGES)
    return "\n".join(["stateDiagram-v2", f"    [*] --> {State.INIT}", *arrows])
