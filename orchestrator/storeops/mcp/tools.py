"""A skill, described as an MCP tool."""

from collections.abc import Mapping
from typing import Any

from mcp.types import Tool, ToolAnnotations

from storeops.core.reply import Reply
from storeops.sdk.registry import Registry
from storeops.sdk.skill import Skill
from storeops.sdk.slot import Slot

_OPENS_A_TICKET = "handoff"
_REPLY = Reply.model_json_schema(mode="serialization")


def only_reads(skill: Skill) -> bool:
    return skill.change is None and skill.name != _OPENS_A_TICKET


def tool_of(skill: Skill, registry: Registry) -> Tool:
    intent = registry.intent(skill.name)
    return Tool(
        name=skill.name,
        title=registry.phrases.text(skill.name, "title"),
        description=f"Use for: {intent.when}" + (f"\nNot for: {intent.when_not}" if intent.when_not else ""),
        input_schema=_object(skill.slots),
        output_schema=_REPLY,
        annotations=ToolAnnotations(read_only_hint=only_reads(skill), open_world_hint=False),
    )


def _object(slots: Mapping[str, Slot]) -> dict[str, Any]:
    """Nothing is marked as required: a skill asks for what it lacks, and says why."""
    properties = {name: _schema(slot) for name, slot in slots.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _schema(slot: Slot) -> dict[str, Any]:
    one: dict[str, Any] = {"type": "string"}
    if slot.fields:
        one = _object(slot.fields)
    elif slot.choices == ("true",):
        one = {"type": "boolean"}
    elif slot.choices:
        one["enum"] = list(slot.choices)
    notes = [slot.spec.description]
    if slot.senses:
        notes.append(f"May start with how it is meant: {', '.join(f'`{sense}:`' for sense in slot.senses)}")
    schema = {"type": "array", "items": one} if slot.many else one
    return schema | ({"description": ". ".join(filter(None, notes))} if any(notes) else {})
