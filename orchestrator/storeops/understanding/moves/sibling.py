"""The same thing in another size or sort, named by the difference alone: "no, the 2L one", "I meant XL"."""

import re
from collections.abc import Iterator

from storeops.dialogue.memory import SlotQuestion
from storeops.dialogue.reading import Move, Reading
from storeops.language.mention import Mention, Strength
from storeops.language.sizes import size_in
from storeops.sdk.utterance import Utterance
from storeops.understanding import framing, mood
from storeops.understanding.hearing import Hearing

_PIECE = re.compile(r"\d+(?:\.\d+)?[a-z]*|[a-z]+|[^\W\d_a-z]")
_MOST_PIECES, _MOST_THINGS, _LONGEST_NAME = 2, 3, 12


def read(hearing: Hearing) -> Reading | None:
    said, frame, waiting = hearing.said, hearing.memory.frame, hearing.memory.waiting
    if not frame or (hearing.skills[frame.skill].change and not waiting) or mood.asks_its_own_question(said):
        return None
    marks = ("pointing", "correction", "what_about", "rules_out")
    is_marked = said.words[marks].occur_in(said.text) or (waiting and not isinstance(waiting, SlotQuestion))
    slots = hearing.skills[frame.skill].slots
    named = [(name, m) for name, held in frame.slots.items() for m in held if slots[name].is_named and m.label]
    difference = _difference(said) if is_marked and len(named) <= _MOST_THINGS else ""
    found = [(name, old, new) for name, old in named if difference and (new := _renamed(hearing, old, difference))]
    if len(found) != 1:
        return None
    name, old, new = found[0]
    changed = frame.slots | {name: [new if mention == old else mention for mention in frame.slots[name]]}
    frames = [framing.with_slots(frame, changed, said.original, frame.unused)]
    return Reading(move=Move.REQUEST, frames=frames, continues=waiting is not None)


def _difference(said: Utterance) -> str:
    """What is left of the message but for its asides, if that is a size, or a word or two that mean nothing else."""
    wanted = said.without_clauses("rules_out")
    asides = said.words["pointing", "correction", "follow_up", "filler", "polite"]
    rest = " ".join(asides.blank(wanted.text).split()).strip(" ,.!?。")
    if (size := size_in(rest)) and size.end - size.start == len(rest):
        return f"{size.figure:f}{size.unit}"
    is_a_value = any(mention.is_resolved and mention.text.lower() == rest for mention in wanted.mentions)
    is_a_date = [mention.kind for mention in wanted.mentions] == ["period"] and wanted.mentions[0].text[0].isdigit()
    return rest if len(_PIECE.findall(rest)) <= _MOST_PIECES and (is_a_date or not is_a_value) else ""


def _renamed(hearing: Hearing, old: Mention, difference: str) -> Mention | None:
    other_size = None
    for name in _names_with(old, difference):
        heard = hearing.hear(name)
        for mention in heard.mentions:
            if mention.kind == old.kind and mention.end - mention.start == len(heard.text):
                if mention.is_resolved and mention.strength is Strength.EXACT and mention.value != old.value:
                    return mention
                other_size = other_size or (mention if mention.is_unknown and size_in(old.label) else None)
    return other_size


def _names_with(old: Mention, difference: str) -> Iterator[str]:
    """Each name that the thing was known by, with a piece or two of it replaced."""
    for name in dict.fromkeys(name.lower() for name in (old.text, *old.label.split(" / "))):
        pieces = [piece.span() for piece in _PIECE.finditer(name)][-_LONGEST_NAME:]
        for at in reversed(range(len(pieces))):
            for _, end in pieces[at : at + _MOST_PIECES]:
                if len(name) > end - pieces[at][0]:
                    yield f"{name[: pieces[at][0]]}{difference}{name[end:]}"
