"""No, never mind. It works at any question, a free-text one included."""

from storeops.dialogue.memory import SlotQuestion
from storeops.dialogue.reading import Move, Reading
from storeops.language.text import word_count
from storeops.sdk.utterance import Utterance
from storeops.understanding import mood
from storeops.understanding.hearing import Hearing

_LONGEST_AFTERTHOUGHT = 6


def read(hearing: Hearing) -> Reading | None:
    hearing = hearing.about(_without_false_figures(hearing.said))
    said, is_waiting = hearing.said, hearing.memory.waiting is not None
    if "?" not in said.text and (_is_bare_no(hearing) or (is_waiting and _is_no_with_a_story(hearing))):
        return Reading(move=Move.WITHDRAW, continues=is_waiting)
    return None


def _without_false_figures(said: Utterance) -> Utterance:
    """上一条 is the last message, even in a shop that sells things by the 条."""
    phrases = [found.span() for found in said.words["just_said"].find(said.text)]
    false = [(start, end) for start, end in phrases if any(start < m.start and m.end <= end for m in said.mentions)]
    return said.without(false) if false else said


def _is_bare_no(hearing: Hearing) -> bool:
    said, memory = hearing.said, hearing.memory
    words, is_waiting = said.words, memory.waiting is not None
    # With nothing waiting, "cancel it" may be a request about the thing last named.
    stops = ("dismiss", "give_up", *(["cancel"] if is_waiting or not any(memory.focus.values()) else []))
    has_stop = words[stops].occur_in(said.text)
    if said.mentions or not (has_stop or is_waiting):
        return False
    rest = words[(*stops, "yes", "filler", "polite", "just_said")].blank(said.text).strip(" ,.!。")
    left = word_count(rest)
    if not left:
        return has_stop
    is_afterthought = words["prohibition", "negator"].begin(rest) and left <= _LONGEST_AFTERTHOUGHT
    if words["firm_yes"].begin(said.text) and not has_stop and not words["prohibition"].begin(rest):
        return False  # "Yes, no mistake."
    if mood.says_what_instead(said) and not has_stop:
        return False
    return is_afterthought and (has_stop or _refuses_the_request(hearing, rest))


def _is_no_with_a_story(hearing: Hearing) -> bool:
    """As in "never mind, she hung up". What follows must be no new request, and no new value for this one."""
    said, frame = hearing.said, hearing.memory.frame
    if any(mention.kind != "period" for mention in said.mentions) or mood.is_question(said):
        return False
    stops = [stop.span() for stop in said.words["give_up"].find(said.text)]
    ends = {*said.clauses[:1], *said.clauses[-1:]}
    stops += [clause for clause in ends if frame and _negates_the_verb(said.part(*clause), frame.skill)]
    padding = said.words["filler_opening", "filler", "dismiss", "just_said", "polite"]
    is_at_an_end = any(padding.cover(said.text[:start]) or padding.cover(said.text[end:]) for start, end in stops)
    rest = said.without(stops)
    if not (is_at_an_end or mood.leaves_alone(said, said.text)) or (
        rest.mentions and rest.words["correction"].occur_in(rest.talk)
    ):
        return False
    other = mood.new_request(hearing, rest)
    return other is None or (frame is not None and other.name == frame.skill)


def _negates_the_verb(clause: Utterance, skill: str) -> bool:
    """ "Don't order it" ends a request, where a plain "no" may go on to correct it."""
    words, verbs, negations = clause.words, (f"{skill}.verbs", "look_up"), ("prohibition", "negator")
    is_negated = words[verbs].occur_in(clause.text) and words[negations].occur_in(clause.text)
    is_alone = words[(*verbs, *negations, "filler")].cover(clause.text)
    return is_negated and is_alone and not words["not_that"].occur_in(clause.text)


def _refuses_the_request(hearing: Hearing, rest: str) -> bool:
    """As a free-text answer, "doesn't fit" is a reason. Only the request's own verb makes it a refusal."""
    frame, waiting = hearing.memory.frame, hearing.memory.waiting
    if frame and isinstance(waiting, SlotQuestion):
        slot = hearing.skills[frame.skill].slots[waiting.slot]
        if slot.is_free_text or any(mention.is_ambiguous for mention in frame.slots.get(slot.name, [])):
            # Among options, "not the red one" is a pick.
            return hearing.said.words[f"{frame.skill}.verbs", "prohibition", "negator", "all"].cover(rest)
    return True
