"""A search from question to quotations: rank, judge, filter, hide live figures, trim."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from storeops.core.errors import ModelError
from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge.checks import DocumentCheck, masked
from storeops.knowledge.collection import Collection, Vector
from storeops.knowledge.local_models import CrossEncoder
from storeops.knowledge.question import Question
from storeops.knowledge.quoting import quote
from storeops.knowledge.ranking import Candidate, Ranking, rank, read
from storeops.knowledge.records import Passage

if TYPE_CHECKING:
    from storeops.sdk.classifier import Embedder

logger = logging.getLogger(__name__)

_SHORTEST_QUOTE = 60
_WORTH_A_LOOK = 0.05  # The confidence from which a model is asked, and from which headings are offered.
_NEAR = 0.5  # The standing of a heading that is offered.

# A follow-up has few words, no sure answer of its own, and a chunk that meets both it and the question before.
_FOLLOW_UP_WORDS, _STANDS_ALONE = 3, 0.9
_OF_THE_FOLLOW_UP, _OF_THE_EARLIER = 0.55, 0.4


class Searcher:
    def __init__(
        self,
        settings: KnowledgeSettings,
        embedder: "Embedder | None",
        checks: Sequence[DocumentCheck],
        judge: Callable[[str, str], bool] | None,
    ) -> None:
        self._settings, self._embedder, self._checks, self._judge = settings, embedder, checks, judge
        self._cross_encoder = CrossEncoder(settings.cross_encoder) if settings.cross_encoder else None

    def search(self, query: str, after: str, collection: Collection, store_id: str | None) -> list[Passage]:
        ranking = self._ranking(query, collection)
        if after and (together := self._as_follow_up(ranking, query, after, collection)):
            ranking, query = together, f"{after} {query}"
        passages: list[Passage] = []
        room = self._settings.max_characters
        for found, is_sure in self._likely(ranking):
            # Before trimming, which could part a figure from the name that gives it away.
            title, text = masked(*found.chunk, store_id, self._checks)
            quoted = quote(ranking.question, title, text, room)
            repeated = any(title == earlier.title and quoted in earlier.text for earlier in passages)
            if repeated or not self._accepted(query, f"{title}\n{text}".strip(), is_sure=is_sure):
                continue
            score, coverage = round(ranking.confidence * found.standing, 4), round(_met(ranking.question, found), 4)
            source = found.source
            passages.append(Passage(source=source, title=title or source, text=quoted, score=score, coverage=coverage))
            room -= len(quoted)
            if len(passages) == self._settings.max_passages or room < _SHORTEST_QUOTE:
                break
        return passages

    def nearest(self, query: str, after: str, collection: Collection, store_id: str | None) -> list[str]:
        ranking = self._ranking(query, collection)
        if after and not any(
            unit.words > 0.25 and not ranking.question.pieces[unit.at].isdecimal() for unit in ranking.question.units
        ):
            ranking = self._ranking(f"{after} {query}", collection)  # It has no topic but the one before.
        near = (each.chunk for each in ranking.candidates if each.standing >= _NEAR and each.chunk.title)
        # A heading with a live figure hidden in it would not find its section again.
        titles = dict.fromkeys(
            chunk.title for chunk in near if masked(*chunk, store_id, self._checks)[0] == chunk.title
        )
        return list(titles)[: self._settings.max_passages] if ranking.confidence >= _WORTH_A_LOOK else []

    def _ranking(self, query: str, collection: Collection) -> Ranking:
        question = read(query, collection)
        vector = self._vector(query) if question.has_topic and collection.size else None
        return rank(question, collection, vector, self._settings.dense_weight)

    def _as_follow_up(self, alone: Ranking, query: str, after: str, collection: Collection) -> Ranking | None:
        question = alone.question
        is_short = sum(unit.words for unit in question.units) <= _FOLLOW_UP_WORDS
        if not alone.candidates or not is_short or alone.confidence >= _STANDS_ALONE:
            return None
        earlier, together = read(after, collection), self._ranking(f"{after} {query}", collection)
        needed = max(_OF_THE_FOLLOW_UP, 0.8 * _met(question, alone.candidates[0]))
        both = [
            each
            for each in together.candidates
            if _met(question, each) >= needed and _met(earlier, each) >= _OF_THE_EARLIER
        ]
        is_sure = both and together.confidence >= self._settings.min_confidence
        return together._replace(candidates=both) if is_sure else None

    def _likely(self, ranking: Ranking) -> Iterator[tuple[Candidate, bool]]:
        """The chunks that may be quoted, each with whether it needs no model's word."""
        settings, best = self._settings, 0.0
        for place, each in enumerate(ranking.candidates):
            if settings.min_coverage is None:
                is_sure = ranking.confidence >= settings.min_confidence
            else:
                is_sure = _met(ranking.question, each) >= settings.min_coverage
            is_sure = is_sure or each.similarity >= settings.min_similarity
            if is_sure or (self._judge and ranking.confidence >= _WORTH_A_LOOK and place < settings.max_passages):
                best = best or each.standing
                if each.standing >= settings.min_share_of_best * best:
                    yield each, is_sure

    def _vector(self, query: str) -> Vector | None:
        try:
            return self._embedder.embed([query])[0] if self._embedder else None
        except ModelError as error:
            logger.warning("Searching by words alone: %s", error)
            return None

    def _accepted(self, query: str, passage: str, *, is_sure: bool) -> bool:
        try:
            if self._cross_encoder and self._cross_encoder.score(query, passage) < self._settings.min_cross_score:
                return False
            return self._judge(query, passage) if self._judge else True
        except ModelError as error:
            logger.warning("Judging a passage without the model: %s", error)
            return is_sure


def _met(question: Question, found: Candidate) -> float:
    return question.coverage(question.terms_in(str(found.chunk)))
