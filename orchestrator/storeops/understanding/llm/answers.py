"""Reading a model's answer: tolerant about its form, then strict about its content.

No `Unusable` repeats the model's words, since its text goes to the log and back to the model.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from storeops.core.errors import ModelError
from storeops.sdk.classifier import OUT_OF_SCOPE, Classification, Intent, SlotSpec
from storeops.understanding.llm.schema import ROOT, UNKNOWN

# Numbers stay as written, so that 19.90 is still found in the user's text.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
_NOT_JSON = (ValueError, RecursionError)
_NO_INTENT = (UNKNOWN, OUT_OF_SCOPE)


class Unusable(ModelError):
    """An answer that a repair request may put right."""


def read_classification(text: str, intents: Sequence[Intent]) -> Classification:
    answer = _object_with("intent", text)
    by_name = {intent.name: intent for intent in intents}
    name = _match(answer["intent"] or UNKNOWN, [*by_name, *_NO_INTENT])
    if name is None:
        raise Unusable("The intent is not one of those listed.")
    if name not in by_name:
        return Classification(intent=None)

    known = {_fold(slot.name) for intent in intents for slot in intent.slots}
    slots = _decoded(answer.get("slots")) or {}
    if not isinstance(slots, dict):
        raise Unusable('"slots" must be an object.')
    given = {_fold(key): value for key, value in slots.items() if _values(value)}
    if given.keys() - known:
        raise Unusable('"slots" holds a name that is not listed.')
    given = answer | given  # Some models put slots beside the intent.
    values = {spec.name: _slot(spec, given.get(_fold(spec.name))) for spec in by_name[name].slots}
    return Classification(intent=name, slots={slot: value for slot, value in values.items() if value})


def read_relevance(text: str) -> bool:
    verdict = _match(str(_object_with("relevant", text)["relevant"]), ("true", "yes", "false", "no"))
    if verdict is None:
        raise Unusable('"relevant" must be true or false.')
    return verdict in ("true", "yes")


def _object_with(key: str, text: str) -> dict[str, Any]:
    """The one object in the answer that has this key, with its keys folded."""
    if not isinstance(_decoded(text), dict):  # Inside a bare object, a tag is only a user's words.
        text = re.split("</think(?:ing)?>", text)[-1]
        text = re.split("<think(?:ing)?>", text)[0]
    answers = [found for found in map(_unwrapped, _objects(text)) if key in found]
    if not answers:
        raise Unusable(f'The answer holds no json object with "{key}".')
    if any(answer != answers[0] for answer in answers):
        raise Unusable("The answer holds more than one json object.")
    return answers[0]


def _objects(text: str) -> Iterator[dict[str, Any]]:
    position = 0
    while (position := text.find("{", position)) >= 0:
        try:
            found, position = _DECODER.raw_decode(text, position)
        except _NOT_JSON:
            position += 1
        else:
            yield found


def _unwrapped(found: dict[str, Any]) -> dict[str, Any]:
    """A model that no schema binds may leave out the outer object."""
    folded = {_fold(name): value for name, value in found.items()}
    inner = folded.get(ROOT)
    return {_fold(name): value for name, value in inner.items()} if isinstance(inner, dict) else folded


def _slot(spec: SlotSpec, value: Any) -> str | list[str] | None:
    values = _values(value)
    if not all(isinstance(each, str) for each in values):
        raise Unusable(f'"{spec.name}" must hold words from the message.')
    if spec.choices:
        values = [_match(each, spec.choices) for each in values]
        if None in values:
            raise Unusable(f'"{spec.name}" must be one of {", ".join(spec.choices)}.')
    if spec.many:
        return values
    if len(set(values)) > 1:
        raise Unusable(f'"{spec.name}" takes one value.')
    return values[0] if values else None


def _values(value: Any) -> list[Any]:
    """A slot as a list without blanks, whether it came as one value, a list, or a list inside a string."""
    if isinstance(decoded := _decoded(value), list):
        return [each for item in decoded for each in _single(item)]
    return _single(value)


def _single(value: Any) -> list[Any]:
    if isinstance(value, bool):
        return [json.dumps(value)]
    if isinstance(value, str):
        value = value.strip()
    return [] if value in (None, "", "null") else [value]


def _decoded(value: Any) -> Any:
    if isinstance(value, str):
        with suppress(*_NOT_JSON):
            return _DECODER.decode(value)
    return value


def _match(value: Any, names: Iterable[str]) -> str | None:
    alike = [name for name in names if isinstance(value, str) and _fold(name) == _fold(value)]
    return value if value in alike else next(iter(alike), None)


def _fold(name: str) -> str:
    """Makes topN, top_n and "Top N" alike."""
    return re.sub(r"[\s_-]", "", name).casefold()
