"""Telling an instruction from a question or a negation. Neither of those may lead to a write."""

from storeops.language.text import is_han
from storeops.sdk.skill import Skill
from storeops.sdk.utterance import Span, Utterance
from storeops.understanding.hearing import Hearing


def is_question(said: Utterance) -> bool:
    """Whether it asks something. "Could you delist it?" is an instruction, politely put."""
    words, talk = said.words, said.talk
    opening = words["filler_opening"].blank(said.pattern).strip(" ,")
    asks = "?" in talk or words["question"].occur_in(talk) or words["question_opening"].begin(opening)
    asks = asks or (len(talk.strip()) > 2 and words["question_ending"].end(talk))
    return asks and (words["enquiry"].occur_in(talk) or not words["polite_request"].occur_in(talk))


def asks_its_own_question(said: Utterance) -> bool:
    """As "how many are left?" does, and "what about last week?" does not."""
    return said.words["question"].occur_in(said.words["follow_up", "what_about"].blank(said.talk))


def new_request(hearing: Hearing, said: Utterance) -> Skill | None:
    """The skill that these words plainly ask for, by its verb or as a question. A remark asks for none."""
    skill = hearing.surely_asks_for(said)
    return skill if skill and is_asked_for(said, skill) else None


def is_asked_for(said: Utterance, skill: Skill) -> bool:
    if said.words[f"{skill.name}.verbs"].occur_in(said.talk):
        return True
    return not skill.change and (is_question(said) or said.words["look_up"].occur_in(said.talk))


def only_asks(hearing: Hearing, skill: str) -> bool:
    """Whether a change is asked about and not asked for, as it also is in "if I did, would it need approval?"."""
    main = _main_clause(hearing, skill)
    condition = next(main.words["condition"].find(main.talk), None)
    return is_question(main) or bool(condition and is_question(hearing.said.part(condition.end(), len(main.text))))


def _main_clause(hearing: Hearing, skill: str) -> Utterance:
    """The clause that holds the request, as against its reasons and asides."""
    said = hearing.said
    if len(said.clauses) <= 1:
        return said
    parts = [said.part(*clause) for clause in said.clauses[-8:]]
    with_verb = [part for part in parts if said.words[f"{skill}.verbs"].occur_in(part.talk)]
    return max(with_verb or parts, key=lambda part: hearing.weigh(part).get(skill, 0))


def condition_in(said: Utterance, skill: str) -> Span | None:
    """Where a message says if or when, unless that is about something that the skill tests anyway."""
    for start, end in said.clauses:
        clause = said.talk[start:end]
        cue = next(said.words["condition", "later"].find(clause), None)
        if cue and not said.words[f"{skill}.tests"].occur_in(clause) and not _only_narrows(said, clause, skill):
            return start if is_han(cue[0]) else start + cue.start(), end
    return None


def _only_narrows(said: Utterance, clause: str, skill: str) -> bool:
    """只要 is "as long as", but before nothing but values it is "I only want"."""
    padding = said.words["only", "and", "filler", "yes_filler", f"{skill}.asides"]
    return said.words["only"].occur_in(clause) and padding.cover(clause)


def negated_clauses(said: Utterance, skill: str, *, anywhere: bool) -> list[Span]:
    """Clauses that say not to. Unless `anywhere`, only a prohibition of looking counts."""
    words, talk = said.words, said.talk
    verbs = words[f"{skill}.verbs" if anywhere else "look_up"]

    def is_negated(start: int, end: int) -> bool:
        clause = talk[start:end]
        if not anywhere or words["condition"].occur_in(clause):
            return any(verbs.begin(clause[cue.end() :]) for cue in words["prohibition"].find(clause))
        is_forbidden = words["prohibition"].occur_in(clause) or leaves_alone(said, clause)
        return is_forbidden or any(verbs.begin(clause[cue.end() :]) for cue in words["negator"].find(clause))

    return [clause for clause in said.clauses if is_negated(*clause)]


def leaves_alone(said: Utterance, clause: str) -> bool:
    return said.words["leave"].occur_in(clause) and said.words["as_it_is"].occur_in(clause)


def says_what_instead(said: Utterance) -> bool:
    """As "not a loss, a count" does. It negates, but withdraws nothing."""
    return said.words["not_that"].begin(said.text) and len(said.clauses) > 1


def corrects(said: Utterance) -> bool:
    """Whether it is marked as a change to what was just said: "actually", "also", "and"."""
    return said.words["correction_opening", "adding"].occur_in(said.talk) or said.words["and"].begin(said.text)
