"""The learnt judgement: which recalled chunk answers best, and how likely it is that it answers at all.

`python -m tests.training.judgement` makes the weights.
"""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from storeops.knowledge import features
from storeops.knowledge.meeting import Array, Meeting

WEIGHTS = files("storeops_prompts") / "knowledge" / "judgement.json"


class Judgement(NamedTuple):
    need: Array
    """Logistic regression, with its constant last: will the answer use this word of the question?"""
    merit: Array
    """A linear ranking of the chunks."""
    hidden: Array
    """With `output`, a network of one layer that gives the confidence. Each has its constants last."""
    output: Array

    def of_chunks(self, meeting: Meeting) -> dict[str, Array]:
        return features.of_chunks(meeting, _chance(_affine(features.of_words(meeting.words), self.need)))

    def of_answer(self, meeting: Meeting) -> tuple[Array, Array]:
        """Each chunk's merit, and the features of answering with the best."""
        chunks = self.of_chunks(meeting)
        merits = np.column_stack(list(chunks.values())) @ self.merit
        return merits, np.array(list(features.of_answer(meeting, chunks, merits).values()))

    def weigh(self, meeting: Meeting) -> tuple[Array, float]:
        """Each chunk's share of the best one's standing, and the chance that the best ones hold the answer."""
        merits, answer = self.of_answer(meeting)
        confidence = _chance(_affine(np.tanh(_affine(answer, self.hidden)), self.output))
        return standing(merits), float(confidence)


def standing(merits: Array) -> Array:
    """Merits are log odds. At this scale, a share of 0.65 means about a ninth of the best one's odds."""
    return np.exp((merits - float(merits.max())) / 5)


@cache
def learnt() -> Judgement:
    return Judgement(**{name: np.array(rows) for name, rows in json.loads(WEIGHTS.read_text("utf-8")).items()})


def _affine(values: Array, weights: Array) -> Array:
    return np.asarray(values @ weights[:-1] + weights[-1])


def _chance(log_odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-20, 20))))
