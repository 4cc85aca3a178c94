"""Something recognised in a message: a name, an id, a number or a period."""

from enum import IntEnum
from typing import Any, Self

from pydantic import Field

from storeops.core.frozen import Frozen
from storeops.core.reply import Option


class Strength(IntEnum):
    """Of two readings of the same words, the stronger wins."""

    WEAK = 0
    """Also an everyday word or number. It counts only where a slot would otherwise go empty."""
    SHAPE = 1
    """It looks like one, but nothing by that id is known."""
    PLAIN = 2
    PARTIAL = 3
    EXACT = 4


class Candidate(Frozen):
    value: Any
    label: str


class Mention(Frozen):
    """It is resolved if it has a `value`, ambiguous if it has `candidates` instead, and otherwise unknown."""

    kind: str
    text: str
    value: Any = None
    """Plain JSON."""
    label: str = ""
    candidates: tuple[Candidate, ...] = ()
    left_out: int = 0
    """How many more candidates there are."""
    is_unknown: bool = False
    """Its candidates are only the nearest things known."""
    is_several: bool = False
    """Its candidates were all named, where one is wanted."""
    is_guess: bool = False
    sense: str = ""
    """How its slot is to take it, such as "up" for a price."""
    fields: "dict[str, Mention]" = Field(default_factory=dict)
    """The parts of a record, such as a line's product and quantity. A record has no value of its own."""
    start: int = Field(0, exclude=True)
    end: int = Field(0, exclude=True)
    strength: Strength = Field(Strength.EXACT, exclude=True)

    @property
    def is_resolved(self) -> bool:
        return all(part.is_resolved for part in self.fields.values()) if self.fields else self.value is not None

    @property
    def parts(self) -> "list[Mention]":
        """A record's fields, or else itself."""
        return list(self.fields.values()) or [self]

    @property
    def is_ambiguous(self) -> bool:
        return bool(self.candidates) and not self.is_unknown

    @property
    def is_name(self) -> bool:
        """Whether it stands for a known thing or things, and not for a figure or a date."""
        return bool(self.label or self.candidates)

    @property
    def options(self) -> list[Option]:
        return [Option(id=c.value if isinstance(c.value, str) else c.label, label=c.label) for c in self.candidates]

    @property
    def meanings(self) -> list[Candidate]:
        return (
            [Candidate(value=self.value, label=self.label or self.text)] if self.is_resolved else list(self.candidates)
        )

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def resolved_to(self, candidate: Candidate) -> "Mention":
        return Mention(kind=self.kind, text=self.text, value=candidate.value, label=candidate.label)

    def may_be(self, other: "Mention") -> bool:
        """Whether the two could stand for one thing."""
        values = [meaning.value for meaning in other.meanings]
        return self.kind == other.kind and any(meaning.value in values for meaning in self.meanings)


def record(fields: dict[str, Mention]) -> Mention:
    return Mention(kind="record", text=" ".join(part.text for part in fields.values()), fields=fields)
