"""A new request: the one move that takes a classifier."""

from storeops.dialogue.memory import Frame
from storeops.dialogue.reading import Move, Reading
from storeops.sdk.classifier import Classification
from storeops.sdk.skill import Skill
from storeops.understanding import framing, mood
from storeops.understanding.evidence import BEYOND_DOUBT
from storeops.understanding.hearing import Hearing
from storeops.understanding.moves import correct, follow_up

_DOCUMENTS = "knowledge_answer"
_LIKELY = 0.5


def read(hearing: Hearing) -> Reading:
    found = hearing.classify()
    if found.error:
        return Reading(move=Move.NO_CLASSIFIER)
    fresh = _interpret(hearing, found, hearing.memory.focus)
    if hearing.memory.waiting and fresh.move is Move.NEGATION and not mood.says_what_instead(hearing.said):
        return Reading(move=Move.WITHDRAW, continues=True)
    is_doubtful = found.intent is None or found.confidence < hearing.sure
    asks_only = any(frame.asks_only for frame in fresh.frames)
    in_context = None if asks_only else correct.read_classified(hearing, found)
    in_context = in_context or (follow_up.read_unknown(hearing) if is_doubtful else None)
    if in_context and in_context.move is Move.UNCLEAR and mood.is_question(hearing.said):
        return in_context.model_copy(update={"document_question": fresh.document_question})
    return in_context or fresh


def read_fresh(hearing: Hearing, focus: framing.Focus) -> Reading:
    found = hearing.classify()
    return _interpret(hearing, found.model_copy(update={"rival": None}), focus)


def _interpret(hearing: Hearing, found: Classification, focus: framing.Focus) -> Reading:
    if found.intent is None:
        return Reading(move=Move.OUT_OF_SCOPE, document_question=_document_question(hearing))
    if found.intent not in hearing.skills:
        return Reading(move=Move(found.intent))

    skills = _plausible(hearing, [hearing.skills[name] for name in (found.intent, found.rival) if name])
    skill = skills[0]
    if negated := mood.negated_clauses(hearing.said, skill.name, anywhere=skill.change is not None):
        return _without(hearing, negated, focus)
    frames = [_frame(hearing, each, found, focus) for each in skills]
    is_shaky = len(frames) > 1 or found.confidence < hearing.sure or not _names_something(skill, frames[0])
    look_up = is_shaky and skill.name != _DOCUMENTS and mood.is_question(hearing.said) and not _is_about_data(frames[0])
    return Reading(
        move=Move.REQUEST if len(frames) == 1 else Move.CLOSE_CALL,
        frames=frames,
        document_question=_document_question(hearing) if look_up and skill.name != "handoff" else None,
    )


def _plausible(hearing: Hearing, skills: list[Skill]) -> list[Skill]:
    """Of two close intents, those that the rest of the message does not settle against."""
    if len(skills) == 1:
        return skills
    said = hearing.said

    def evidence(skill: Skill) -> tuple[bool, bool, int]:
        has_verb = said.words[f"{skill.name}.verbs"].occur_in(said.talk)
        taken = framing.take(skill, said, free_text=False)
        return has_verb, skill.name != _DOCUMENTS, -len(taken.unused)

    best = max(map(evidence, skills))
    return [skill for skill in skills if evidence(skill) == best]


def _frame(hearing: Hearing, skill: Skill, found: Classification, focus: framing.Focus) -> Frame:
    taken = framing.take(skill, hearing.said, found.slots if skill.name == found.intent else {})
    frame = framing.new_frame(taken, focus, found.confidence)
    if not skill.change:
        return frame
    condition = hearing.said.original[slice(*mood.condition_in(hearing.said, skill.name) or (0, 0))].strip()
    return frame.model_copy(update={"asks_only": mood.only_asks(hearing, skill.name), "condition": condition})


def _without(hearing: Hearing, negated: list[tuple[int, int]], focus: framing.Focus) -> Reading:
    """Act on what is left of a message once the clauses that say not to are out, if that is a request."""
    rest = hearing.said.without(negated)
    if rest.talk.strip(" ,.;!。"):
        intent, probability = hearing.likeliest(rest)
        skill = hearing.skills.get(intent)
        if skill and mood.is_asked_for(rest, skill) and probability >= hearing.sure:
            ruled_out = {mention.kind for mention in hearing.said.mentions if mention not in rest.mentions}
            kept = {kind: held for kind, held in focus.items() if kind not in ruled_out}
            return _interpret(
                hearing.about(rest), Classification(intent=intent, confidence=round(probability, 3)), kept
            )
    return Reading(move=Move.NEGATION)


def _names_something(skill: Skill, frame: Frame) -> bool:
    """Whether each name that the skill needs is there and known."""
    return all(
        any(
            mention.is_resolved or mention.is_ambiguous
            for mention in frame.slots.get(name, [])
            if mention.kind == slot.kind
        )
        for name, slot in skill.slots.items()
        if slot.carries and slot.required
    )


def _is_about_data(frame: Frame) -> bool:
    """Whether live data must answer it, and no document: it names a known thing, or surely tries to name one."""
    names = [mention for held in frame.slots.values() for mention in held if mention.end and mention.kind != "text"]
    is_known, is_tried = any(m.label for m in names), any(not m.is_resolved for m in names)
    confidence = frame.confidence or 0
    return not frame.asks_only and ((is_known and confidence >= _LIKELY) or (is_tried and confidence >= BEYOND_DOUBT))


def _document_question(hearing: Hearing) -> Frame | None:
    skill = hearing.skills[_DOCUMENTS]
    may_search = skill.permission in hearing.member.permissions
    return framing.new_frame(framing.take(skill, hearing.said), {}, None) if may_search else None
