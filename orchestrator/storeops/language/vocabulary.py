"""The everyday language of requests, learnt from the examples. What is not in it may be a name."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from storeops.language.text import BREAK, is_han, units

_FREQUENT, _GRAMMAR = 5, 200
_ENDINGS = ("s", "es", "ed", "d", "ing", "ly", "'s")


class Vocabulary:
    def __init__(self, examples: Mapping[str, Sequence[str]], phrases: Iterable[str]) -> None:
        by_intent = {intent: units("\n".join(["", *lines, ""])) for intent, lines in examples.items()}
        self._examples = {intent: " ".join(["", *found, ""]) for intent, found in by_intent.items()}
        everything = [unit for found in by_intent.values() for unit in found] + units("\n".join(["", *phrases, ""]))
        self._units, self._pairs = Counter(everything), Counter(pairwise(everything))

    def is_everyday(self, text: str, *, frequent: bool = False) -> bool:
        """Whether requests use these words, or with `frequent`, use them often."""
        least, found = _FREQUENT if frequent else 1, units(text)
        # Words that are each common may still make a name together, unless one at an end is mere grammar.
        if len(found) > 1 and (is_han(text) or max(self._uses(found[0]), self._uses(found[-1])) < _GRAMMAR):
            return all(self._pairs[pair] >= least for pair in pairwise(found))
        return all(self._uses(unit) >= least for unit in found)

    def strangers(self, found: Sequence[str]) -> list[range]:
        """The runs of units that requests never use. `found` starts and ends with `BREAK`."""
        runs: list[range] = []
        for at in range(1, len(found) - 1):
            if not self._is_known(*found[at - 1 : at + 2]):
                runs.append(range(runs.pop().start if runs and runs[-1].stop == at else at, at + 1))
        # Two common characters side by side are a turn of phrase that the examples lack, not a name.
        return [run for run in runs if len(run) > 2 or any(self._uses(found[at]) < _FREQUENT * 4 for at in run)]

    def may_precede(self, unit: str, kind: str) -> bool:
        return (unit, f"{{{kind}}}") in self._pairs

    def may_follow(self, unit: str, kind: str) -> bool:
        return (f"{{{kind}}}", unit) in self._pairs

    def has_said(self, intent: str, phrase: Sequence[str]) -> bool:
        return " ".join(["", *phrase, ""]) in self._examples.get(intent, "")

    def _is_known(self, before: str, unit: str, after: str) -> bool:
        if unit == BREAK or unit.startswith("{"):
            return True
        if is_han(unit):
            return (before, unit) in self._pairs or (unit, after) in self._pairs
        return self._uses(unit) > 0

    def _uses(self, unit: str) -> int:
        return self._units[unit] or max(
            (self._units[unit.removesuffix(ending)] for ending in _ENDINGS if len(unit) > len(ending) + 2), default=0
        )
