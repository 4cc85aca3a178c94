"""The everyday language of requests, learnt from the examples. What is not in it may be a name."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from typing import IO, Self

from pydantic_core import from_json, to_json

from storeops.language.text import BREAK, is_han, units

_FREQUENT, _GRAMMAR, _RICH = 5, 200, 50_000
_WORDS_A_USE = 40_000
"""The more examples there are, the more things are mentioned in passing a few times."""
_ENDINGS = ("s", "es", "ed", "d", "ing", "ly", "'s")


class Vocabulary:
    def __init__(self, uses: Mapping[str, int], uses_of_pairs: Mapping[str, int]) -> None:
        self._units, self._pairs = uses, uses_of_pairs
        self.is_rich = sum(uses.values()) >= _RICH
        """Whether it is large enough for a word to be odd just by not being in it."""
        self._frequent = max(_FREQUENT, sum(uses.values()) // _WORDS_A_USE)

    @classmethod
    def of(cls, talk: str) -> Self:
        """`talk` is the examples, a line each, without the things that they name."""
        found = [BREAK, *units(talk), BREAK]
        return cls(Counter(found), Counter(map(" ".join, pairwise(found))))

    def write(self, file: IO[bytes]) -> None:
        file.write(to_json([self._units, self._pairs]))

    @classmethod
    def read(cls, file: IO[bytes]) -> Self:
        return cls(*from_json(file.read(), cache_strings=False))

    def is_everyday(self, text: str, *, frequent: bool = False) -> bool:
        """Whether requests use these words, or with `frequent`, use them often."""
        least, found = self._frequent if frequent else 2, units(text)
        # Words that are each common may still make a name together, unless one at an end is mere grammar.
        if len(found) > 1 and (is_han(text) or max(self.uses(found[0]), self.uses(found[-1])) < _GRAMMAR):
            return all(self.uses_of_pair(*pair) >= least for pair in pairwise(found))
        return all(self.uses(unit) >= least for unit in found)

    def is_out_of_place(self, before: str, word: str, after: str) -> bool:
        """Whether requests never use this English word in such company, so that here it may be a name.

        "The" goes with any noun, so one neighbour that is mere grammar shows nothing.
        """
        if not (word.isascii() and word.isalpha()) or self.uses(word) >= _GRAMMAR:
            return False
        usual = [left for left in units(before)[-1:] if self.uses_of_pair(left, word)]
        usual += [right for right in units(after)[:1] if self.uses_of_pair(word, right)]
        return len(usual) < 2 and all(self.uses(each) >= _GRAMMAR for each in usual)

    def uses(self, unit: str) -> int:
        if uses := self._units.get(unit):
            return uses
        stems = (unit.removesuffix(ending) for ending in _ENDINGS if len(unit) > len(ending) + 2)
        return max((self._units.get(stem, 0) for stem in stems), default=0)

    def uses_of_pair(self, first: str, second: str) -> int:
        return self._pairs.get(f"{first} {second}", 0)
