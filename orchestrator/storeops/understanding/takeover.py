"""Whether a message, sent while a question or a proposal waits, starts something else."""

from collections.abc import Mapping

from storeops.dialogue.memory import Frame, SlotQuestion
from storeops.language.mention import Mention
from storeops.sdk.classifier import Classification
from storeops.sdk.skill import Skill
from storeops.understanding import framing, mood
from storeops.understanding.hearing import Hearing


def by_another_request(hearing: Hearing, frame: Frame, taken: framing.Taken, found: Classification) -> bool:
    """`taken` is what the message would give the request under way."""
    if found.intent == frame.skill:
        return by_the_same_skill(frame, taken)
    if found.intent is None or found.confidence < hearing.sure:
        return False
    if found.intent not in hearing.skills:  # small talk
        return not taken.slots
    return _stands_alone(hearing, frame, taken, hearing.skills[found.intent])


def by_the_same_skill(frame: Frame, taken: framing.Taken) -> bool:
    return not mood.corrects(taken.said) and _is_about_other_things(frame, taken)


def fills_gap(hearing: Hearing, taken: framing.Taken) -> bool:
    waiting = hearing.memory.waiting
    return isinstance(waiting, SlotQuestion) and waiting.slot in taken.slots


def _stands_alone(hearing: Hearing, frame: Frame, taken: framing.Taken, skill: Skill) -> bool:
    said, words = hearing.said, hearing.said.words
    other, affirmed = framing.take(skill, said), said.without_clauses("not_that").talk
    if fills_gap(hearing, taken) and not other.is_complete:
        return False
    if words[f"{skill.name}.verbs"].occur_in(affirmed) and not words[f"{frame.skill}.asides"].occur_in(affirmed):
        return True
    if words["correction_opening"].occur_in(said.talk) and taken.slots and not mood.is_asked_for(said, skill):
        return False
    if mood.is_question(said):
        return True
    theirs = [mention for held in other.slots.values() for mention in held]
    # Without a verb or a cue, "make the eggs 4" fits several changes, and the one under way comes first.
    fits_as_well = len(taken.unused) <= len(other.unused) and not _is_about_other_things(frame, taken)
    if skill.change and fits_as_well and not any(mention.kind == "choice" for mention in theirs):
        return False
    is_guesswork = not other.said.mentions and not all(mention.is_resolved for mention in theirs)
    return other.is_complete and not is_guesswork


def _is_about_other_things(frame: Frame, taken: framing.Taken) -> bool:
    def things(slots: Mapping[str, list[Mention]]) -> set[str]:
        return {str(mention.value) for held in slots.values() for mention in held if mention.label}

    old, new = things(frame.slots), things(taken.slots)
    return taken.is_complete and bool(old and new) and old.isdisjoint(new)
