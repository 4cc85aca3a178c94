"""From a request's mentions to a skill's typed slots, or else to the question that must come first."""

from typing import Any

from pydantic import ValidationError

from storeops.dialogue.draft import Draft
from storeops.dialogue.memory import Frame
from storeops.dialogue.topics import Topics
from storeops.language.mention import Mention
from storeops.sdk.say import Answer, Question, Refusal, Say
from storeops.sdk.skill import Skill
from storeops.sdk.slot import Slot


def fill(skill: Skill, frame: Frame, draft: Draft, topics: Topics, max_values: int) -> dict[str, Any] | Say:
    """The skill's arguments, or what to say instead of running it."""
    known = {name: [m for m in held if m.is_resolved] for name, held in frame.slots.items()}
    carried = [name for name in known if skill.slots[name].carries]
    topics.focus |= {skill.slots[name].kind: [] for name in carried}  # After an unknown name, "it" means nothing.
    topics.mention([m for name in carried for m in known[name] if m.kind == skill.slots[name].kind])
    for name, held in frame.slots.items():
        if len(held) > max_values * skill.slots[name].mentions_per_value:
            return Refusal("too_many_values", limit=max_values)

    values = {name: skill.slots[name].value(held) for name, held in known.items() if held}
    draft.slots = {name: value for name, value in values.items() if value is not None}
    for slot in skill.slots.values():
        if doubt := _unresolved(skill, slot, frame.slots.get(slot.name, []), draft):
            return doubt
    for slot in skill.slots.values():
        if slot.name not in draft.slots and (slot.required or known.get(slot.name)):
            return Answer("how_to") if frame.asks_only else _question(skill, slot, known.get(slot.name, []), draft)
    try:
        typed = skill.model.model_validate(draft.slots)
    except ValidationError as error:
        slot = skill.slots[str(error.errors()[0]["loc"][0])]
        draft.say_before(Say("unusable", mentions=known[slot.name]))
        return _question(skill, slot, [], draft)

    if unused := [mention for mention in frame.unused if mention.kind != "store"]:
        draft.say_after(Say("unused", mentions=unused))
    if frame.condition and not frame.asks_only:
        draft.say_after(Say("unconditional", condition=frame.condition))
    draft.slots = {name: getattr(typed, name) for name in draft.slots}
    return dict(typed)


def _question(skill: Skill, slot: Slot, held: list[Mention], draft: Draft) -> Question:
    key = f"ask_{slot.name}"
    return Question(key if draft.has_template(key, skill.name) else "ask", slot.name, **slot.about(held))


def _unresolved(skill: Skill, slot: Slot, held: list[Mention], draft: Draft) -> Say | None:
    for mention in held:
        if mention.is_ambiguous:
            key = "one_at_a_time" if mention.is_several else "which"
            return Question(key, slot.name, mention.options, mention=mention)
    if unknown := [mention for mention in held if not mention.is_resolved]:
        if skill.change or not slot.is_named:
            return Question("unknown_ask_again", slot.name, unknown[0].options, mentions=unknown[:1])
        if len(unknown) == len(held):
            return Answer("unknown", {"items": [], "unknown": [m.text for m in unknown]}, mentions=unknown)
        draft.say_after(Say("unknown", mentions=unknown))
    for mention in held:
        if mention.is_guess and mention.is_resolved:
            draft.say_after(Say("guessed", mention=mention))
    return None
