"""The classifier that is trained from example utterances."""

import logging
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from storeops.core.errors import ConfigurationError, ModelError
from storeops.core.settings.embedded import EmbeddedSettings
from storeops.sdk.classifier import OUT_OF_SCOPE, Classification, Embedder, Query
from storeops.understanding.embedded.cache import ModelCache
from storeops.understanding.embedded.model import Model

logger = logging.getLogger("storeops")

Examples = Mapping[str, Sequence[str]]
"""Patterns by the name of their intent."""

_METHOD = ("calibration", "features", "model", "spelling", "training", "variants")
_SOURCE = "embedded"
_PATTERNS_KEPT = 1024
_NO_EMBEDDING = np.zeros(0, np.float32)


class EmbeddedClassifier:
    """Trains, or loads from the cache, at its first use. Threads may share it.

    `held_out` examples, if given, set confidence and rejection in place of cross-validation.
    """

    def __init__(
        self,
        examples: Examples,
        settings: EmbeddedSettings,
        embedder: Embedder | None = None,
        *,
        held_out: Examples | None = None,
    ) -> None:
        self._examples = _in_order(examples)
        if not self._examples.keys() - {OUT_OF_SCOPE}:
            raise ConfigurationError(f'The classifier needs examples of an intent besides "{OUT_OF_SCOPE}".')
        self._held_out = _in_order(held_out or {})
        self._settings = settings
        self._embedder, self.has_embedder = embedder, embedder is not None
        self._models: dict[str | None, Model] = {}
        self._training = threading.Lock()
        # With names and figures replaced, the same few patterns come up all day.
        self._rank_by_words = lru_cache(_PATTERNS_KEPT)(lambda pattern: self._model(None).rank(pattern, _NO_EMBEDDING))

    def classify(self, query: Query) -> Classification:
        offered = {intent.name for intent in query.intents} - {OUT_OF_SCOPE}
        ranking = self.rank(query.pattern)
        (best, confidence), (second, second_confidence) = ranking[:2]
        if best not in offered:
            outside = sum(probability for intent, probability in ranking if intent not in offered)
            return Classification(intent=None, confidence=min(outside, 1), source=_SOURCE)
        close = second in offered and second_confidence >= self._settings.rival_ratio * confidence
        rival = second if close else None
        return Classification(intent=best, confidence=confidence, rival=rival, source=_SOURCE)

    def rank(self, pattern: str) -> list[tuple[str, float]]:
        """Every intent and "oos" with its probability, best first."""
        if self._embedder:
            try:
                # The one text goes first, so that an embedder that is down is not sent every example.
                embedding = self._embedder.embed([pattern])[0]
                return self._model(self._embedder).rank(pattern, embedding)
            except ModelError as error:
                logger.warning("Classifying without the embedder: %s", error)
        return list(self._rank_by_words(pattern))

    def warm(self) -> Self:
        """Train now, and not at the first message."""
        self.rank("warm")
        return self

    def is_trained(self) -> bool:
        """Whether it can answer without training first."""
        return bool(self._models) or self._path(self._embedder).exists()

    def _path(self, embedder: Embedder | None) -> Path:
        inputs = self._examples, self._held_out, embedder and embedder.name, self._settings.outside_share
        return ModelCache(self._settings).path(_METHOD, *inputs)

    def _model(self, embedder: Embedder | None) -> Model:
        name = embedder.name if embedder else None
        if name not in self._models:
            with self._training:
                if name not in self._models:
                    self._models[name] = self._load_or_train(embedder)
        return self._models[name]

    def _load_or_train(self, embedder: Embedder | None) -> Model:
        cache, path = ModelCache(self._settings), self._path(embedder)
        if model := cache.load(path, Model.read):
            return model
        from storeops.understanding.embedded.training import train

        model = train(self._examples, self._held_out, embedder, self._settings.outside_share)
        cache.save(path, model)
        return model


def _in_order(examples: Examples) -> Examples:
    """A copy that is the same however the examples were gathered, and so trains the same model."""
    return {intent: sorted(examples[intent]) for intent in sorted(examples) if examples[intent]}
