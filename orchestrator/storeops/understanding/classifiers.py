"""The classifiers in use, built on first need."""

import threading
import time
from typing import TYPE_CHECKING

from sqlalchemy import select

from storeops.core.errors import ConfigurationError
from storeops.language.vocabulary import Vocabulary
from storeops.sdk.classifier import OUT_OF_SCOPE, Classification, Classifier, Query
from storeops.sdk.slot_types import WholeText
from storeops.storage.tables import examples as reviewed_examples

if TYPE_CHECKING:
    from storeops.runtime.services import Services
    from storeops.understanding.embedded.classifier import EmbeddedClassifier

_REVIEWS_FRESH_SECONDS = 60.0
_REVIEW_WEIGHT = 5  # A reviewed mistake must outweigh the examples that caused it.


class Classifiers:
    def __init__(self, services: "Services", chosen: Classifier | None) -> None:
        settings = services.settings
        self._services, self._chosen = services, chosen
        self._uses_model = settings.classifier != "embedded" and bool(settings.classifier or settings.llm.base_url)
        if self._uses_model and not chosen and not settings.llm.base_url:
            raise ConfigurationError(f"The {settings.classifier} classifier needs STOREOPS_LLM__BASE_URL.")
        self._lock = threading.RLock()
        self._embedded: EmbeddedClassifier | None = None
        self._chain: Classifier | None = None
        self._vocabulary: Vocabulary | None = None
        self._reviewed: list[tuple[str, str]] = []
        self._reviews_read_at = 0.0

    @property
    def main(self) -> Classifier:
        """The one that names each request's intent."""
        if self._chosen or not self._uses_model:
            return self._chosen or self.embedded
        with self._lock:
            if self._chain is None:
                from storeops.understanding.llm.chain import classifier_from

                self._chain = classifier_from(self._services.settings, _Current(self))
            return self._chain

    @property
    def embedded(self) -> "EmbeddedClassifier":
        """Trained on the packs' examples and the reviewed ones. It also weighs the clauses of a message."""
        with self._lock:
            if self._embedded is None or time.monotonic() - self._reviews_read_at > _REVIEWS_FRESH_SECONDS:
                return self.reload()
            return self._embedded

    def reload(self) -> "EmbeddedClassifier":
        from storeops.understanding.embedded.classifier import EmbeddedClassifier

        services, table = self._services, reviewed_examples.c
        with self._lock:
            with services.database.connect() as connection:
                rows = connection.execute(select(table.pattern, table.intent).order_by(table.reviewed_at))
                reviewed = list({row.pattern: row.intent for row in rows}.items())
            self._reviews_read_at = time.monotonic()
            if self._embedded is None or reviewed != self._reviewed:
                examples = {intent: list(lines) for intent, lines in services.registry.phrases.examples.items()}
                for resolver, _ in services.registry.resolvers:
                    for lines in examples.values():
                        lines += [heard for line in lines if (heard := resolver.as_heard(line)) != line]
                for pattern, intent in reviewed:
                    examples.setdefault(intent, []).extend([pattern] * _REVIEW_WEIGHT)
                embedder = services.embedder
                self._embedded = EmbeddedClassifier(examples, services.settings.embedded, embedder)
                self._reviewed = reviewed
            return self._embedded

    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None:
            registry = self._services.registry
            # Examples of free talk name all sorts of things, which must not pass for everyday words.
            talk = {n for n, s in registry.skills.items() if any(isinstance(t, WholeText) for t in s.slots.values())}
            known = registry.intent_names - talk - {OUT_OF_SCOPE}
            requests = {intent: lines for intent, lines in registry.phrases.examples.items() if intent in known}
            lists = registry.phrases.words.lists
            self._vocabulary = Vocabulary(
                requests, (p.lstrip("!") for name in lists if name != "injection" for p in lists[name])
            )
        return self._vocabulary

    def close(self) -> None:
        if close := getattr(self._chain, "close", None):
            close()


class _Current:
    """The embedded classifier as it is now, so that a chain keeps its connections when that is retrained."""

    def __init__(self, classifiers: Classifiers) -> None:
        self._classifiers = classifiers

    def classify(self, query: Query) -> Classification:
        return self._classifiers.embedded.classify(query)

    def rank(self, pattern: str) -> list[tuple[str, float]]:
        return self._classifiers.embedded.rank(pattern)
