"""A message with the things in it found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from storeops.language.mention import Mention, Strength
from storeops.language.words import Lexicon


@dataclass(frozen=True)
class Utterance:
    text: str
    """In lower case, with full-width forms made plain."""
    original: str
    """The same, at the same offsets, as it was typed."""
    mentions: Sequence[Mention]
    """The likeliest reading of each stretch, in text order."""
    readings: Sequence[Mention]
    """Every reading, overlapping or not."""
    words: Lexicon

    def of(self, *kinds: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind in kinds]

    def before(self, mention: Mention) -> str:
        return self.text[: mention.start]

    def after(self, mention: Mention) -> str:
        return self.text[mention.end :]

    def mention(self, kind: str, start: int, end: int, value: object = None) -> Mention:
        return Mention(kind=kind, text=self.original[start:end], start=start, end=end, value=value)

    @cached_property
    def pattern(self) -> str:
        """The text with each mention replaced by its kind: "delist {product}"."""
        return pattern_of(self.text, ((mention.start, mention.end, mention.kind) for mention in self.mentions))

    @cached_property
    def talk(self) -> str:
        """The text with its mentions blanked out, at the same offsets."""
        return blanked(self.text, ((mention.start, mention.end) for mention in self.mentions))


def pattern_of(text: str, things: Iterable[tuple[int, int, str]]) -> str:
    pieces, position = [], 0
    for start, end, kind in things:
        pieces += [text[position:start], f"{{{kind}}}"]
        position = end
    return " ".join("".join([*pieces, text[position:]]).split())


def choose_among(readings: Iterable[Mention]) -> list[Mention]:
    """The longest readings that do not overlap, then the strongest, in text order."""
    chosen: list[Mention] = []
    taken: set[int] = set()
    for mention in sorted(readings, key=lambda mention: (mention.start - mention.end, -mention.strength)):
        if mention.strength > Strength.WEAK and taken.isdisjoint(range(mention.start, mention.end)):
            chosen.append(mention)
            taken.update(range(mention.start, mention.end))
    return sorted(chosen, key=lambda mention: mention.start)


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)
