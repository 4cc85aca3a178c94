"""A message with the things in it recognised."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from operator import itemgetter
from typing import Self

from storeops.language.mention import Mention, Strength
from storeops.language.text import BREAK, HAN, unit_spans
from storeops.language.vocabulary import Vocabulary
from storeops.language.words import Lexicon

Span = tuple[int, int]
_PAUSE = re.compile(rf"(?<=\S\S[{HAN}]) (?=\S\S)|(?<=\S\S\d) (?=[{HAN}]\S)")
_CLAUSE = re.compile(r"(?:[^,;!?。\n.]|(?<=\S)\.(?=\S)|(?<=\d),(?=\d{3}))+[?!]*")


@dataclass(frozen=True)
class Utterance:
    text: str
    """In lower case, with full-width forms made plain."""
    original: str
    mentions: Sequence[Mention]
    """One reading of each stretch, in text order."""
    readings: Sequence[Mention]
    """Every reading, the passed-over ones included."""
    words: Lexicon
    vocabulary: Callable[[], Vocabulary]
    guess: Callable[[str, int, int], Mention | None]
    skill: str = ""
    """The skill whose slots are being filled."""
    kinds: Collection[str] = ()
    """What that skill has a use for."""
    struck: Sequence[Mention] = ()
    """Things that this message takes out of the request under way."""

    def of(self, *kinds: str) -> list[Mention]:
        """Mentions of these kinds, less those ruled out ("not the red one")."""
        ruled_out = {mention.start for mention in self.ruled_out}
        return [mention for mention in self.mentions if mention.kind in kinds and mention.start not in ruled_out]

    @cached_property
    def ruled_out(self) -> list[Mention]:
        return [
            mention
            for mention, later in zip_longest(self.mentions, self.mentions[1:])
            if mention in self.struck
            or self.words["rules_out"].end(self.before(mention))
            or self._is_retracted(mention, later)
        ]

    def _is_retracted(self, mention: Mention, later: Mention | None) -> bool:
        """As the 6 is in "6 broken, sorry, I mean 4"."""
        if later is None or later.is_name != mention.is_name:
            return False
        return self.words["retracts"].occur_in(self.between(mention, later))

    def before(self, mention: Mention) -> str:
        return self.text[: mention.start]

    def after(self, mention: Mention) -> str:
        return self.text[mention.end :]

    def between(self, one: Mention, other: Mention) -> str:
        return self.talk[min(one.end, other.end) : max(one.start, other.start)]

    @cached_property
    def strangers(self) -> list[range]:
        """The runs of `units` that requests never use."""
        return self.vocabulary().strangers([unit for unit, _, _ in self.units])

    def mention(self, kind: str, start: int, end: int, value: object = None) -> Mention:
        return Mention(kind=kind, text=self.original[start:end], start=start, end=end, value=value)

    @cached_property
    def pattern(self) -> str:
        """The text with each mention replaced by its kind, which is what the embedded classifier reads."""
        pieces, position = [], 0
        for mention in self.mentions:
            pieces += [self.text[position : mention.start], f"{{{mention.kind}}}"]
            position = mention.end
        return " ".join("".join([*pieces, self.text[position:]]).split())

    @cached_property
    def talk(self) -> str:
        """The text with its mentions blanked out, at the same offsets."""
        return blanked(self.text, ((mention.start, mention.end) for mention in self.mentions))

    @cached_property
    def units(self) -> list[tuple[str, int, int]]:
        """The units of `pattern` with their offsets in `text`, between two breaks."""
        placeholders = [(f"{{{mention.kind}}}", mention.start, mention.end) for mention in self.mentions]
        inside = sorted([*unit_spans(self.talk), *placeholders], key=lambda unit: unit[1])
        return [(BREAK, 0, 0), *inside, (BREAK, len(self.text), len(self.text))]

    @cached_property
    def clauses(self) -> list[Span]:
        unbroken = blanked(self.text, ((mention.start, mention.end) for mention in self.mentions), "_")
        turnings = [found.span() for found in self.words["but", "because"].find(unbroken)]
        unbroken = blanked(unbroken, [*turnings, *self._pauses(unbroken)], ",")
        return [found.span() for found in _CLAUSE.finditer(unbroken) if found[0].strip()]

    def _pauses(self, unbroken: str) -> Iterator[Span]:
        """Spaces that stand for commas, as they do in Chinese typed on a phone."""
        figures = {mention.start for mention in self.mentions if not mention.is_name}
        for found in _PAUSE.finditer(self.text) if " " in unbroken else ():
            before = unbroken[: found.start()]
            leads_on = self.words["prohibition", "negator"].end(before) or self.words["leads_on"].end(before)
            if unbroken[found.start()] == " " and found.end() not in figures and not leads_on:
                yield found.span()

    def without_clauses(self, opening: str) -> Self:
        """The same message, less the clauses that open with a word from this list."""
        return self.without([span for span in self.clauses if self.words[opening].begin(self.text[slice(*span)])])

    def clause_of(self, mention: Mention) -> Span:
        at = bisect_right(self.clauses, mention.start, key=itemgetter(1))
        return self.clauses[at] if at < len(self.clauses) else (0, len(self.text))

    def part(self, start: int, end: int) -> Self:
        return self.without([(0, start), (end, len(self.text))])

    def without(self, spans: Sequence[Span]) -> Self:
        """The same message with these stretches blanked out."""

        def kept(mentions: Sequence[Mention]) -> list[Mention]:
            return [mention for mention in mentions if not any(mention.overlaps(*span) for span in spans)]

        text, original = blanked(self.text, spans), blanked(self.original, spans)
        return replace(self, text=text, original=original, mentions=kept(self.mentions), readings=kept(self.readings))

    def read_for(self, skill: str, kinds: Collection[str]) -> Self:
        """Where words have several readings, prefer one that this skill has a use for."""

        def best(mention: Mention) -> Mention | None:
            if mention.kind in kinds:
                return mention
            for other in self.readings:
                if other.kind in kinds and other.strength and (other.start, other.end) == (mention.start, mention.end):
                    return other
            return mention if mention.strength > Strength.SHAPE else None

        return replace(self, skill=skill, kinds=kinds, mentions=[found for found in map(best, self.mentions) if found])


def choose_among(readings: Iterable[Mention]) -> list[Mention]:
    """The longest readings that do not overlap, then the strongest, in text order."""
    chosen: list[Mention] = []
    taken: set[int] = set()
    for mention in sorted(readings, key=lambda mention: (mention.start - mention.end, -mention.strength)):
        if mention.strength > Strength.WEAK and taken.isdisjoint(range(mention.start, mention.end)):
            chosen.append(mention)
            taken.update(range(mention.start, mention.end))
    return sorted(chosen, key=lambda mention: mention.start)


def blanked(text: str, spans: Iterable[Span], filler: str = " ") -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filler * (end - start)
    return "".join(characters)
