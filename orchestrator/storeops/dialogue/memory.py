"""What a conversation carries from one turn to the next. Its size does not grow with the conversation."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from storeops.core.frozen import Frozen
from storeops.dialogue.frame import Frame
from storeops.language.mention import Mention


class SlotQuestion(Frozen):
    slot: str


class SkillQuestion(Frozen):
    """Which of two requests was meant."""

    frames: list[Frame]


class ChangeQuestion(Frozen):
    """What should be different about a proposal. Until that is known, no yes can carry it out."""

    about_proposal: Literal[True]
    """Only tells it from the other kinds of waiting, when it is read back."""


class Pending(Frozen):
    """A change that waits for its user's yes."""

    id: str
    change: dict[str, Any]
    digest: str
    slots: dict[str, Any]
    subjects: list[str]
    needs_approval: bool
    expires_at: datetime
    cautioned: bool = False


class Button(Frozen):
    """An option of the last reply. Sending its label gives this command, with no interpreter."""

    label: str
    command: dict[str, Any]


Waiting = SlotQuestion | SkillQuestion | ChangeQuestion | Pending


class Memory(Frozen):
    at: datetime | None = None
    language: str | None = None
    frame: Frame | None = None
    """The request under way, or else the last one."""
    waiting: Waiting | None = None
    focus: dict[str, list[Mention]] = Field(default_factory=dict)
    """What "it" means, for each kind of thing."""
    parked: tuple[Frame, ...] = ()
    """Requests that wait for "carry on": a change left for a side question, or a message's second change."""
    buttons: tuple[Button, ...] = ()
    put_off: tuple[str, ...] = ()
    """Only in what 0.1.0 stored."""
    misses: int = 0
    recent: tuple[tuple[str, tuple[str, ...]], ...] = ()
    tokens: int = 0
    unseen: str | None = None
    """The reply to a change that was recovered, which its user never got."""
