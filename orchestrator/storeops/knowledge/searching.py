"""A search from question to quotations: rank, filter, hide live figures, trim."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from storeops.core.errors import ModelError
from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge.checks import DocumentCheck, masked
from storeops.knowledge.index import Index, Scope
from storeops.knowledge.local_models import CrossEncoder
from storeops.knowledge.quoting import quote
from storeops.knowledge.records import Passage
from storeops.knowledge.shelf import Shelf

if TYPE_CHECKING:
    from storeops.sdk.classifier import Embedder

logger = logging.getLogger(__name__)

_SHORTEST_QUOTE = 60


class Searcher:
    def __init__(
        self,
        shelf: Shelf,
        settings: KnowledgeSettings,
        embedder: "Embedder | None",
        checks: Sequence[DocumentCheck],
        judge: Callable[[str, str], bool] | None,
    ) -> None:
        self._shelf, self._settings, self._embedder, self._checks = shelf, settings, embedder, checks
        self._filters = [judge] if judge else []
        if settings.cross_encoder:
            self._filters.insert(0, CrossEncoder(settings.cross_encoder, settings.min_cross_score).accepts)
        self._index: Index | None = None
        self._loading = threading.Lock()

    def search(self, query: str, scope: Scope) -> list[Passage]:
        index = self._current()
        question = index.question(query, scope)
        if not question.has_topic or not question.texts:
            return []
        passages: list[Passage] = []
        room = self._settings.max_characters
        for found in index.relevant(question, self._vector(query), scope):
            # Before trimming, which could part a figure from the name that gives it away.
            title, text = masked(*found.chunk, scope.store_id, self._checks)
            quoted = quote(question, title, text, room)
            repeated = any(title == earlier.title and quoted in earlier.text for earlier in passages)
            if repeated or not self._accepted(query, f"{title}\n{text}".strip()):
                continue
            source, score, coverage = found.document.source, round(found.score, 4), round(found.coverage, 4)
            passages.append(Passage(source=source, title=title or source, text=quoted, score=score, coverage=coverage))
            room -= len(quoted)
            if len(passages) == self._settings.max_passages or room < _SHORTEST_QUOTE:
                break
        return passages

    def _current(self) -> Index:
        edition = self._shelf.edition()
        with self._loading:
            if self._index is None or self._index.edition != edition:
                model = self._embedder.name if self._embedder else None
                self._index = Index(self._shelf, self._settings, model, self._index)
            return self._index

    def _vector(self, query: str) -> NDArray[np.float32] | None:
        try:
            return self._embedder.embed([query])[0] if self._embedder else None
        except ModelError as error:
            logger.warning("Searching by words alone: %s", error)
            return None

    def _accepted(self, query: str, passage: str) -> bool:
        try:
            return all(accepts(query, passage) for accepts in self._filters)
        except ModelError as error:
            logger.warning("Keeping a passage unfiltered: %s", error)
            return True
