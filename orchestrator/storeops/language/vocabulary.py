"""The everyday language of requests, learnt from the examples. What is not in it may be a name."""

from collections import Counter
from itertools import pairwise

from storeops.language.text import BREAK, is_han, units

_FREQUENT, _GRAMMAR, _RICH = 5, 200, 50_000
_ENDINGS = ("s", "es", "ed", "d", "ing", "ly", "'s")


class Vocabulary:
    def __init__(self, talk: str) -> None:
        """`talk` is the examples, a line each, without the things that they name."""
        found = [BREAK, *units(talk), BREAK]
        self._units, self._pairs = Counter(found), Counter(pairwise(found))
        self.is_rich = len(found) >= _RICH
        """Whether it is large enough for a word to be odd just by not being in it."""

    def is_everyday(self, text: str, *, frequent: bool = False) -> bool:
        """Whether requests use these words, or with `frequent`, use them often."""
        least, found = _FREQUENT if frequent else 2, units(text)
        # Words that are each common may still make a name together, unless one at an end is mere grammar.
        if len(found) > 1 and (is_han(text) or max(self.uses(found[0]), self.uses(found[-1])) < _GRAMMAR):
            return all(self._pairs[pair] >= least for pair in pairwise(found))
        return all(self.uses(unit) >= least for unit in found)

    def uses(self, unit: str) -> int:
        return self._units[unit] or max(
            (self._units[unit.removesuffix(ending)] for ending in _ENDINGS if len(unit) > len(ending) + 2), default=0
        )

    def uses_of_pair(self, first: str, second: str) -> int:
        return self._pairs[first, second]
