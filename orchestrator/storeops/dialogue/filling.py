"""From a request's mentions to a skill's typed slots, or else to the question that must come first."""

from typing import Any

from pydantic import ValidationError

from storeops.core.reply import Option
from storeops.dialogue.draft import Draft
from storeops.dialogue.frame import Frame
from storeops.dialogue.topics import Topics
from storeops.language.mention import Mention, record
from storeops.sdk.say import Answer, Question, Refusal, Say
from storeops.sdk.skill import Skill
from storeops.sdk.slot import Slot
from storeops.sdk.slot_types import IN_STORE


def fill(skill: Skill, frame: Frame, draft: Draft, topics: Topics, max_values: int) -> dict[str, Any] | Say:
    """The skill's arguments, or what to say instead of running it."""
    if any(len(held) > max_values for held in frame.slots.values()):
        return Refusal("too_many_values", limit=max_values)
    _remember(skill, frame, topics)
    known = {name: [m for m in held if m.is_resolved] for name, held in frame.slots.items() if name != IN_STORE}
    values = {name: skill.slots[name].value(held) for name, held in known.items() if held}
    draft.slots = {name: value for name, value in values.items() if value is not None}
    for name, held in frame.slots.items():
        if doubt := _unresolved(skill, skill.slots[name], held, draft):
            return doubt
    for slot in skill.slots.values():
        if slot.name not in draft.slots and (slot.required or known.get(slot.name)):
            return Answer("how_to") if frame.asks_only else _question(skill, slot, known.get(slot.name, []), draft)
    try:
        typed = skill.model.model_validate(draft.slots)
    except ValidationError as error:
        name_at_fault, *within = error.errors()[0]["loc"]
        slot = skill.slots[str(name_at_fault)]
        unusable, kept = _less_the_unusable(slot, known[slot.name], within)
        draft.say_before(Say("unusable", mentions=unusable))
        draft.frame = frame.changed(slots={n: held for n, held in (frame.slots | {slot.name: kept}).items() if held})
        return _question(skill, slot, kept, draft)
    draft.slots = {name: getattr(typed, name) for name in draft.slots}
    return dict(vars(typed))


def _less_the_unusable(slot: Slot, held: list[Mention], within: list[int | str]) -> tuple[list[Mention], list[Mention]]:
    """What a validation error is about, and what is left. One bad figure must not cost the other lines."""
    at = next((step for step in within if isinstance(step, int)), None) if slot.many else 0
    if at is None or at >= len(held):
        return held, []
    fields = dict(held[at].fields)
    name = next((step for step in within if step in fields), None)
    if name is None or len(fields) == 1 or not slot.fields[str(name)].required:
        return [held[at]], [*held[:at], *held[at + 1 :]]
    return [fields.pop(str(name))], [*held[:at], record(fields), *held[at + 1 :]]


def _remember(skill: Skill, frame: Frame, topics: Topics) -> None:
    """What "it" means from now on. After an unknown name, that is nothing."""
    named: list[Mention] = []
    carried = {kind for slot in skill.slots.values() for part in slot.parts if part.carries for kind in part.kinds}
    for name, held in frame.slots.items():
        slot = skill.slots[name]
        for field, mention in ((f, m) for each in held for f, m in (each.fields or {name: each}).items()):
            part = slot.fields.get(field, slot)
            # A store or a person is never taken as meant, but "them" or "there" may point back at one.
            if part.carries or (part.is_named and carried.isdisjoint(part.kinds)):
                topics.focus |= {kind: [] for kind in part.kinds}
                named += [mention] if mention.is_resolved and not any(map(mention.may_be, named[-1:])) else []
    topics.mention(named)


def _question(skill: Skill, slot: Slot, held: list[Mention], draft: Draft) -> Question:
    key = f"ask_{slot.name}"
    return Question(key if draft.has_template(key, skill.name) else "ask", slot.name, **slot.about(held))


def _unresolved(skill: Skill, slot: Slot, held: list[Mention], draft: Draft) -> Say | None:
    parts = [part for mention in held for part in mention.parts]
    if mention := next((part for part in parts if part.is_ambiguous), None):
        options = mention.options
        if slot.many and mention.text:
            label = draft.render(Say("all_of_them"))
            options.append(Option(id="all", label=label))
            draft.bind(label, {"do": "pick", "which": "all"})
        return Question("one_at_a_time" if mention.is_several else "which", slot.name, options, mention=mention)
    if unknown := [part for part in parts if not part.is_resolved]:
        if skill.change or not all(any(p.is_named and m.kind in p.kinds for p in slot.parts) for m in unknown):
            return Question("unknown_ask_again", slot.name, unknown[0].options, mentions=unknown[:1])
        if not any(mention.is_resolved for mention in held):
            return Answer("unknown", {"items": [], "unknown": [m.text for m in unknown]}, mentions=unknown)
        draft.say_after(Say("unknown", mentions=unknown))
        draft.unused += [mention.text for mention in unknown]
    for mention in parts:
        if mention.is_guess and mention.is_resolved:
            draft.say_after(Say("guessed", mention=mention))
    return None
