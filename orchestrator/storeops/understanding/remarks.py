"""Telling what a change is about from what is only said beside it: "delist the cola, the lemonade sells better"."""

from itertools import pairwise

from storeops.language.mention import Mention
from storeops.language.text import units
from storeops.sdk.slot import Slot
from storeops.sdk.utterance import Span, Utterance


def in_passing(said: Utterance, slot: Slot) -> list[Mention]:
    """What remarks would put in a slot that the instruction itself already fills."""
    if len(said.clauses) == 1 or slot.mentions_per_value > 1:
        return []
    mentions = said.of(*slot.kinds)
    instructions = [clause for clause in said.clauses if _instructs(said, clause)]
    naming = (clause for clause in instructions if any(mention.overlaps(*clause) for mention in mentions))
    if not any(slot.take(said.part(*clause)) for clause in naming):
        return []
    remarks = [
        clause
        for before, clause in pairwise([(0, 0), *said.clauses])
        if clause not in instructions and not _is_bare(said, clause) and not _goes_on_listing(said, before, clause)
    ]
    return [mention for mention in mentions if any(mention.overlaps(*clause) for clause in remarks)]


def may_name_something(said: Utterance) -> bool:
    """Whether an instruction has a word that its examples never use: "delist that water" is not "delist that"."""
    instructions = [clause for clause in said.clauses if _instructs(said, clause)] or said.clauses
    text = " ".join(said.talk[start:end] for start, end in instructions)
    rest = units(said.words["filler", "polite", "demonstrative", f"{said.skill}.verbs"].blank(text))
    return not all(said.vocabulary().has_said(said.skill, [unit]) for unit in rest)


def _instructs(said: Utterance, clause: Span) -> bool:
    text = said.talk[slice(*clause)]
    return said.words[f"{said.skill}.verbs"].occur_in(text) and not said.words["hearsay"].occur_in(text)


def _is_bare(said: Utterance, clause: Span) -> bool:
    """Whether it only carries the instruction on to more things: "and the lemonade", "the lemonade too"."""
    text, words = said.talk[slice(*clause)], said.words
    return words["likewise"].occur_in(text) or words["filler", "polite", "and", "article", "plural"].cover(text)


def _goes_on_listing(said: Utterance, before: Span, clause: Span) -> bool:
    """As the last clause does in "delist the cola, the lemonade and the tonic before closing"."""
    earlier, inside = (said.part(*span).mentions for span in (before, clause))
    if not (earlier and inside and said.words["article"].cover(said.talk[earlier[-1].end : inside[0].start])):
        return False
    is_joined = any(said.words["and"].occur_in(said.talk[a.end : b.start]) for a, b in pairwise(inside))
    return is_joined or _is_bare(said, before)
