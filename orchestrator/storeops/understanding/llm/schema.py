"""The output schema, in the subset that every server enforces: types, enums and null.

Strict servers make a model write every key. So each skill has a shape of its own, with its own slots alone.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from storeops.sdk.classifier import Intent, SlotSpec

UNKNOWN = "unknown"
ROOT = "request"
"""The key that holds the answer, since a schema's root may not be a choice of shapes."""


@lru_cache(maxsize=16)
def schema_for(intents: tuple[Intent, ...]) -> dict[str, Any]:
    return closed_object({ROOT: {"anyOf": [_shape(intent) for intent in (*intents, Intent(UNKNOWN, ""))]}})


def closed_object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _shape(intent: Intent) -> dict[str, Any]:
    # The intent comes first, because a model writes keys in this order.
    properties = {"intent": _text([intent.name])}
    if intent.slots:  # An empty object breaks older builds of llama.cpp.
        properties["slots"] = closed_object({slot.name: _value(slot) for slot in intent.slots})
    return closed_object(properties)


def _value(slot: SlotSpec) -> dict[str, Any]:
    one = _text(slot.choices)
    return {"anyOf": [{"type": "null"}, {"type": "array", "items": one} if slot.many else one]}


def _text(choices: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(choices)} if choices else {"type": "string"}
