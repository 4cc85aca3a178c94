"""From a request's mentions to a skill's typed slots, or else to the question that must come first."""

from typing import Any

from pydantic import ValidationError

from storeops.dialogue.memory import Frame
from storeops.language.mention import Mention
from storeops.runtime.turn import Turn
from storeops.sdk.say import Answer, Question, Refusal, Say
from storeops.sdk.skill import Skill
from storeops.sdk.slot import Slot


class Gap(Exception):
    def __init__(self, say: Say) -> None:
        self.say = say


def fill(turn: Turn, skill: Skill, frame: Frame) -> dict[str, Any]:
    known = {name: [m for m in held if m.is_resolved] for name, held in frame.slots.items()}
    carried = [name for name in known if skill.slots[name].carries]
    turn.focus |= {skill.slots[name].kind: [] for name in carried}  # After an unknown name, "it" means nothing.
    turn.mention([m for name in carried for m in known[name] if m.kind == skill.slots[name].kind])
    for name, held in frame.slots.items():
        if len(held) > turn.settings.dialogue.max_values * skill.slots[name].mentions_per_value:
            raise Gap(Refusal("too_many_values", limit=turn.settings.dialogue.max_values))

    values = {name: skill.slots[name].value(held) for name, held in known.items() if held}
    turn.slots = {name: value for name, value in values.items() if value is not None}
    for slot in skill.slots.values():
        _require_resolved(turn, skill, slot, frame.slots.get(slot.name, []))
    for slot in skill.slots.values():
        if slot.name not in turn.slots and (slot.required or known.get(slot.name)):
            if frame.asks_only:
                raise Gap(Answer("how_to"))
            raise Gap(Question(*_asking(turn, skill, slot), **slot.about(known.get(slot.name, []))))
    try:
        typed = skill.model.model_validate(turn.slots)
    except ValidationError as error:
        slot = skill.slots[str(error.errors()[0]["loc"][0])]
        turn.opening.append(turn.render(Say("unusable", mentions=known[slot.name])))
        raise Gap(Question(*_asking(turn, skill, slot), **slot.about([]))) from None

    if unused := [mention for mention in frame.unused if mention.kind != "store"]:
        turn.closing.append(turn.render(Say("unused", mentions=unused)))
    if frame.condition and not frame.asks_only:
        turn.closing.append(turn.render(Say("unconditional", condition=frame.condition)))
    turn.slots = {name: getattr(typed, name) for name in turn.slots}
    return dict(typed)


def _asking(turn: Turn, skill: Skill, slot: Slot) -> tuple[str, str]:
    key = f"ask_{slot.name}"
    return key if turn.registry.phrases.has(key, skill.name) else "ask", slot.name


def _require_resolved(turn: Turn, skill: Skill, slot: Slot, held: list[Mention]) -> None:
    for mention in held:
        if mention.is_ambiguous:
            key = "one_at_a_time" if mention.is_several else "which"
            raise Gap(Question(key, slot.name, mention.options, mention=mention))
    if unknown := [mention for mention in held if not mention.is_resolved]:
        if skill.change or not slot.is_named:
            raise Gap(Question("unknown_ask_again", slot.name, unknown[0].options, mentions=unknown[:1]))
        if len(unknown) == len(held):
            raise Gap(Answer("unknown", {"items": [], "unknown": [m.text for m in unknown]}, mentions=unknown))
        turn.closing.append(turn.render(Say("unknown", mentions=unknown)))
    turn.closing += [turn.render(Say("guessed", mention=m)) for m in held if m.is_guess and m.is_resolved]
