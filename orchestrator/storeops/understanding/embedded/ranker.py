"""One linear model for every choice among labels: a weight for each pair of a feature and a part of a label.

Labels share parts ("is a slot", "is a quantity", "is this skill's quantity"), so what is learnt from thousands
of examples of one skill helps a skill that has ten.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from storeops.understanding.embedded.features import Floats

Hashes = NDArray[np.uint32]
Label = tuple[str, ...]

_PLACES_A_LESSON, _FEWEST_BITS, _MOST_BITS = 200, 20, 24
"""Pairs that share a place add noise to each other, so most places are left empty."""
_NEGLIGIBLE = 0.02
_SCRAMBLE = np.uint32(2654435761)
_EPOCHS, _BATCHES = 8, 12
_STEP, _DAMPING, _DECAY = 0.14, 0.003, 0.03


class Lesson(NamedTuple):
    features: Hashes
    """A row for each case. All choose among the same labels."""
    labels: tuple[Label, ...]
    right: Sequence[int]


def hashed(features: Iterable[str]) -> list[int]:
    return [crc32(feature.encode()) for feature in features]


def rows(*cases: Iterable[str]) -> Hashes:
    return np.array([hashed(features) for features in cases], np.uint32)


class Ranker:
    def __init__(self, weights: Floats) -> None:
        self.weights = weights

    def probabilities(self, features: Hashes, labels: tuple[Label, ...]) -> Floats:
        """A row for each case, and a column for each label."""
        scores = self.weights[_places(features, labels, len(self.weights))].sum(axis=2, dtype=np.float32)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    @classmethod
    def trained(cls, lessons: Sequence[Lesson]) -> "Ranker":
        """Softmax regression by AdaGrad. scikit-learn's has one set of labels for all cases, and shares no parts."""
        size = 1 << min(max((len(lessons) * _PLACES_A_LESSON).bit_length(), _FEWEST_BITS), _MOST_BITS)
        batches = [_Batch(lessons[first::_BATCHES], size) for first in range(min(_BATCHES, len(lessons)))]
        weights, squares = np.zeros(size, np.float32), np.full(size, _DAMPING, np.float32)
        for batch in batches * _EPOCHS:
            own = weights[batch.used]
            gradient = batch.gradient(own) + _DECAY * own
            squares[batch.used] += gradient * gradient
            weights[batch.used] = own - _STEP * gradient / np.sqrt(squares[batch.used])
        weights[np.abs(weights) < _NEGLIGIBLE] = 0
        return cls(weights.astype(np.float16))


class _Batch:
    def __init__(self, lessons: Sequence[Lesson], size: int) -> None:
        from scipy.sparse import csr_matrix

        places = [_places(lesson.features, lesson.labels, size) for lesson in lessons]
        shapes = np.array([each.shape for each in places])
        self._sizes = np.repeat(shapes[:, 1], shapes[:, 0])
        self._firsts = np.cumsum(self._sizes) - self._sizes
        self._right = self._firsts + np.concatenate([lesson.right for lesson in lessons])
        flat = np.concatenate([each.ravel() for each in places])
        is_used = np.zeros(size, np.bool_)
        is_used[flat] = True
        self.used, column_at = np.flatnonzero(is_used), np.empty(size, np.int32)
        column_at[self.used] = np.arange(len(self.used))
        columns = column_at[flat]
        ends = np.cumsum([0, *np.repeat(shapes[:, 2], shapes[:, 0] * shapes[:, 1])])
        self._matrix = csr_matrix((np.ones(len(flat), np.float32), columns, ends), (len(ends) - 1, len(self.used)))

    def gradient(self, weights: Floats) -> Floats:
        scores = self._matrix @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self._firsts), self._sizes))
        errors = odds / np.repeat(np.add.reduceat(odds, self._firsts), self._sizes)
        errors[self._right] -= 1
        return np.asarray(self._matrix.T @ errors)


def _places(features: Hashes, labels: tuple[Label, ...], size: int) -> Hashes:
    """For each case and label, where its weights are. `size` is a power of two."""
    pairs = (features[:, None, None, :] ^ _parts(labels)[None, :, :, None]) * _SCRAMBLE
    return np.asarray(pairs >> np.uint32(33 - size.bit_length())).reshape(len(features), len(labels), -1)


@lru_cache(4096)
def _parts(labels: tuple[Label, ...]) -> Hashes:
    # Scrambled, since the checksums of similar texts differ by similar bits.
    return rows(*labels) * _SCRAMBLE
