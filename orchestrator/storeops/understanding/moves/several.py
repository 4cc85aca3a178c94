"""Two or more requests in one message. Each is dealt with in turn, or owned up to."""

from collections.abc import Iterator

from storeops.dialogue.memory import Frame
from storeops.dialogue.reading import Move, Reading
from storeops.language.mention import Mention
from storeops.language.text import word_count
from storeops.sdk.classifier import OUT_OF_SCOPE
from storeops.sdk.utterance import Utterance
from storeops.understanding import framing
from storeops.understanding.evidence import lacks_signs
from storeops.understanding.hearing import Hearing
from storeops.understanding.mood import is_asked_for, is_question
from storeops.understanding.moves import request

_MOST_CUTS = 6
_MOST_REQUESTS = 4
_SURE_OF_A_PART = 0.7


def read(hearing: Hearing) -> Reading | None:
    parts = _split(hearing, hearing.said, _MOST_REQUESTS, {})
    if len(parts) == 1:
        return _by_topic(hearing)
    frames: list[Frame] = []
    declined: list[str] = []
    focus = dict(hearing.memory.focus)
    for at, part in enumerate(parts):
        # "How many are left, and what does the cola cost?" names its subject last.
        named = _named(parts[at + 1 :]) | {kind: held for kind, held in focus.items() if held}
        reading = request.read_fresh(hearing.about(part), named if at == 0 and not hearing.memory.focus else focus)
        if reading.move is Move.REQUEST:
            frames += reading.frames
        elif reading.move is not Move.NEGATION:
            declined.append(" ".join(part.original.split()).strip(" ,;"))
        focus |= _named([part])
    # Questions are answered before a change is proposed, since a proposal ends the turn.
    frames.sort(key=lambda frame: hearing.skills[frame.skill].change is not None)
    return Reading(
        move=Move.REQUEST if frames else Move.OUT_OF_SCOPE, frames=frames, declined=declined if frames else []
    )


def _by_topic(hearing: Hearing) -> Reading | None:
    """Two things to know about one subject: "its price and stock"."""
    said = hearing.said
    topics = sorted(
        (found.start(), found.end(), name)
        for name in hearing.skills
        if f"{name}.topics" in said.words.lists
        for found in said.words[f"{name}.topics"].find(said.talk)
    )
    if len({name for _, _, name in topics}) < 2:
        return None
    rest = said.without([(start, end) for start, end, _ in topics])
    asking = ("and", "filler", "polite", "look_up", "question", "question_opening", "pronoun", "demonstrative")
    if not said.words[asking].cover(rest.talk):
        return None
    skills = [hearing.skills[name] for name in dict.fromkeys(name for _, _, name in topics)]
    frames = [framing.new_frame(framing.take(skill, said), hearing.memory.focus, None) for skill in skills]
    return Reading(move=Move.REQUEST, frames=frames)


def _named(parts: list[Utterance]) -> dict[str, list[Mention]]:
    mentions = [mention for part in parts for mention in part.mentions if mention.is_name]
    return {kind: [m for m in mentions if m.kind == kind] for kind in {m.kind for m in mentions}}


def _split(
    hearing: Hearing, said: Utterance, most: int, tried: dict[tuple[str, int], list[Utterance]]
) -> list[Utterance]:
    """Many ways of cutting leave the same rest, so `tried` keeps how each was split."""
    if most > 1:
        for start, end, is_joined in list(_cuts(said))[:_MOST_CUTS]:
            first, rest = said.part(0, start), said.part(end, len(said.text))
            if not _intent(hearing, first):
                continue
            later = tried[rest.text, most] = tried.get((rest.text, most)) or _split(hearing, rest, most - 1, tried)
            if _are_two(hearing, first, later[0], is_joined):
                return [first, *later]
    return [said]


def _cuts(said: Utterance) -> Iterator[tuple[int, int, bool]]:
    """Where a new request could start, and whether a word such as "also" says that one does."""
    joiners = {found.start(): found.end() for found in said.words["then"].find(said.talk) if found.start()}
    cuts = {end: (start, False) for (_, end), (start, _) in zip(said.clauses, said.clauses[1:], strict=False)}
    ands = (found for found in said.words["and"].find(said.talk) if found.start() and not _lists(said, *found.span()))
    cuts |= {found.start(): (found.end(), False) for found in ands}
    cuts |= {start: (end, True) for start, end in joiners.items()}
    for start, (end, is_joined) in sorted(cuts.items()):
        if is_joined or not said.words["then"].begin(said.talk[end:]):
            yield start, end, is_joined


def _lists(said: Utterance, start: int, end: int) -> bool:
    """Whether an "and" stands between two things of a kind."""
    left = {m.kind for m in said.mentions if m.end <= start and not said.text[m.end : start].strip()}
    right = {m.kind for m in said.mentions if m.start >= end and not said.text[end : m.start].strip()}
    return bool(left & right)


def _intent(hearing: Hearing, part: Utterance) -> str | None:
    if part.words["filler", "polite", "yes", "and", "then"].cover(part.talk):
        return None
    intent, probability = hearing.likeliest(part)
    if lacks_signs(part, intent):
        return None
    return intent if probability >= _SURE_OF_A_PART and (intent in hearing.skills or intent == OUT_OF_SCOPE) else None


def _are_two(hearing: Hearing, first: Utterance, second: Utterance, is_joined: bool) -> bool:
    """A reason or an aside is no request: "it isn't selling, delist it" is one."""
    intents = [_intent(hearing, first), _intent(hearing, second)]
    if None in intents or first.words["condition"].occur_in(first.talk + second.talk):
        return False
    if OUT_OF_SCOPE in intents:
        follows_and = first.words["and"].begin(hearing.said.text[len(first.text.rstrip()) :].lstrip(","))
        is_a_clause = follows_and and intents[1] == OUT_OF_SCOPE and word_count(second.text) > 2
        return intents[0] != intents[1] and (is_joined or is_a_clause)
    one, other = (hearing.skills[str(intent)] for intent in intents)
    subjects = [{str(m.value or m.text) for m in part.mentions if m.is_name} for part in (first, second)]
    names_two_things = all(subjects) and subjects[0].isdisjoint(subjects[1])
    if one is other:
        takes_one = all(not slot.many for slot in one.slots.values() if slot.carries)
        are_whole = all(framing.take(one, part).is_complete and is_asked_for(part, one) for part in (first, second))
        return bool(one.change) and takes_one and names_two_things and are_whole
    is_covered = other.name in one.covers or one.name in other.covers
    if is_covered and not names_two_things and not (is_joined and one.change and other.change):
        return False
    if any(slot.is_free_text for slot in one.slots.values()) and one.change and not is_question(second):
        return is_joined  # What follows is its reason.
    return is_joined or (is_asked_for(first, one) and is_asked_for(second, other))
