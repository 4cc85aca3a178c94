"""The interpreters in use, built on first need. No turn waits for a retraining."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from storeops.core.directory import Member, Store
from storeops.core.errors import ConfigurationError
from storeops.core.settings import Settings
from storeops.core.settings.embedded import EmbeddedSettings
from storeops.language.vocabulary import Vocabulary
from storeops.sdk.classifier import Classifier, Embedder
from storeops.sdk.registry import Registry
from storeops.storage.database import Database
from storeops.understanding import adapter
from storeops.understanding.embedded.cache import ModelCache
from storeops.understanding.examples import talk_in
from storeops.understanding.finding import Finder
from storeops.understanding.interpreter import Interpreter
from storeops.understanding.reviews import Hear, Reviews, Taught

if TYPE_CHECKING:
    from storeops.understanding.embedded.classifier import EmbeddedClassifier
    from storeops.understanding.embedded.forms import Forms
    from storeops.understanding.embedded.interpreter import EmbeddedInterpreter
    from storeops.understanding.embedded.learnt import Learnt

logger, progress = logging.getLogger("storeops"), logging.getLogger("storeops.training")
_REVIEWS_FRESH_SECONDS = 60.0
_REVIEW_WEIGHT = 5  # A reviewed mistake must outweigh the examples that caused it.
_COUNTED_BY = ("../examples", "../../language/text", "../../language/vocabulary")
_EXAMPLES_BY = Member(user_id="", name="", role="", store=Store(id="", name=""))
_EXAMPLES_AT = datetime(2024, 6, 12, tzinfo=UTC)


class _Models(NamedTuple):
    learnt: "Learnt"
    classifier: "EmbeddedClassifier"
    vocabulary: Vocabulary


class _NotCached(Exception):
    pass


class _CachedOnly(Finder):
    """Only training reads the examples, so with this finder a model comes from the cache or not at all."""

    def in_example(self, text: str) -> NoReturn:
        raise _NotCached


class Interpreters:
    def __init__(
        self,
        registry: Registry,
        settings: Settings,
        database: Database,
        embedder: Callable[[], Embedder | None],
        chosen: Classifier | Interpreter | None,
        hear: Hear,
    ) -> None:
        self._registry, self._settings = registry, settings
        self._embedder = embedder
        self._chosen: Interpreter | None = None
        if isinstance(chosen, Interpreter):
            self._chosen = chosen
        elif chosen:
            self._chosen = adapter.Classifying(chosen, registry, self.embedded)
        self._uses_model = settings.classifier != "embedded" and bool(settings.classifier or settings.llm.base_url)
        if self._uses_model and not chosen and not settings.llm.base_url:
            raise ConfigurationError(f"The {settings.classifier} classifier needs STOREOPS_LLM__BASE_URL.")
        self._lock = threading.RLock()
        self._chain: Interpreter | None = None
        self._embedded: EmbeddedInterpreter | None = None
        self._retraining: threading.Thread | None = None
        self._models: _Models | None = None
        self._reviews, self._taught = Reviews(database, registry.skills, hear, self.untaught), Taught()
        self._reviews_read_at = 0.0

    @property
    def main(self) -> Interpreter:
        if self._chosen is not None:
            return self._chosen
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
        """A review settles the intent of its own wording at once. The rest is learnt in the background."""
        with self._lock:
            taught, self._reviews_read_at = self._reviews.taught(), time.monotonic()
            if self._embedded is None or taught != self._taught:
                ready = self._already_trained(taught)
                self._taught, self._models = taught, ready or self._models or self._untaught
                self._embedded = self._interpreter(self._models, taught)
                if not ready and not self._retraining:
                    self._retraining = threading.Thread(target=self._retrain, daemon=True)
                    self._retraining.start()
            return self._embedded

    def untaught(self) -> "EmbeddedInterpreter":
        """As the packs' examples alone make it."""
        return self._interpreter(self._untaught, Taught())

    def warm_up(self) -> None:
        """Return once nothing is left to train."""
        self.reload()
        if retraining := self._retraining:
            retraining.join()

    def vocabulary(self) -> Vocabulary:
        return self._vocabulary

    def close(self) -> None:
        if close := getattr(self._chain, "close", None):
            close()

    def _retrain(self) -> None:
        """One thread, however many reviews come: those made meanwhile are learnt together in its next round."""
        while True:
            taught, models = self._taught, None
            progress.info("Learning from the reviewed turns")
            try:
                models = self._models_of(taught, Finder)
                models.classifier.warm()
            except Exception:
                models = None
                logger.exception("Retraining failed, so the earlier model stays in use.")
            with self._lock:
                if taught is self._taught:
                    self._models, self._retraining = models or self._models or self._untaught, None
                    self._embedded = self._interpreter(self._models, taught)
                    return

    def _already_trained(self, taught: Taught) -> _Models | None:
        if not taught.patterns:
            return self._untaught
        with suppress(_NotCached):
            models = self._models_of(taught, _CachedOnly)
            if models.classifier.is_trained():
                models.classifier.warm()
                return models
        return None

    def _models_of(self, taught: Taught, finding: type[Finder]) -> _Models:
        from storeops.understanding.embedded.classifier import EmbeddedClassifier

        if taught.lines:
            added = {intent: ["\n".join(lines * _REVIEW_WEIGHT)] for intent, lines in taught.lines.items()}
            files = {name: [*self._files.get(name, ()), *added.get(name, ())] for name in self._files | added}
            vocabulary = _vocabulary_of(files, self._settings.embedded)
            learnt = self._learn(files, vocabulary, finding)
        else:
            learnt, vocabulary = self._learnt, self._vocabulary
        patterns = {intent: list(lines) for intent, lines in learnt.patterns.items()}
        for pattern, intent in taught.patterns.items():
            known = patterns.setdefault(intent, [])
            known += [pattern] * (_REVIEW_WEIGHT - known.count(pattern))
        return _Models(learnt, EmbeddedClassifier(patterns, self._settings.embedded, self._embedder()), vocabulary)

    def _learn(self, files: dict[str, list[str]], vocabulary: Vocabulary, finding: type[Finder]) -> "Learnt":
        from storeops.understanding.embedded.learnt import learn

        finder = finding(self._registry, self._settings, self.vocabulary, _EXAMPLES_BY, _EXAMPLES_AT)
        return learn(files, self._forms, finder, lambda: vocabulary, self._settings.embedded)

    def _interpreter(self, models: _Models, taught: Taught) -> "EmbeddedInterpreter":
        from storeops.understanding.embedded.interpreter import EmbeddedInterpreter
        from storeops.understanding.guarded import Guarded

        learnt, classifier, vocabulary = models
        kind = EmbeddedInterpreter if learnt is self._learnt else Guarded
        built = kind(learnt, classifier, self._forms, lambda: vocabulary, self._settings.embedded, taught.patterns)
        if isinstance(built, Guarded):
            built.untaught = self.untaught()
        return built

    @cached_property
    def _untaught(self) -> _Models:
        models = self._models_of(Taught(), Finder)
        models.classifier.warm()
        return models

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        return adapter.with_word_files(self._registry.phrases.examples, self._registry)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return _vocabulary_of(self._files, self._settings.embedded)

    @cached_property
    def _forms(self) -> "Forms":
        from storeops.understanding.embedded.forms import Forms

        return Forms(self._registry.skills, self._registry.declined)

    @cached_property
    def _learnt(self) -> "Learnt":
        return self._learn(self._files, self._vocabulary, Finder)


def _vocabulary_of(files: dict[str, list[str]], settings: EmbeddedSettings) -> Vocabulary:
    """Counting the examples' words would be a quarter of a cold start, so the counts are cached with the models."""
    cache = ModelCache(settings, "words-{}.json")
    path = cache.path(_COUNTED_BY, files)
    if vocabulary := cache.load(path, Vocabulary.read):
        return vocabulary
    vocabulary = Vocabulary.of(talk_in("\n".join(file for each in files.values() for file in each)))
    cache.save(path, vocabulary)
    return vocabulary
