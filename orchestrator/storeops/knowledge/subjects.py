"""Which of the usual subjects of shop rules a text is about. Two texts may share a subject and no word."""

from collections import Counter, defaultdict
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from storeops.knowledge.lexicon import bundled, bundled_lines
from storeops.knowledge.terms import is_han, phrase_terms, pieces, terms

_SHARPNESS = 3


class Subjects:
    """A text's score for a subject sums its terms there. A term that many subjects have counts for less."""

    def __init__(self) -> None:
        self._words: dict[str, list[str]] = defaultdict(list)
        for line in (*bundled_lines("subjects.en"), *bundled_lines("subjects.zh")):
            name, _, words = line.partition(": ")
            self._words[name] += words.split()
        by_subject = [_weighted_terms(words) for words in self._words.values()]
        counts = Counter(found for own in by_subject for found in own)
        self._rows = {found: row for row, found in enumerate(counts)}
        self._weights = np.zeros((len(counts), len(by_subject)), np.float32)
        for column, own in enumerate(by_subject):
            for found, weight in own.items():
                self._weights[self._rows[found], column] = weight / counts[found] ** 0.5
        self.scores = lru_cache(maxsize=1024)(self._scores)

    def _scores(self, text: str) -> NDArray[np.float64]:
        rows = sorted({self._rows[found] for found in terms(text, set()).tolist() if found in self._rows})
        return np.asarray(self._weights[rows].sum(axis=0), np.float64)

    def words(self, scores: NDArray[np.float64]) -> dict[str, float]:
        """The words of the two likeliest subjects, each with its subject's strength from 0 to 1."""
        strengths, listed = leading(scores) * min(scores.max(), 1), list(self._words.values())
        likeliest = np.argsort(strengths, kind="stable")[-2:].tolist()
        return {word: float(strengths[at]) for at in likeliest if strengths[at] > 0.25 for word in listed[at]}


def leading(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """A unit vector in which the best subjects stand out, or zeros."""
    raised = scores**_SHARPNESS
    return raised / (float(np.linalg.norm(raised)) or 1)


@cache
def subjects() -> Subjects:
    return Subjects()


def _weighted_terms(words: list[str]) -> dict[int, float]:
    weights: dict[int, float] = {}
    for word in words:
        own = pieces(word)
        entry, phrase = bundled().entry(own), phrase_terms(own)
        weight = (entry.weight if entry else 1) * (0.6 if len(own) == 1 and is_han(word) else 1)
        for found in phrase if weight else ():
            weights[found] = max(weights.get(found, 0), weight / len(phrase))
    return weights
