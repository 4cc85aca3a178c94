"""A message as a row of tokens, in which each thing that was found is one token."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from storeops.language.expressions import find_numbers
from storeops.language.expressions.numbering import find_numbering
from storeops.language.text import BREAK, HAN, LETTERS
from storeops.sdk.slot import EARLIER
from storeops.sdk.utterance import blanked, pattern_of

UNKNOWN = "name"
"""The kind of what stands where a name would, and is nothing known."""

# A space between Chinese characters is a comma, as typed on a phone.
_TOKEN = re.compile(
    rf"[{HAN}]|[{LETTERS}]+(?:'[a-z]+)?|\d+(?:[.,]\d+)*|[?%+@]|([,.;:!、。\n]+|(?<=[{HAN}]) +(?=[{HAN}]))"
)
_STEM = 6


class Token(NamedTuple):
    key: str
    start: int
    end: int


class Thing(NamedTuple):
    start: int
    end: int
    kinds: tuple[str, ...]
    """What it may be, the likeliest first."""
    is_name: bool = False


def tokens_in(text: str) -> list[Token]:
    return [
        Token(BREAK if found[1] else "0" if found[0][0].isdigit() else found[0].replace("'", "")[:_STEM], *found.span())
        for found in _TOKEN.finditer(text)
    ]


@dataclass(frozen=True)
class Sentence:
    text: str
    things: Sequence[Thing]
    doubt: float = 0.0
    """The odds that a name was passed over."""

    @cached_property
    def _unnumbered(self) -> str:
        """A list's numbering says nothing."""
        marks = find_numbering(self.text)
        return blanked(self.text, marks) if marks else self.text

    @cached_property
    def tokens(self) -> list[Token]:
        inside = {at for thing in self.things for at in range(thing.start, thing.end)}
        talk = [token for token in tokens_in(self._unnumbered) if token.start not in inside]
        return sorted(
            [*talk, *(Token(f"{{{t.kinds[0]}}}", t.start, t.end) for t in self.things)], key=lambda t: t.start
        )

    @cached_property
    def keys(self) -> list[str]:
        return [token.key for token in self.tokens]

    @cached_property
    def pattern(self) -> str:
        """What the classifier of intents reads. Words that only seem to be a thing stay as they are."""
        sure = [thing for thing in self.things if thing.kinds[0] not in (UNKNOWN, EARLIER)]
        rates = {thing for before, thing in pairwise(sure) if self._is_rate(before, thing)}
        return pattern_of(self._unnumbered, ((t.start, t.end, t.kinds[0]) for t in sure if t not in rates))

    def _is_rate(self, figure: Thing, unit: Thing) -> bool:
        """The "a kilo" of "3.20 a kilo" stays as words, since it is no amount and its unit says much."""
        is_beside = figure.kinds[0] in ("money", "number") and not self.text[figure.end : unit.start].strip()
        words = self.text[unit.start : unit.end]
        return is_beside and unit.kinds[0] == "quantity" and all(n.value == 1 for n in find_numbers(words))

    @cached_property
    def clauses(self) -> list[int]:
        """For each token, the number of its clause."""
        numbers, clause = [], 0
        for key in self.keys:
            numbers.append(clause)
            clause += key in (BREAK, "?")
        return numbers

    @cached_property
    def stretches(self) -> list[range]:
        """The runs of words between things and punctuation."""
        runs: list[range] = []
        for at, key in enumerate(self.keys):
            if key.isalnum():
                runs.append(range(runs.pop().start if runs and runs[-1].stop == at else at, at + 1))
        return runs

    @cached_property
    def places_by_group(self) -> dict[str, list[int]]:
        """Where the things of each kind stand. All names are one group."""
        places = defaultdict(list)
        for thing in self.things:
            places["name" if thing.is_name else thing.kinds[0]].append(self.place_of(thing))
        return places

    @cached_property
    def kinds_by_clause(self) -> dict[int, Counter[str]]:
        kinds: dict[int, Counter[str]] = defaultdict(Counter)
        for thing in self.things:
            kinds[self.clauses[self.place_of(thing)]][thing.kinds[0]] += 1
        return kinds

    def place_of(self, thing: Thing) -> int:
        return bisect_left(self.tokens, thing.start, key=lambda token: token.start)

    def part(self, start: int, end: int) -> "Sentence":
        """The same offsets, with the rest blanked out."""
        things = [thing for thing in self.things if start <= thing.start < end]
        return Sentence(blanked(self.text, [(0, start), (end, len(self.text))]), things, self.doubt)
