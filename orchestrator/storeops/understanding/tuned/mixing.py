"""The linear models' probabilities and the encoder's, as one."""

import numpy as np

from storeops.core.settings.embedded import EmbeddedSettings
from storeops.understanding.embedded.features import Floats
from storeops.understanding.embedded.names import TOKEN
from storeops.understanding.embedded.ranker import Hashes, Label, Ranker, Subject
from storeops.understanding.embedded.sentence import Sentence
from storeops.understanding.tuned.encoder import Encoder
from storeops.understanding.tuned.pieces import INTENT

_SHARE, _SHARE_IN_NAMES = 0.6, 0.5
"""The encoder's. It counts for less in finding names, since it does not see what the catalogue matched."""
_EASING, _LEAST = 0.75, 1e-9


class TunedRanker(Ranker):
    def __init__(self, linear: Ranker, encoder: Encoder) -> None:
        super().__init__(linear.weights)
        self._encoder = encoder

    def reranked(self, pattern: str, intents: list[tuple[str, float]]) -> list[tuple[str, float]]:
        names, linear = [name for name, _ in intents], np.array([[odds for _, odds in intents]], np.float32)
        mixed = self._mixed(linear, tuple((name,) for name in names), Subject(INTENT, Sentence(pattern, [])))
        return sorted(zip(names, mixed[0].tolist(), strict=True), key=lambda pair: -pair[1])

    def probabilities(self, features: Hashes, labels: tuple[Label, ...], subject: Subject | None = None) -> Floats:
        linear = super().probabilities(features, labels)
        return self._mixed(linear, labels, subject) if subject else linear

    def _mixed(self, linear: Floats, labels: tuple[Label, ...], subject: Subject) -> Floats:
        """A weighted geometric mean. A plain mean was unsure of more messages, and misled no less for that."""
        share = _SHARE_IN_NAMES if subject.kind == TOKEN else _SHARE
        scores = (1 - share) * np.log(linear + _LEAST) + share * self._encoder.scores(subject, labels)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def eased(settings: EmbeddedSettings) -> EmbeddedSettings:
    """Two models mislead about as often at this threshold as one does at the usual."""
    return settings.model_copy(update={"sure_from": settings.sure_from * _EASING})
