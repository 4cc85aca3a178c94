"""Who classifies a message: the embedded classifier if it is sure, a model, its backup, the embedded one."""

from functools import partial
from typing import Protocol

from storeops.core.settings import Settings
from storeops.sdk.classifier import Classification, Classifier, Intent, Query
from storeops.understanding.llm.answers import read_classification
from storeops.understanding.llm.meter import Meter
from storeops.understanding.llm.models import Models, reason_for
from storeops.understanding.llm.prompt import intent_prompt
from storeops.understanding.llm.relevance import RelevanceJudge


class Ranker(Classifier, Protocol):
    def rank(self, pattern: str) -> list[tuple[str, float]]:
        """Every intent that it was trained on, with its probability, the likeliest first."""


class Chain:
    def __init__(self, settings: Settings, embedded: Ranker) -> None:
        self._models, self._embedded = Models(settings), embedded
        self._settings, self._cascade = settings.llm, settings.classifier != "llm"

    def classify(self, query: Query) -> Classification:
        """Never raises: when nothing can answer, the result has an `error`."""
        meter = Meter(query.tokens_spent)
        result = self._first_answer(query, meter) or Classification(
            intent=None, confidence=0, error=meter.steps_down[-1]
        )
        return result.model_copy(update={"calls": tuple(meter.calls), "steps_down": tuple(meter.steps_down)})

    def close(self) -> None:
        self._models.close()

    def _first_answer(self, query: Query, meter: Meter) -> Classification | None:
        guess = self._guess(query, meter) if self._cascade else None
        if guess:
            if not guess.rival and guess.confidence >= self._settings.cascade_confidence:
                return guess
            doubt = f"it could also be {guess.rival}" if guess.rival else f"{guess.confidence:.2f}"
            meter.steps_down.append(f"embedded: Not sure ({doubt}).")
        offered = self._offered(query)
        read = partial(read_classification, intents=offered)
        if answer := self._models.ask(intent_prompt(query, offered), read, meter):
            source, result = answer
            return result.model_copy(update={"source": source})
        if not self._settings.embedded_fallback:
            return None
        return guess if self._cascade else self._guess(query, meter)

    def _guess(self, query: Query, meter: Meter) -> Classification | None:
        try:
            return self._embedded.classify(query)
        except Exception as error:
            meter.steps_down.append(f"embedded: {reason_for(error)}")
            return None

    def _offered(self, query: Query) -> tuple[Intent, ...]:
        """All the skills or, of many: the likeliest, the recent, and those that cannot be ranked."""
        if len(query.intents) <= self._settings.max_skills:
            return query.intents
        names = {intent.name for intent in query.intents}
        try:
            ranked = [name for name, _ in self._embedded.rank(query.pattern) if name in names]
        except Exception:  # A long prompt is better than none.
            return query.intents
        unlikely = set(ranked[self._settings.shortlist :]) - {name for name, _ in query.recent}
        return tuple(intent for intent in query.intents if intent.name not in unlikely)


def classifier_from(settings: Settings, embedded: Ranker) -> Chain:
    return Chain(settings, embedded)


def relevance_judge(settings: Settings) -> RelevanceJudge:
    """Call it inside `meter.metering` to have its requests counted."""
    return RelevanceJudge(Models(settings))
