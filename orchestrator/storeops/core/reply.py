"""What a turn gives back."""

from enum import StrEnum
from typing import Any

from storeops.core.frozen import Frozen
from storeops.core.machine import State


class Outcome(StrEnum):
    ANSWERED = "answered"
    DONE = "done"
    AWAITING_APPROVAL = "awaiting_approval"
    CANCELLED = "cancelled"
    REFUSED = "refused"
    NEEDS_INPUT = "needs_input"
    NEEDS_CONFIRMATION = "needs_confirmation"
    DENIED = "denied"
    OUT_OF_SCOPE = "out_of_scope"
    HANDOFF = "handoff"
    FAILED = "failed"

    @property
    def state(self) -> State:
        if self in (Outcome.NEEDS_INPUT, Outcome.NEEDS_CONFIRMATION):
            return State.CLARIFY
        if self in (Outcome.DENIED, Outcome.OUT_OF_SCOPE, Outcome.HANDOFF, Outcome.FAILED):
            return State.FAIL_HANDLING
        return State.ANSWER


class Option(Frozen):
    """A choice to show as a button. To pick it, send its `label` as the next message."""

    id: str
    label: str


class Citation(Frozen):
    source: str
    title: str


class ToolUse(Frozen):
    name: str
    write: bool
    ok: bool


class Reply(Frozen):
    """`slots` and `data` hold plain JSON, in which a decimal is a string."""

    turn_id: str
    conversation_id: str
    state: State
    outcome: Outcome
    text: str
    skill: str | None = None
    slots: dict[str, Any] = {}
    data: dict[str, Any] = {}
    options: list[Option] = []
    citations: list[Citation] = []
    confidence: float | None = None
    tools: list[ToolUse] = []
    model_calls: int = 0
    unused: list[str] = []
    """The user's words that bear on the result and were not applied. The text names them too."""
