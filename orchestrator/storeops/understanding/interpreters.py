"""The interpreters in use, built on first need. No turn waits for a retraining."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import select

from storeops.core.directory import Member, Store
from storeops.core.errors import ConfigurationError
from storeops.core.settings import Settings
from storeops.language.vocabulary import Vocabulary
from storeops.sdk.classifier import Classifier, Embedder
from storeops.sdk.registry import Registry
from storeops.storage.database import Database
from storeops.storage.tables import examples as reviews
from storeops.understanding import adapter
from storeops.understanding.examples import talk_in
from storeops.understanding.finding import Finder
from storeops.understanding.interpreter import Interpreter

if TYPE_CHECKING:
    from storeops.understanding.embedded.classifier import EmbeddedClassifier
    from storeops.understanding.embedded.forms import Forms
    from storeops.understanding.embedded.interpreter import EmbeddedInterpreter
    from storeops.understanding.embedded.learnt import Learnt

logger, progress = logging.getLogger("storeops"), logging.getLogger("storeops.training")
_REVIEWS_FRESH_SECONDS = 60.0
_REVIEW_WEIGHT = 5  # A reviewed mistake must outweigh the examples that caused it.
_EXAMPLES_BY = Member(user_id="", name="", role="", store=Store(id="", name=""))
_EXAMPLES_AT = datetime(2024, 6, 12, tzinfo=UTC)


class Interpreters:
    def __init__(
        self,
        registry: Registry,
        settings: Settings,
        database: Database,
        embedder: Callable[[], Embedder | None],
        chosen: Classifier | Interpreter | None,
    ) -> None:
        self._registry, self._settings, self._database = registry, settings, database
        self._embedder, self._chosen = embedder, chosen
        self._uses_model = settings.classifier != "embedded" and bool(settings.classifier or settings.llm.base_url)
        if self._uses_model and not chosen and not settings.llm.base_url:
            raise ConfigurationError(f"The {settings.classifier} classifier needs STOREOPS_LLM__BASE_URL.")
        self._lock = threading.RLock()
        self._chain: Interpreter | None = None
        self._embedded: EmbeddedInterpreter | None = None
        self._retraining: threading.Thread | None = None
        self._reviewed: dict[str, str] = {}
        self._reviews_read_at = 0.0

    @property
    def main(self) -> Interpreter:
        if isinstance(self._chosen, Interpreter):
            return self._chosen
        if self._chosen:
            return adapter.Classifying(self._chosen, self._registry, self.embedded)
        if not self._uses_model:
            return self.embedded()
        with self._lock:
            if self._chain is None:
                from storeops.understanding.llm.chain import Chain

                self._chain = Chain(self._settings, self._registry, self.embedded)
            return self._chain

    def embedded(self) -> "EmbeddedInterpreter":
        """As it is now: trained on the packs' examples, and on the reviews once that is done."""
        if self._embedded is None or time.monotonic() - self._reviews_read_at > _REVIEWS_FRESH_SECONDS:
            return self.reload()
        return self._embedded

    def reload(self) -> "EmbeddedInterpreter":
        """A review holds at once for its own wording. What it teaches beyond that is learnt in the background."""
        with self._lock:
            with self._database.connect() as connection:
                rows = connection.execute(select(reviews.c.pattern, reviews.c.intent).order_by(reviews.c.reviewed_at))
                reviewed = {row.pattern: row.intent for row in rows}
            self._reviews_read_at = time.monotonic()
            if self._embedded is None or reviewed != self._reviewed:
                self._reviewed, wanted = reviewed, self._classifier(reviewed)
                is_ready = not reviewed or wanted.is_trained()
                meanwhile = (
                    wanted if is_ready else self._embedded.classifier if self._embedded else self._classifier({})
                )
                self._embedded = self._interpreter(meanwhile.warm())
                if not is_ready:
                    self._retraining = threading.Thread(target=self._retrain, args=[wanted, reviewed], daemon=True)
                    self._retraining.start()
            return self._embedded

    def warm_up(self) -> None:
        """Return once nothing is left to train."""
        self.reload()
        if self._retraining:
            self._retraining.join()

    def vocabulary(self) -> Vocabulary:
        return self._vocabulary

    def close(self) -> None:
        if close := getattr(self._chain, "close", None):
            close()

    def _retrain(self, classifier: "EmbeddedClassifier", reviewed: dict[str, str]) -> None:
        progress.info("Learning from the reviewed turns")
        try:
            classifier.warm()
        except Exception:
            logger.exception("Retraining failed, so the earlier model stays in use.")
            return
        with self._lock:
            if reviewed is self._reviewed:
                self._embedded = self._interpreter(classifier)

    def _classifier(self, reviewed: dict[str, str]) -> "EmbeddedClassifier":
        from storeops.understanding.embedded.classifier import EmbeddedClassifier

        patterns = {intent: list(lines) for intent, lines in self._learnt.patterns.items()}
        for pattern, intent in reviewed.items():
            patterns.setdefault(intent, []).extend([pattern] * _REVIEW_WEIGHT)
        return EmbeddedClassifier(patterns, self._settings.embedded, self._embedder())

    def _interpreter(self, classifier: "EmbeddedClassifier") -> "EmbeddedInterpreter":
        from storeops.understanding.embedded.interpreter import EmbeddedInterpreter

        settings = self._settings.embedded
        return EmbeddedInterpreter(self._learnt, classifier, self._forms, self.vocabulary, settings, self._reviewed)

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        return adapter.with_word_files(self._registry.phrases.examples, self._registry)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(talk_in("\n".join(file for files in self._files.values() for file in files)))

    @cached_property
    def _forms(self) -> "Forms":
        from storeops.understanding.embedded.forms import Forms

        return Forms(self._registry.skills, self._registry.declined)

    @cached_property
    def _learnt(self) -> "Learnt":
        from storeops.understanding.embedded.learnt import learn

        finder = Finder(self._registry, self._settings, self.vocabulary, _EXAMPLES_BY, _EXAMPLES_AT)
        return learn(self._files, self._forms, finder, self.vocabulary, self._settings.embedded)
