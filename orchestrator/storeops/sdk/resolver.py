"""A resolver finds one kind of thing in a message, and says what it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from storeops.language.expressions import Number, find_numbers
from storeops.language.mention import Candidate, Mention
from storeops.language.text import fold, normalise
from storeops.language.vocabulary import Vocabulary
from storeops.language.words import Lexicon
from storeops.sdk.tool import Call


@dataclass(frozen=True)
class Scene:
    """One message, or one span of it, as a resolver sees it."""

    text: str
    """In lower case and simplified Chinese, with full-width forms made plain."""
    original: str
    """The same, at the same offsets, in the case it was typed in."""
    numbers: Sequence[Number]
    words: Lexicon
    vocabulary: Callable[[], Vocabulary]
    call: Call
    max_options: int
    most: int | None = None
    """How many candidates to list in place of `max_options`, where all of them are wanted."""

    def about(self, text: str, *, most: int | None = None) -> "Scene":
        """The scene for other words in the same setting, such as a span to resolve."""
        original = normalise(text)
        folded = fold(original)
        return replace(self, text=folded, original=original, numbers=find_numbers(folded), most=most)

    @property
    def in_digits(self) -> str:
        """The text with its numbers in digits, as names have them: 五号电池 is 5号电池."""
        pieces, position = [], 0
        for number in self.numbers:
            if not (typed := self.text[number.start : number.end]).isdigit():
                digits = f"{number.value.normalize():f}".zfill(len(typed) if typed[0] in "零〇" else 0)
                pieces += [self.text[position : number.start], digits]
                position = number.end
        return "".join([*pieces, self.text[position:]])

    def mention(self, kind: str, start: int, end: int, value: Any = None, **fields: Any) -> Mention:
        return Mention(kind=kind, text=self.original[start:end], start=start, end=end, value=value, **fields)

    def choice(
        self, kind: str, start: int, end: int, ids: Iterable[str], label: Callable[[str], str], **fields: Any
    ) -> Mention:
        """A mention of one of these things: resolved if there is just one, and otherwise with options in id order."""
        ordered = sorted(ids)
        if len(ordered) == 1 and not fields.get("is_unknown"):
            return self.mention(kind, start, end, ordered[0], label=label(ordered[0]), **fields)
        shown = tuple(Candidate(value=id_, label=label(id_)) for id_ in ordered[: self.most or self.max_options])
        return self.mention(kind, start, end, candidates=shown, left_out=len(ordered) - len(shown), **fields)


class Resolver(ABC):
    kinds: tuple[str, ...]
    """What it finds. In example utterances, each is written as a placeholder: `{kind}`."""

    @abstractmethod
    def find(self, scene: Scene) -> Iterable[Mention]:
        """Every reading, overlapping or not. It runs on every message, so it must be quick."""

    def resolve(self, scene: Scene, kinds: Sequence[str]) -> Mention | None:
        """What the scene's whole text stands for, given that it names one of `kinds`. None if nothing comes near."""
        found = [mention for mention in self.find(scene) if mention.kind in kinds]
        longest = max((mention.end - mention.start for mention in found), default=0)
        best = best_of((mention for mention in found if mention.end - mention.start == longest), kinds)
        return best or best_of([self.guess(scene, 0, len(scene.text))], kinds)

    def find_in_example(self, scene: Scene) -> Iterable[Mention]:
        """What a grammar finds in an example, where `scene.call` has no backend. It need not be marked there."""
        return ()

    def guess(self, scene: Scene, start: int, end: int) -> Mention | None:
        """A second look at unknown words that stand where one is expected: a typo, perhaps."""
        return None

    def as_heard(self, example: str) -> str:
        """An example utterance with `{kind}` in place of what this would find in it.

        Other packs' examples may spell out such a thing, and would otherwise lose every message that names it.
        """
        return example


def best_of(readings: Iterable[Mention | None], kinds: Sequence[str]) -> Mention | None:
    """Of several readings of one span: a known thing before an unknown one, then by strength, then by `kinds`."""

    def rank(mention: Mention) -> tuple[bool, int, int]:
        return not (mention.is_resolved or mention.is_ambiguous), -mention.strength, kinds.index(mention.kind)

    return min((mention for mention in readings if mention and mention.kind in kinds), key=rank, default=None)
