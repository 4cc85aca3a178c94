"""Yes. Code recognises it, never a model, and only when every word of the message is accounted for.

A yes that is missed costs a turn, since the proposal is shown again. One that is imagined costs a wrong write.
So the lists hold whole phrases, and whatever they do not cover makes the message something else.
"""

import re

from storeops.dialogue.memory import Frame, Pending
from storeops.dialogue.reading import Move, Reading
from storeops.sdk.utterance import Utterance, blanked
from storeops.understanding import framing, mood
from storeops.understanding.hearing import Hearing

_YES = ("yes", "firm_yes")
_HARMLESS = " ,.!~、。"
_ELLIPSIS = re.compile(r"[.。]{2,}")  # … has become full stops by now.


def read(hearing: Hearing) -> Reading | None:
    said, frame, waiting = hearing.said, hearing.memory.frame, hearing.memory.waiting
    if waiting is None or frame is None:
        return Reading(move=Move.YES) if _is_plain_yes(said) and not _is_in_doubt(said) else None
    if not isinstance(waiting, Pending) or _is_in_doubt(said) or _takes_another_side(hearing, frame):
        return None
    is_yes = _is_plain_yes(said) or _repeats_the_proposal(hearing, frame)
    return Reading(move=Move.YES, continues=True) if is_yes else None


def _is_in_doubt(said: Utterance) -> bool:
    """Whether it asks, breaks or trails off, or has a phrase that is only spelt with a yes: "correct it", 可是."""
    words, text = said.words, said.text.rstrip(_HARMLESS)
    phrases = (found[0] for found in words[(*_YES, "not_yes")].find(text))
    is_look_alike = any(phrase in words.lists["not_yes"] for phrase in phrases)
    is_unfinished = words["and"].end(text) or _trails_off(said)
    return is_look_alike or is_unfinished or mood.is_question(said)


def _trails_off(said: Utterance) -> bool:
    """Whether nothing but fillers follows its last ellipsis."""
    *before, after = _ELLIPSIS.split(said.text)
    return bool(before) and _is_only(said, after)


def _takes_another_side(hearing: Hearing, frame: Frame) -> bool:
    """Whether its words choose otherwise than the proposal does, as 同意 does when said to a rejection."""
    skill, said = hearing.skills[frame.skill], hearing.said
    for name, slot in skill.slots.items():
        if slot.kind == "choice":
            neutral = said.words["neutral_yes"] if slot.required else said.words[(*_YES, "yes_filler")]
            rest = said.without([found.span() for found in neutral.find(said.text)]).read_for(skill.name, skill.kinds)
            if any(cue.value not in frame.values.get(name, []) for cue in slot.tidy(slot.take(rest))):
                return True
    return False


def _is_plain_yes(said: Utterance) -> bool:
    words, text = said.words, said.text.rstrip(_HARMLESS)
    excuse = ["excuse"] if words["firm_yes"].end(text) else []
    return text in words.lists["lone_yes"] or (_is_only(said, text, *_YES, *excuse) and _has_a_yes(said))


def _repeats_the_proposal(hearing: Hearing, frame: Frame) -> bool:
    """A yes may name the job and its values again: "yes, delist it", "对，2箱". So may the job's verb alone: 订吧."""
    said, go_ahead = hearing.said, f"{frame.skill}.go_ahead"
    words, text = said.words, said.text.rstrip(_HARMLESS)
    # "OK, cancel" may mean either, even where cancelling is the job.
    if said.ruled_out or (words["cancel", "dismiss"].occur_in(text) and not words["firm_yes"].begin(text)):
        return False
    if not _has_a_yes(said):
        is_urging = words[go_ahead].occur_in(text) and _is_only(said, text, go_ahead) and not words["aspect"].end(text)
        return is_urging and not frame.words.lower().rstrip(_HARMLESS).endswith(text)  # Not the request, sent twice.

    taken = framing.take(hearing.skills[frame.skill], said, free_text=False)
    repeated = [(name, m) for name, held in taken.slots.items() for m in held if m.is_resolved and m.kind != "choice"]
    rest = blanked(text, ((mention.start, min(mention.end, len(text))) for _, mention in repeated))
    if not _is_only(said, rest, *_YES, go_ahead, "yes_link"):
        return False
    if repeated and (
        words["tag_question"].end(text) or any(words["more"].occur_in(m.text.lower()) for _, m in repeated)
    ):
        return False
    # Naming some of several things may mean "only those".
    return all(
        [m.value for m in frame.slots.get(name, []) if m.kind == mention.kind]
        == [m.value for m in taken.slots[name] if m.kind == mention.kind]
        for name, mention in repeated
    )


def _has_a_yes(said: Utterance) -> bool:
    """Other than inside a filler, as 对 is in 对了."""
    phrases = (found[0] for found in said.words[(*_YES, "yes_filler")].find(said.talk))
    return any(phrase in said.words.lists[name] for phrase in phrases for name in _YES)


def _is_only(said: Utterance, text: str, *lists: str) -> bool:
    return not said.words[(*lists, "yes_filler")].blank(text).strip(_HARMLESS)
