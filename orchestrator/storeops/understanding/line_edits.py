"""From a form's edits of a proposal's lines to a command. No interpreter is asked."""

from collections.abc import Mapping
from typing import Any

from storeops.dialogue.commands import Cancel, Command, Restate
from storeops.dialogue.memory import Pending
from storeops.sdk.lines import ProposedLine
from storeops.sdk.skill import Skill
from storeops.understanding.notation import Malformed, given_to


def command_for(skill: Skill, pending: Pending, edits: Mapping[str, str | None]) -> tuple[Command, str]:
    """Also the edits in a few words, for whoever reads later what was asked for."""
    is_own = skill.change is not None and "engine_change" not in pending.change
    listed = skill.change.model_validate(pending.change).as_lines() if skill.change and is_own else None
    lines = {str(place): line for place, line in enumerate(listed.lines if listed else (), 1)}
    for id_, figure in edits.items():
        if id_ not in lines or (figure is not None and lines[id_].figure is None):
            raise Malformed("The proposal has no such line or figure.", f"line {id_}")
    assert listed is not None
    words = "; ".join(f"{lines[id_].label} {'✕' if new is None else f'→ {new}'}" for id_, new in edits.items())
    kept = [_value(line, listed.field, edits.get(id_)) for id_, line in lines.items() if edits.get(id_, "") is not None]
    if not kept:
        return Cancel(), words
    given, _ = given_to(skill, {**listed.others, listed.slot: kept})
    return Restate(skill.name, {name: [] for name in listed.others} | given), words


def _value(line: ProposedLine, field: str, edited: str | None) -> Any:
    if line.figure is None or isinstance(line.value, str):
        return line.value
    figure = f"{line.figure:f}" if edited is None else edited
    return {**line.value, field: f"{line.sense}:{figure}" if line.sense else figure}
