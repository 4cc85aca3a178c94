"""Ranking texts for a question, and measuring how much of the question each one covers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storeops.knowledge.lexicon import bundled
from storeops.knowledge.postings import Fields, Postings, Visible, Weights, best_rows
from storeops.knowledge.question import Question


class Match(NamedTuple):
    position: int
    score: float


class TextIndex:
    """Plain texts, such as descriptions, indexed once and then matched against what someone needs."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = list(texts)
        self._postings = Postings((Fields("", "", text) for text in self._texts), Weights(0, 0, 1))

    def best_matches(self, query: str, limit: int = 3, *, min_coverage: float = 0.3) -> list[Match]:
        """Positions in `texts` with scores from 0 to 1, best first. An unrelated query gets none."""
        question = Question(query, Visible(self._postings, np.ones(len(self._texts), np.bool_)), bundled())
        rows = best_rows(self._postings.scores(question.terms), limit + 20)
        matches = [Match(row, question.coverage(question.terms_in(self._texts[row]))) for row in rows]
        matches.sort(key=lambda match: -match.score)
        return [m for m in matches[:limit] if m.score >= max(min_coverage, 0.7 * matches[0].score)]
