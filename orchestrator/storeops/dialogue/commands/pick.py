"""A choice among the options that were shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from storeops.dialogue.commands.base import Command
from storeops.dialogue.editing import WHICH_LINE, tidied, with_set
from storeops.dialogue.frame import Frame
from storeops.dialogue.stack import Stack
from storeops.language.labels import by_size, named_by
from storeops.language.mention import Candidate, Mention, record
from storeops.sdk.slot import Slot


@dataclass(frozen=True)
class Pick(Command):
    places: tuple[int, ...] = ()
    """From 0, or from the end if negative."""
    name: str = ""
    """Part of a name."""
    which: Literal["", "all", "largest", "smallest"] = ""
    but: str = ""
    """Part of the name of those to leave out."""
    among: tuple[Candidate, ...] = ()
    """Every option, where only the first were shown."""

    def apply(self, stack: Stack) -> Stack:
        if stack.rivals:
            chosen = self.of([Candidate(value=at, label=frame.skill) for at, frame in enumerate(stack.rivals)])
            return stack.running(stack.rivals[chosen[0].value].changed(confidence=None)) if len(chosen) == 1 else stack
        frame, asked = stack.last, in_question(stack)
        if frame is None or asked is None or not (chosen := self.of(self.among or asked.candidates)):
            return stack
        if self.which == "all" or self.places or len(chosen) == 1:
            picked = [asked.resolved_to(candidate) for candidate in chosen]
        else:
            picked = [asked.changed(candidates=tuple(chosen), left_out=0, is_unknown=False)]
        slot = stack.skills[frame.skill].slots[stack.asked]
        slots = frame.slots | {stack.asked: _in_place_of(slot, frame, asked, picked)}
        return stack.continuing(frame, frame.amended(slots, stack.words))

    def of(self, options: Sequence[Candidate]) -> list[Candidate]:
        """The options that it leaves, or none if it tells nothing."""
        if self.places:
            return [options[at] for at in self.places if -len(options) <= at < len(options)]
        kept = named_by(self.name, options) if self.name else list(options)
        if self.but:
            unwanted = named_by(self.but, options)
            kept = [option for option in kept if option not in unwanted] if unwanted else []
        if self.which in ("largest", "smallest"):
            return by_size(kept or options)[:: 1 if self.which == "smallest" else -1][:1]
        return kept if self.which or self.name or self.but else []


def in_question(stack: Stack) -> Mention | None:
    """The mention whose options were shown."""
    held = stack.last.slots.get(stack.asked, []) if stack.last and stack.is_open else []
    doubtful = [part for mention in held for part in mention.parts if not part.is_resolved]
    asked = next((mention for mention in doubtful if mention.is_ambiguous), next(iter(doubtful), None))
    return asked if asked and asked.candidates else None


def _in_place_of(slot: Slot, frame: Frame, asked: Mention, picked: list[Mention]) -> list[Mention]:
    held = frame.slots[slot.name]
    at = next(at for at, mention in enumerate(held) if any(part is asked for part in mention.parts))
    if slot.fields:
        fields = held[at].fields
        picked = [record({name: each if part is asked else part for name, part in fields.items()}) for each in picked]
    if asked.sense == WHICH_LINE:
        return with_set(slot, [*held[:at], *held[at + 1 :]], picked, is_answer=False)
    return tidied(slot, [*held[:at], *picked, *held[at + 1 :]])
