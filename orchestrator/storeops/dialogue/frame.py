"""A request as it is understood so far."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field

from storeops.core.frozen import Frozen
from storeops.language.mention import Mention

_LONGEST_WORDS = 2000


class Frame(Frozen):
    """A skill, with the slots that have been filled."""

    skill: str
    words: str
    """What the user typed for it, corrections included."""
    slots: dict[str, list[Mention]] = Field(default_factory=dict)
    confidence: float | None = None
    unused: list[Mention] = Field(default_factory=list)
    """Words that bear on it and that no slot took. An answer names them, and no change is proposed with any."""
    asks_only: bool = False
    """A question about a change, which must not lead to one."""
    is_withheld: bool = False
    """A model did not answer it, perhaps for its words, so those are not sent again with later messages."""
    page: int = 0
    """How many times more of its answer has been asked for."""
    settled_in: str = ""
    """The turn in which its change was made, or sent for approval."""
    awaits_approval: bool = False
    corrects: str = ""
    """The turn of a settled change that this is the right version of."""
    condition: str = ""
    """Only in what 0.1.0 stored."""

    @property
    def mentions(self) -> Iterator[Mention]:
        return (part for held in self.slots.values() for mention in held for part in mention.parts)

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def amended(self, slots: dict[str, list[Mention]], words: str) -> "Frame":
        """The same request after one more message about it."""
        said = self.words if self.words.endswith(words) else f"{self.words} / {words}"
        return Frame(
            skill=self.skill,
            words=said[-_LONGEST_WORDS:],
            slots={name: held for name, held in slots.items() if held},
            asks_only=self.asks_only,
            is_withheld=self.is_withheld,
            corrects=self.settled_in or self.corrects,
        )
