"""The log as its readers see it. Secrets are already hidden in all of these."""

from datetime import datetime
from typing import Any

from storeops.core.frozen import Frozen
from storeops.core.machine import Transition
from storeops.core.reply import Reply
from storeops.dialogue.reading import Reading
from storeops.sdk.classifier import ModelCall


class TurnSummary(Frozen):
    """A turn, or a note such as an import. A note has its name as `skill`, and no outcome or text."""

    turn_id: str
    at: datetime
    """When it was really logged."""
    now: datetime
    """The time that the turn was told it was."""
    user_id: str
    store_id: str
    conversation_id: str
    skill: str | None
    outcome: str | None
    text: str
    confidence: float | None
    unreadable: bool = False
    """The record is damaged, so only its columns are given. `verify` says more."""


class AuditPage(Frozen):
    items: list[TurnSummary]
    cursor: str | None
    """Pass it back, with the same filters, for the next page. None on the last."""


class ToolCall(Frozen):
    """One attempt. Its `kind` is read, write or read_back."""

    name: str
    kind: str
    arguments: dict[str, Any]
    result: Any
    error: str | None
    milliseconds: float


class JournalEntry(Frozen):
    """A write that was about to be made (`intent`), or was read back (`landed`)."""

    stage: str
    tool: str
    key: str


class ChangeOrigin(Frozen):
    """Who is answerable for a change, taken from signed records alone."""

    user_id: str
    name: str
    words: str
    approved_by: str | None = None
    approver_name: str | None = None


class TurnRecord(TurnSummary):
    reply: Reply | None
    """None for a note, and for a turn whose change is still under way."""
    transitions: list[Transition]
    checks: dict[str, bool]
    tool_calls: list[ToolCall]
    journal: list[JournalEntry]
    reading: Reading | None
    """None if the turn ended before its text was read."""
    model_calls: list[ModelCall]
    """Those of the reading, then those made by tools."""
    change: ChangeOrigin | None
    subjects: list[str]
    details: dict[str, Any] | None
    """What a note says."""
    milliseconds: float | None
