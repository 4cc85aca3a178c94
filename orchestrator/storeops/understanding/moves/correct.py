"""Giving a missing value, or correcting one, while a question or a proposal waits: "make it 3", "no, the other"."""

from dataclasses import replace

from storeops.dialogue.memory import ChangeQuestion, Frame, SlotQuestion
from storeops.dialogue.reading import Move, Reading
from storeops.language.mention import Mention
from storeops.language.text import BREAK, is_han, unit_spans, word_count
from storeops.sdk.classifier import Classification
from storeops.sdk.utterance import Utterance
from storeops.understanding import framing, mood, strangers, takeover
from storeops.understanding.hearing import Hearing

_BRIEF = 8
_YES = ("yes", "firm_yes")


def read(hearing: Hearing) -> Reading | None:
    """A message of nothing but values, or one that is nearly a yes. Neither needs a classifier."""
    if not hearing.memory.frame or not hearing.memory.waiting:
        return None
    frame, said = _with_condition(hearing, hearing.memory.frame)
    taken = framing.take(hearing.skills[frame.skill], said, free_text=False)
    verbs = [f"{frame.skill}.verbs"] if said.words["not_that"].occur_in(said.talk) else []
    if taken.is_bare("correction", "adding", "only", "rules_out", *_YES, f"{frame.skill}.asides", *verbs):
        is_new = said.words[f"{frame.skill}.verbs"].occur_in(said.talk) and takeover.by_the_same_skill(frame, taken)
        return None if is_new else _amend(frame, taken)
    if not said.mentions and not mood.corrects(said) and _is_nearly_yes(hearing.about(said)):
        # A proposal is shown again, for a yes alone.
        is_asked = isinstance(hearing.memory.waiting, SlotQuestion)
        return Reading(move=Move.UNCLEAR if is_asked else Move.REQUEST, frames=[frame], continues=True)
    return None


def read_classified(hearing: Hearing, found: Classification) -> Reading | None:
    """A wordier message. It is a correction unless it stands as a request of its own."""
    waiting = hearing.memory.waiting
    if not hearing.memory.frame or not waiting:
        return None
    frame, said = _with_condition(hearing, hearing.memory.frame)
    is_same, corrects = found.intent == frame.skill, mood.corrects(said)
    taken = framing.take(hearing.skills[frame.skill], said, found.slots if is_same else {}, free_text=is_same)
    if takeover.by_another_request(hearing, frame, taken, found):
        return None
    has_values = any(m.is_resolved or m.is_ambiguous for held in taken.slots.values() for m in held)
    is_brief = word_count(said.talk) <= _BRIEF and not mood.is_question(said)
    if is_same or (has_values and (found.intent or corrects or is_brief or takeover.fills_gap(hearing, taken))):
        return _amend(frame, taken)
    if corrects or isinstance(waiting, SlotQuestion | ChangeQuestion):
        named = with_unknown_name(hearing, frame, any_slot=corrects) or frame
        is_known = all(m.is_resolved or m.is_ambiguous for held in named.slots.values() for m in held)
        return Reading(
            move=Move.REQUEST if is_known and named != frame else Move.UNCLEAR, frames=[named], continues=True
        )
    is_too_doubtful_to_drop_it = found.intent and found.confidence < hearing.sure and not mood.is_question(said)
    return Reading(move=Move.UNCLEAR, frames=[frame], continues=True) if is_too_doubtful_to_drop_it else None


def with_unknown_name(hearing: Hearing, frame: Frame, *, any_slot: bool) -> Frame | None:
    """The frame with the whole message taken as a name, if it is short and a name is what is wanted."""
    said, skill = hearing.said, hearing.skills[frame.skill]
    rest = unit_spans(said.words["filler", "polite", "correction", "follow_up"].blank(said.text))
    rest = [unit for unit in rest if unit[0] != BREAK]
    for name, slot in skill.slots.items():
        held = [mention for mention in frame.slots.get(name, []) if mention.kind == slot.kind]
        is_wanted = any(not m.is_resolved and not m.is_ambiguous for m in held) or (slot.required and not held)
        if slot.is_named and (any_slot or is_wanted) and not said.mentions and 0 < len(rest) <= _BRIEF:
            mention = strangers.name_at(said, slot.kind, rest[0][1], rest[-1][2])
            return framing.amended(frame, framing.Taken(skill, said, {name: [mention]}, []))
    return None


def _with_condition(hearing: Hearing, frame: Frame) -> tuple[Frame, Utterance]:
    """An "if" added to a change is owned up to, and the 10 of "if there are under 10" corrects nothing."""
    said = hearing.said
    span = mood.condition_in(said, frame.skill) if hearing.skills[frame.skill].change else None
    if span is None:
        return frame, said
    return frame.model_copy(update={"condition": said.original[slice(*span)].strip()}), said.without([span])


def _amend(frame: Frame, taken: framing.Taken) -> Reading:
    taken = _without_stray_words(frame, taken)
    amended = framing.amended(frame, taken) if taken.is_anything else frame
    has_options = any(mention.candidates for held in taken.slots.values() for mention in held)
    is_unchanged = amended.values == frame.values and not taken.stores and not has_options
    return Reading(
        move=Move.UNCLEAR if is_unchanged and _objects(taken) else Move.REQUEST, frames=[amended], continues=True
    )


def _objects(taken: framing.Taken) -> bool:
    """Whether it asks for something to be different, and does not just say the request again."""
    said = taken.said
    is_repeat = taken.is_anything or said.words[f"{said.skill}.verbs", "filler", "polite"].cover(said.text)
    return mood.corrects(said) or said.words["rules_out"].occur_in(said.talk) or not is_repeat


def _without_stray_words(frame: Frame, taken: framing.Taken) -> framing.Taken:
    """Unknown words replace a known name only where they are offered as one: "I meant Zorblax", "10 Zorblax"."""
    said, articles = taken.said, taken.said.words["article"]

    def is_stray(name: str, mention: Mention) -> bool:
        is_settled = any(held.kind == mention.kind and held.label for held in frame.slots.get(name, []))
        if mention.meanings or not is_settled or not taken.skill.slots[name].is_named:
            return False
        has_a_figure = any(not articles.blank(said.between(mention, other)).strip() for other in said.mentions)
        return not has_a_figure and not said.words["offering", "adding"].end(articles.blank(said.before(mention)))

    kept = {name: [m for m in held if not is_stray(name, m)] for name, held in taken.slots.items()}
    return replace(taken, slots={name: held for name, held in kept.items() if held})


def _is_nearly_yes(hearing: Hearing) -> bool:
    """Whether it has nothing but assent and fillers, or opens or closes with a yes and asks for nothing else."""
    said, words = hearing.said, hearing.said.words
    if words[(*_YES, "not_yes", "filler", "polite")].cover(said.text):
        return True
    ends = [said.text[slice(*clause)] for clause in (*said.clauses[:1], *said.clauses[-1:])]
    has_a_yes = any(words[_YES].occur_in(end) and words[(*_YES, "yes_filler")].cover(end) for end in ends)
    has_a_yes = has_a_yes or (words["firm_yes"].begin(said.text) and not is_han(said.text))
    return has_a_yes and not mood.is_question(said) and not mood.new_request(hearing, said)
