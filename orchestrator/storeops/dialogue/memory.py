"""What a conversation carries from one turn to the next. Its size does not grow with the conversation."""

from datetime import datetime
from typing import Any, Literal

from storeops.core.frozen import Frozen
from storeops.language.mention import Mention


class Frame(Frozen):
    """A request as understood so far."""

    skill: str
    words: str
    """What the user typed for it, corrections included."""
    slots: dict[str, list[Mention]] = {}
    confidence: float | None = None
    unused: list[Mention] = []
    """Things recognised that no slot took. They are owned up to, never dropped in silence."""
    asks_only: bool = False
    """A question about a change, which must not lead to one."""
    condition: str = ""
    """An "if" or "when" attached to a change, which nothing will test or wait for."""

    @property
    def values(self) -> dict[str, list[Any]]:
        return {name: [mention.value for mention in held] for name, held in self.slots.items()}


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


Waiting = SlotQuestion | SkillQuestion | ChangeQuestion | Pending


class Memory(Frozen):
    at: datetime | None = None
    language: str | None = None
    frame: Frame | None = None
    """The request under way, or else the last one."""
    waiting: Waiting | None = None
    focus: dict[str, list[Mention]] = {}
    """What "it" means, for each kind of thing."""
    put_off: tuple[str, ...] = ()
    """Further requests from the message that is being dealt with."""
    misses: int = 0
    recent: tuple[tuple[str, tuple[str, ...]], ...] = ()
    tokens: int = 0
    unseen: str | None = None
    """The reply to a change that was recovered, which its user never got."""
