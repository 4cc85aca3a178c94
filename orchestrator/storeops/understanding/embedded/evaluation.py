"""Scoring the classifier on labelled utterances."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, StringConstraints, ValidationError

from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.sdk.classifier import OUT_OF_SCOPE
from storeops.understanding.embedded.classifier import EmbeddedClassifier, Examples


class Utterance(BaseModel):
    text: str
    intent: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Prediction(Frozen):
    text: str
    top: str
    """The likeliest real intent, before rejection."""
    intent: str
    """`top`, or "oos" if that was rejected."""


def read_utterances(path: Path) -> list[Utterance]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise InvalidInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    utterances = [_parse(line, f"{path}, line {n}") for n, line in enumerate(lines, 1) if line.strip()]
    if not utterances:
        raise InvalidInput(f'{path} is empty. Write one {{"text": ..., "intent": ...}} on each line.')
    return utterances


def _parse(line: str, place: str) -> Utterance:
    try:
        return Utterance.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join([place, *map(str, fault["loc"]), fault["msg"]])
        raise InvalidInput(f'{cause}. Write one {{"text": ..., "intent": ...}} on each line.') from None


def by_intent(utterances: Iterable[Utterance]) -> Examples:
    examples = defaultdict(list)
    for utterance in utterances:
        examples[utterance.intent].append(utterance.text)
    return examples


def predict(classifier: EmbeddedClassifier, text: str) -> Prediction:
    (best, _), (second, _) = classifier.rank(text)[:2]
    return Prediction(text=text, top=second if best == OUT_OF_SCOPE else best, intent=best)


def summary(utterances: Sequence[Utterance], predictions: Sequence[Prediction]) -> str:
    pairs = list(zip(utterances, predictions, strict=True))
    inside = [(truth.intent, guess) for truth, guess in pairs if truth.intent != OUT_OF_SCOPE]
    outside = [guess for truth, guess in pairs if truth.intent == OUT_OF_SCOPE]
    outcomes = {
        "in-scope accuracy before rejection": [guess.top == intent for intent, guess in inside],
        "in-scope accuracy after rejection": [guess.intent == intent for intent, guess in inside],
        "out-of-scope recall": [guess.intent == OUT_OF_SCOPE for guess in outside],
    }
    return "\n".join(f"{measure}: {share(hits)}" for measure, hits in outcomes.items())


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits) / len(hits):.1%} ({sum(hits)} of {len(hits)})" if hits else "no cases"
