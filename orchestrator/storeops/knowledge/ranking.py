"""From a question to the chunks that may answer it, best first, with the chance that they do."""

from functools import lru_cache
from typing import NamedTuple

from storeops.knowledge.chunking import Chunk
from storeops.knowledge.collection import Collection, Recalled, Vector
from storeops.knowledge.judgement import learnt
from storeops.knowledge.lexicon import WEAK, Lexicon, bundled
from storeops.knowledge.meeting import Asked, Meeting
from storeops.knowledge.question import Question
from storeops.knowledge.terms import pieces

_SURE = 0.5
_AS_TYPED = 0.95  # More credit than a synonym earns.


class Candidate(NamedTuple):
    source: str
    chunk: Chunk
    standing: float
    """As a share of the best one's."""
    similarity: float


class Ranking(NamedTuple):
    question: Question
    candidates: list[Candidate]
    confidence: float


def read(query: str, collection: Collection) -> Question:
    return Question(query, collection, _lexicon(collection.glossary))


def meet(question: Question, collection: Collection, vector: Vector | None) -> tuple[list[Recalled], Meeting | None]:
    if not question.units or not collection.size:
        return [], None
    asked = Asked(question, _lexicon(collection.glossary))
    question.also_rank_by(asked.like_words())
    recalled = collection.recall(question.terms, question.frequencies, vector)
    return recalled, asked.meet(recalled) if recalled else None


def rank(question: Question, collection: Collection, vector: Vector | None, dense_weight: float) -> Ranking:
    recalled, meeting = meet(question, collection, vector)
    if meeting is None:
        return Ranking(question, [], 0)
    standings, confidence = learnt().weigh(meeting)
    if named := [each for each in recalled if _is_named(each.chunk, question)]:
        return Ranking(question, [Candidate(each.source, each.chunk, 1, each.similarity) for each in named], 1)
    if not question.has_topic:
        return Ranking(question, [], 0)
    if question.is_keywords and meeting.whole[standings.argmax()].min() > _AS_TYPED:
        confidence = 1  # Bare keywords ask where those words stand, however many places there are.
    elif confidence < _SURE and any(headed := [_is_its_subject(each.chunk, question) for each in recalled]):
        standings = standings * headed
        standings, confidence = standings / standings.max(), 1
    if vector is not None:
        standings = (1 - dense_weight) * standings + [dense_weight * max(each.similarity, 0) for each in recalled]
        standings /= standings.max() or 1
    candidates = [
        Candidate(each.source, each.chunk, standing, each.similarity)
        for each, standing in zip(recalled, standings.tolist(), strict=True)
    ]
    return Ranking(question, sorted(candidates, key=lambda each: -each.standing), confidence)


def _is_its_subject(chunk: Chunk, question: Question) -> bool:
    """A question that names only what the headings do, "what is the returns policy?", asks for what they head."""
    met = {at for at, credit in question.credits(question.terms_in(chunk.title)) if credit > _AS_TYPED}
    return all(at in met for at, unit in enumerate(question.units) if unit.words > WEAK)


def _is_named(chunk: Chunk, question: Question) -> bool:
    """A section's headings in full, as a button sends them, ask for that section."""
    return pieces(chunk.title) == question.pieces


@lru_cache(maxsize=16)
def _lexicon(glossary: tuple[str, ...]) -> Lexicon:
    return Lexicon(glossary) if glossary else bundled()
