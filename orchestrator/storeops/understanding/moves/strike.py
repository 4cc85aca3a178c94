"""Taking a thing out of the request under way: "drop the milk", "雪碧不要了"."""

from dataclasses import replace

from storeops.dialogue.reading import Move, Reading
from storeops.language.mention import Mention
from storeops.language.text import word_count
from storeops.understanding import framing, mood
from storeops.understanding.hearing import Hearing


def read(hearing: Hearing) -> Reading | None:
    said, frame = hearing.said, hearing.memory.frame
    if not frame or not hearing.memory.waiting or mood.is_question(said):
        return None
    skill = hearing.skills[frame.skill]
    held = [m for name, mentions in frame.slots.items() for m in mentions if skill.slots[name].is_named and m.label]

    def as_held(mention: Mention) -> Mention | None:
        """A name that fits several things means the one that is in the request."""
        meant = [candidate for candidate in mention.meanings if any(m.value == candidate.value for m in held)]
        is_struck = len(meant) == 1 and _is_struck(hearing, mention, skill.name)
        return mention.changed(value=meant[0].value, label=meant[0].label, candidates=()) if is_struck else None

    struck = {mention.start: found for mention in said.mentions if (found := as_held(mention))}
    if not struck:
        return None
    said = replace(said, mentions=[struck.get(m.start, m) for m in said.mentions], struck=list(struck.values()))
    rest = said.without([said.clause_of(mention) for mention in struck.values()])
    if mood.new_request(hearing, rest) not in (None, skill):
        return None
    amended = framing.amended(frame, framing.take(skill, said, free_text=False))
    kinds = {mention.kind for mention in said.struck}
    if not any(mention.kind in kinds for mentions in amended.slots.values() for mention in mentions):
        return Reading(move=Move.WITHDRAW, continues=True)
    return Reading(move=Move.REQUEST, frames=[amended], continues=True)


def _is_struck(hearing: Hearing, mention: Mention, skill: str) -> bool:
    said = hearing.said
    clause = said.part(*said.clause_of(mention))
    if any(other.kind != mention.kind for other in clause.mentions):
        return False  # "Drop the milk to 3" changes it.
    says_no = said.words["strike", "prohibition", "negator"].occur_in(clause.talk)
    lists = ("strike", "prohibition", "negator", "leave", "as_it_is", "filler", "polite", "and", f"{skill}.verbs")
    is_brief = word_count(said.words[lists].blank(clause.talk)) <= 1
    return is_brief and (says_no or mood.leaves_alone(said, clause.talk))
