"""Finding the one JSON object in a model's answer.

No `Unusable` repeats the model's words, since its text goes to the log and back to the model.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from storeops.core.errors import ModelError
from storeops.dialogue.commands import Command, Span
from storeops.sdk.skill import Skill
from storeops.understanding.notation import Malformed, match_name, read_answer

# Numbers stay as written, so that 19.90 is still found in the user's text.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
_KEYS = ("do", "skill", "slots", "words", "only_asks", "cannot", "place", "name", "which", "but", "skills", "topic")
_NOT_JSON = (ValueError, RecursionError)


class Unusable(ModelError):
    """An answer that a repair request may put right."""


def read_commands(text: str, skills: Mapping[str, Skill]) -> tuple[list[Command], list[Span]]:
    try:
        return read_answer(_forgiven(_object_with("commands", text)), skills)
    except Malformed as error:
        raise Unusable(str(error)) from None


def read_relevance(text: str) -> bool:
    verdict = match_name(str(_object_with("relevant", text)["relevant"]), ("true", "yes", "false", "no"))
    if verdict is None:
        raise Unusable('"relevant" must be true or false.')
    return verdict in ("true", "yes")


def _forgiven(answer: dict[str, Any]) -> dict[str, Any]:
    """The slips of form that models make where no schema binds them."""
    written = _unquoted(answer["commands"])
    commands = [written] if isinstance(written, dict) else written
    return answer | {"commands": list(map(_tidied, commands))} if isinstance(commands, list) else answer


def _tidied(command: Any) -> Any:
    if not isinstance(command, dict):
        return command
    own = {known: value for key, value in command.items() if (known := match_name(key, _KEYS))}
    beside = {key: value for key, value in command.items() if not match_name(key, _KEYS)}
    slots = _unquoted(own.get("slots", beside))
    return own | {"slots": {name: _unquoted(v) for name, v in slots.items()} if isinstance(slots, dict) else slots}


def _unquoted(value: Any) -> Any:
    """A list, an object or null that was written inside a string."""
    if isinstance(value, str) and (value == "null" or value.startswith(("[", "{"))):
        with suppress(*_NOT_JSON):
            return _DECODER.decode(value)
    return value


def _object_with(key: str, text: str) -> dict[str, Any]:
    """The one object in the answer that has this key, with its keys in lower case."""
    if not _is_bare_object(text):  # Inside a bare object, a tag is only a user's words.
        text = re.split("</think(?:ing)?>", text)[-1]
        text = re.split("<think(?:ing)?>", text)[0]
    lowered = ({name.lower(): value for name, value in found.items()} for found in _objects(text))
    answers = [found for found in lowered if key in found]
    if not answers:
        raise Unusable(f'The answer holds no json object with "{key}".')
    if any(answer != answers[0] for answer in answers):
        raise Unusable("The answer holds more than one json object.")
    return answers[0]


def _is_bare_object(text: str) -> bool:
    with suppress(*_NOT_JSON):
        return isinstance(_DECODER.decode(text), dict)
    return False


def _objects(text: str) -> Iterator[dict[str, Any]]:
    position = 0
    while (position := text.find("{", position)) >= 0:
        try:
            found, position = _DECODER.raw_decode(text, position)
        except _NOT_JSON:
            position += 1
        else:
            yield found
