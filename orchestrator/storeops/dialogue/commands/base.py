"""What the commands share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from storeops.dialogue.stack import Stack
from storeops.language.mention import Mention


class Span(NamedTuple):
    """Words of the message, or one of a slot's choices."""

    words: str
    sense: str = ""
    start: int | None = None
    """Where they stand, if the interpreter knows."""


IMPLIED = -1
"""The `start` of words that code supplies, as the 1 that a scanned code stands for."""

Value = Span | Mapping[str, Span]


class Command(ABC):
    @abstractmethod
    def apply(self, stack: Stack) -> Stack: ...


@dataclass(frozen=True)
class Filling(Command):
    """A command with values for a skill's slots."""

    skill: str
    given: Mapping[str, Sequence[Value]] = field(default_factory=dict)
    """What the interpreter pointed at."""
    slots: Mapping[str, Sequence[Mention]] = field(default_factory=dict)
    """What code made of that. Only these are applied, so a model never supplies an id, a figure or a date."""
