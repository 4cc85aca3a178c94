"""The last request again, about something else: "and last week?", "那雪碧呢"."""

from storeops.dialogue.memory import Frame
from storeops.dialogue.reading import Move, Reading
from storeops.understanding import framing, mood
from storeops.understanding.hearing import Hearing
from storeops.understanding.moves.correct import with_unknown_name


def read(hearing: Hearing) -> Reading | None:
    said, frame = hearing.said, hearing.memory.frame
    if not frame or mood.asks_its_own_question(said):
        return None
    skill = hearing.skills[frame.skill]
    if any(slot.is_free_text for slot in skill.slots.values()):
        return None
    taken = framing.take(skill, said)
    if skill.change and not frame.asks_only:
        # A change is repeated only when that is asked for in so many words, and only for what is named now.
        if not (said.words["likewise"].occur_in(said.talk) and taken.is_bare("likewise", "follow_up")):
            return None
        kept = {name: held for name, held in frame.slots.items() if name not in taken.slots}
        return _again(framing.amended(frame.model_copy(update={"slots": kept}), taken))
    is_marked = said.words["follow_up", "what_about", "correction_opening"].occur_in(said.talk)
    cues = [held for held in taken.slots.values() if held[0].kind == "choice"]
    if not is_marked and cues and len(taken.slots) > 2:
        return None  # "Bottom 3 last week" is a whole request.
    if taken.is_bare("follow_up", "correction_opening", "rules_out", f"{frame.skill}.asides"):
        return _again(framing.amended(frame, taken), said.original)
    return None


def read_unknown(hearing: Hearing) -> Reading | None:
    """The same, about a name that nothing recognises. Tried once no skill has claimed the message."""
    said, frame = hearing.said, hearing.memory.frame
    if not frame or hearing.skills[frame.skill].change or not said.words["what_about"].occur_in(said.talk):
        return None
    named = with_unknown_name(hearing, frame, any_slot=True)
    return _again(named, said.original) if named else None


def _again(frame: Frame, words: str | None = None) -> Reading:
    return Reading(move=Move.REQUEST, frames=[frame.model_copy(update={"words": words or frame.words})])
