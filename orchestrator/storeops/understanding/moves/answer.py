"""Answering a free-text question. The words are kept whole, and names inside them overwrite no other slot."""

from storeops.dialogue.memory import SlotQuestion
from storeops.dialogue.reading import Move, Reading
from storeops.understanding import framing
from storeops.understanding.hearing import Hearing
from storeops.understanding.mood import is_question


def read(hearing: Hearing) -> Reading | None:
    said, waiting, frame = hearing.said, hearing.memory.waiting, hearing.memory.frame
    if (
        not frame
        or not isinstance(waiting, SlotQuestion)
        or not hearing.skills[frame.skill].slots[waiting.slot].is_free_text
    ):
        return None
    if said.words["handoff.verbs"].begin(said.text) or (is_question(said) and _is_another_request(hearing)):
        return None
    if said.words["yes", "firm_yes", "yes_filler"].cover(said.text):
        return Reading(move=Move.UNCLEAR, frames=[frame], continues=True)
    slots = frame.slots | {waiting.slot: [said.mention("text", 0, len(said.text), said.original)]}
    return Reading(
        move=Move.REQUEST, frames=[framing.with_slots(frame, slots, said.original, frame.unused)], continues=True
    )


def _is_another_request(hearing: Hearing) -> bool:
    skill = hearing.surely_asks_for(hearing.said)
    return skill is not None and not skill.change
