"""Filling a skill's slots from a message, and amending them from a later one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from storeops.dialogue.memory import Frame
from storeops.language.mention import Mention
from storeops.sdk.skill import Skill
from storeops.sdk.slot import Slot, one_of
from storeops.sdk.slot_types import WholeText, spans_of
from storeops.sdk.utterance import Utterance, blanked
from storeops.understanding import remarks

Given = Mapping[str, str | list[str]]
Focus = Mapping[str, list[Mention]]
_LONGEST_WORDS = 2000


@dataclass(frozen=True)
class Taken:
    """What one message offers one skill."""

    skill: Skill
    said: Utterance
    slots: dict[str, list[Mention]]
    unused: list[Mention]

    @property
    def is_anything(self) -> bool:
        return bool(self.slots or self.said.ruled_out or self.stores)

    @property
    def stores(self) -> list[Mention]:
        return [mention for mention in self.unused if mention.kind == "store"]

    @property
    def is_complete(self) -> bool:
        return all(_has_own(slot, self.slots.get(name, [])) for name, slot in self.skill.slots.items() if slot.required)

    def is_bare(self, *allowed: str) -> bool:
        """Whether the message is nothing but slot values, fillers and words from the `allowed` lists."""
        if not self.is_anything or self.unused != self.stores:
            return False
        rest = blanked(self.said.talk, ((m.start, m.end) for held in self.slots.values() for m in held))
        return self.said.words[("filler", "polite", *allowed)].cover(rest)


def take(skill: Skill, said: Utterance, given: Given | None = None, *, free_text: bool = True) -> Taken:
    said = said.read_for(skill.name, skill.kinds)
    slots: dict[str, list[Mention]] = {}
    used: list[Mention] = []
    ordered = sorted(skill.slots.values(), key=lambda slot: slot.is_free_text)
    for at, slot in enumerate(ordered):
        if slot.is_free_text and not free_text:
            continue
        is_rest = slot.is_free_text and not isinstance(slot, WholeText)
        view = said.without([(m.start, m.end) for m in used]) if is_rest else said
        if skill.change and (passing := remarks.in_passing(said, slot)):
            view = view.without([(m.start, m.end) for m in passing])
            used += [m for m in passing if m.kind == "store"]  # Or it would pass for where the request is meant.
        pointed = (given or {}).get(slot.name, [])
        pointed = [pointed] if isinstance(pointed, str) else pointed
        found = [m for m in slot.take(view) if slot.is_free_text or not _is_used(m, used)]
        if not slot.many and any(later.kinds and later.kinds == slot.kinds for later in ordered[at + 1 :]):
            found = [m for m in found if any(m.overlaps(*span) for span in spans_of(said, pointed))] or found[:1]
        if found := slot.take_pointed_at(view, found, pointed):
            slots[slot.name] = found
            used += found
    return Taken(skill, said, slots, [m for m in said.mentions if not _is_used(m, used) and m not in said.ruled_out])


def new_frame(taken: Taken, focus: Focus, confidence: float | None) -> Frame:
    slots = {name: slot.tidy(_recalled(taken, slot, focus)) for name, slot in taken.skill.slots.items()}
    is_whole = any(isinstance(slot, WholeText) for slot in taken.skill.slots.values())
    return Frame(
        skill=taken.skill.name,
        words=" ".join(taken.said.original.split()).strip(" ,;"),
        slots={name: held for name, held in slots.items() if held},
        confidence=confidence,
        unused=[] if is_whole else [*taken.unused, *taken.said.ruled_out],
    )


def amended(frame: Frame, taken: Taken) -> Frame:
    slots = dict(frame.slots)
    for name, slot in taken.skill.slots.items():
        new = taken.slots.get(name, [])
        if new or any(mention.kind in slot.kinds for mention in taken.said.ruled_out):
            slots[name] = slot.tidy(slot.merge(slots.get(name, []), new, taken.said))
            if slot.instead_of not in taken.slots and (name in frame.slots or not slot.required):
                slots.pop(slot.instead_of, None)
    stores = taken.stores or [mention for mention in frame.unused if mention.kind == "store"]
    return with_slots(frame, slots, taken.said.original, [*stores, *(m for m in taken.unused if m not in stores)])


def with_slots(frame: Frame, slots: Mapping[str, list[Mention]], words: str, unused: Sequence[Mention]) -> Frame:
    return Frame(
        skill=frame.skill,
        words=f"{frame.words} / {words}"[-_LONGEST_WORDS:],
        slots={name: held for name, held in slots.items() if held},
        unused=list(unused),
        asks_only=frame.asks_only,
        condition=frame.condition,
    )


def _recalled(taken: Taken, slot: Slot, focus: Focus) -> list[Mention]:
    """What the message gave the slot, with what "it" means where it named nothing."""
    held, said = taken.slots.get(slot.name, []), taken.said
    if not slot.carries or _has_own(slot, held) or said.ruled_out:
        return held
    if not slot.required and not said.words["pronoun", "demonstrative"].occur_in(said.talk):
        return held
    recalled = focus.get(slot.kind, [])
    if len(recalled) > 1 and (meant := _by_position(said, recalled)):
        return [meant, *held]
    if taken.skill.change and not said.words["pronoun"].occur_in(said.talk):
        unexplained = said.without([(m.start, m.end) for mentions in taken.slots.values() for m in mentions])
        if slot.is_named and remarks.may_name_something(unexplained):
            return held
    if len(recalled) > 1 and taken.skill.change and not said.words["plural"].occur_in(said.talk):
        recalled = [one_of(recalled).changed(is_several=False)]
    return recalled + held


def _by_position(said: Utterance, recalled: list[Mention]) -> Mention | None:
    """As in "delist the second one"."""
    places = {"last": recalled[-1]} | {f"ordinal_{at}": mention for at, mention in enumerate(recalled, 1)}
    meant = [
        mention
        for name, mention in places.items()
        for found in said.words[name].find(said.talk)
        if said.words["that_one"].begin(said.talk[found.end() :])
    ]
    return meant[0] if len(meant) == 1 else None


def _has_own(slot: Slot, held: Sequence[Mention]) -> bool:
    return any(mention.kind == slot.kind for mention in held) if slot.is_named else bool(held)


def _is_used(mention: Mention, used: Sequence[Mention]) -> bool:
    return any(other.overlaps(mention.start, mention.end) for other in used if other.kind != "choice")
