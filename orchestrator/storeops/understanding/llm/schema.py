"""The output schema, in the subset that every server enforces: types, enums and null.

Strict servers make a model write every key. So each skill has a shape of its own, with its own slots alone.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from storeops.dialogue.commands.chat import KINDS
from storeops.sdk.classifier import Intent, SlotSpec
from storeops.understanding.notation import BARE, FILLINGS, WHICH

Schema = dict[str, Any]


@lru_cache(maxsize=16)
def schema_for(skills: tuple[Intent, ...], topics: tuple[str, ...]) -> Schema:
    words = _or_null(_text())
    others = [
        {"do": _text([*BARE, *KINDS])},
        {"do": _text(["pick"]), "place": words, "name": words, "which": _or_null(_text(WHICH)), "but": words},
        {"do": _text(["clarify"]), "skills": _list(_text([skill.name for skill in skills]))},
        {"do": _text(["unsupported"]), "words": _text(), "topic": _or_null(_text(topics))},
    ]
    command = {"anyOf": [*map(_filling, skills), *map(closed_object, others)]}
    return closed_object({"commands": _list(command), "remarks": _list(_text())})


def closed_object(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _filling(skill: Intent) -> Schema:
    # The command and the skill come first, because a model writes keys in this order.
    properties = {"do": _text(list(FILLINGS)), "skill": _text([skill.name]), "words": _or_null(_text())}
    if skill.slots:  # An empty object breaks older builds of llama.cpp.
        properties["slots"] = closed_object({slot.name: _value(slot) for slot in skill.slots})
    asks = {"only_asks": {"type": "boolean"}} if skill.changes else {}
    return closed_object(properties | asks | {"cannot": _list(_text())})


def _value(slot: SlotSpec) -> Schema:
    one = closed_object({field.name: _value(field) for field in slot.fields}) if slot.fields else _text(slot.choices)
    return _or_null({"type": "boolean"} if slot.choices == ("true",) else _list(one) if slot.many else one)


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [{"type": "null"}, schema]}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _text(choices: Sequence[str] = ()) -> Schema:
    return {"type": "string", "enum": list(choices)} if choices else {"type": "string"}
