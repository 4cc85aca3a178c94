"""One edition of the knowledge base in memory, and the ranking of its chunks."""

from datetime import date
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge.chunking import Chunk, sentences
from storeops.knowledge.lexicon import Lexicon, bundled
from storeops.knowledge.loading import Loaded, fields, load
from storeops.knowledge.matching import best_rows
from storeops.knowledge.postings import Mask, Weights
from storeops.knowledge.question import Question
from storeops.knowledge.records import Document
from storeops.knowledge.shelf import Shelf
from storeops.knowledge.versions import in_force


class Scope(NamedTuple):
    store_id: str | None
    today: date | None
    category: str | None


class Candidate(NamedTuple):
    document: Document
    chunk: Chunk
    score: float
    coverage: float
    similarity: float


class Index:
    def __init__(self, shelf: Shelf, settings: KnowledgeSettings, model: str | None, before: "Index | None") -> None:
        weights = Weights(settings.title_weight, settings.body_weight, settings.both_weight)
        self._loaded: Loaded = load(shelf, weights, model, before._loaded if before else None)
        self.edition = self._loaded.edition
        self._settings, self._postings = settings, self._loaded.postings
        self._glossaries = list(shelf.contents(glossaries_only=True))
        self.visible = lru_cache(maxsize=256)(partial(_visible, self._loaded))
        self._lexicon = lru_cache(maxsize=16)(lambda lines: Lexicon(lines) if lines else bundled())

    def question(self, text: str, scope: Scope) -> Question:
        answering = in_force((document for document, _ in self._glossaries), scope.store_id, scope.today)
        glossary = tuple(block.text for each, blocks in self._glossaries if each in answering for block in blocks)
        return Question(text, self._postings, self.visible(scope), self._lexicon(glossary))

    def relevant(self, question: Question, vector: NDArray[np.float32] | None, scope: Scope) -> list[Candidate]:
        """The chunks that pass the thresholds, best first."""
        settings = self._settings
        needed = question.needed_coverage(settings.min_coverage)
        passing = [
            each
            for each in self._candidates(question, vector, scope)
            if each.coverage >= needed or each.similarity >= settings.min_similarity
        ]
        return [each for each in passing if each.score >= settings.min_share_of_best * passing[0].score]

    def _candidates(self, question: Question, vector: NDArray[np.float32] | None, scope: Scope) -> list[Candidate]:
        settings, visible = self._settings, self.visible(scope)
        lexical = self._postings.scores(question.terms) * visible
        lexical /= lexical.max(initial=0) or 1
        similarity = np.zeros_like(lexical) if vector is None else self._loaded.similarity(vector) * visible
        share = 0 if vector is None else settings.dense_weight
        found = []
        for row in best_rows((1 - share) * lexical + share * similarity, settings.recall):
            document, chunk = self._loaded.at(row)
            coverage = _coverage(question, chunk)
            score = (1 - share) * (float(lexical[row]) + coverage) / 2 + share * float(similarity[row])
            found.append(Candidate(document, chunk, score, coverage, float(similarity[row])))
        return sorted(found, key=lambda candidate: -candidate.score)


def _visible(loaded: Loaded, scope: Scope) -> Mask:
    return loaded.visible(*scope)


def _coverage(question: Question, chunk: Chunk) -> float:
    """The mean for the whole chunk and its best sentence: words that stand together mean more."""
    context, title, body = fields(chunk)
    heading = question.terms_in(title)
    parts = [heading | question.terms_in(sentence) for sentence in sentences(body)]
    whole = question.terms_in(context).union(*parts)
    coverage = (question.coverage(whole) + max(map(question.coverage, parts))) / 2
    in_heading = question.words_met(heading)
    if question.words_met(whole) < 1.5 and in_heading < 0.5:
        # One word in passing, as "leave" for "study leave", must be most of a question, and answers no remark.
        return 0 if question.is_remark else coverage**1.75
    # A heading says what its section is about, so a word met there leaves less to chance.
    return coverage**0.85 if in_heading >= 1 else coverage
