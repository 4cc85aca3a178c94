"""The output schema, in the subset that every server enforces: types, enums and null.

Strict servers make a model write every key. So each skill has a shape of its own, with its own slots alone.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from storeops.dialogue import commands as c
from storeops.dialogue.commands.chat import KINDS
from storeops.sdk.classifier import Intent, SlotSpec
from storeops.sdk.skill import Skill
from storeops.sdk.slot import Slot
from storeops.sdk.slot_types import WholeText
from storeops.understanding.notation import BARE, FILLINGS, WHICH, Json, write_command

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


def in_schema_form(commands: Sequence[c.Command], remarks: Sequence[str], skills: Mapping[str, Skill]) -> Json:
    """A first message's commands as a strict server would have a model write them, with every key."""
    listed: list[Json] = []
    for command in commands:
        written = write_command(command)
        if isinstance(command, c.Filling):
            skill, given = skills[command.skill], written["slots"]
            own = (slot for slot in skill.slots.values() if not isinstance(slot, WholeText))
            slots = {slot.name: _in_full(slot, given.get(slot.name)) for slot in own}
            asks = {"only_asks": "only_asks" in written} if skill.change else {}
            head = {"do": written["do"], "skill": skill.name, "words": None}
            listed.append(head | ({"slots": slots} if slots else {}) | asks | {"cannot": []})
        elif not isinstance(command, c.Unsupported):
            listed.append(written)
        elif command.qualifies and listed and "cannot" in listed[-1]:
            listed[-1]["cannot"].append(command.words)
        else:
            listed.append({"do": "unsupported", "words": command.words, "topic": command.topic or None})
    return {"commands": listed, "remarks": list(remarks)}


def _in_full(slot: Slot, values: list[Any] | None) -> Any:
    if not values:
        return None
    if slot.fields:
        values = [dict.fromkeys(slot.fields) | value for value in values]
    return True if slot.choices == ("true",) else values if slot.many else values[0]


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
