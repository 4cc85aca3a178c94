"""A resolver finds one kind of thing in a message, and says what it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from storeops.language.expressions import Number
from storeops.language.mention import Candidate, Mention
from storeops.language.vocabulary import Vocabulary
from storeops.language.words import Lexicon
from storeops.sdk.tool import Call


@dataclass(frozen=True)
class Scene:
    """One message, as a resolver sees it."""

    text: str
    """In lower case, with full-width forms made plain."""
    original: str
    """The same, at the same offsets, in the case it was typed in."""
    numbers: Sequence[Number]
    words: Lexicon
    vocabulary: Callable[[], Vocabulary]
    call: Call
    max_options: int

    def mention(self, kind: str, start: int, end: int, value: Any = None, **fields: Any) -> Mention:
        return Mention(kind=kind, text=self.original[start:end], start=start, end=end, value=value, **fields)

    def choice(
        self, kind: str, start: int, end: int, ids: Iterable[str], label: Callable[[str], str], **fields: Any
    ) -> Mention:
        """A mention of one of these things: resolved if there is just one, and otherwise with options in id order."""
        ordered = sorted(ids)
        if len(ordered) == 1 and not fields.get("is_unknown"):
            return self.mention(kind, start, end, ordered[0], label=label(ordered[0]), **fields)
        shown = tuple(Candidate(value=id_, label=label(id_)) for id_ in ordered[: self.max_options])
        return self.mention(kind, start, end, candidates=shown, left_out=len(ordered) - len(shown), **fields)


class Resolver(ABC):
    kinds: tuple[str, ...]
    """What it finds. In example utterances, each is written as a placeholder: `{kind}`."""

    @abstractmethod
    def find(self, scene: Scene) -> Iterable[Mention]:
        """Every reading, overlapping or not. The engine keeps the longest, then the strongest."""

    def guess(self, scene: Scene, start: int, end: int) -> Mention | None:
        """A second look at unknown words that stand where one is expected: a typo, perhaps."""
        return None

    def as_heard(self, example: str) -> str:
        """An example utterance with `{kind}` in place of what this would find in it.

        Other packs' examples may spell out such a thing, and would otherwise lose every message that names it.
        """
        return example
