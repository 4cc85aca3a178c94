"""The embedded index: one edition of the knowledge base in this process's memory."""

import threading
from collections.abc import Mapping
from functools import lru_cache, partial

import numpy as np

from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge.blocks import Block
from storeops.knowledge.collection import Collection, Recalled, Scope, Vector
from storeops.knowledge.loading import Loaded, load
from storeops.knowledge.postings import Visible, Weights, best_rows
from storeops.knowledge.records import Document
from storeops.knowledge.shelf import Shelf
from storeops.knowledge.versions import glossary_in_force


class EmbeddedIndex:
    def __init__(self, shelf: Shelf, settings: KnowledgeSettings, model: str | None) -> None:
        self._shelf, self._settings, self._model = shelf, settings, model
        self._loaded: Loaded | None = None
        self._loading = threading.Lock()

    def collection(self, edition: int, scope: Scope) -> Collection:
        with self._loading:
            if self._loaded is None or self._loaded.edition != edition:
                loaded = load(self._shelf, Weights.of(self._settings), self._model, self._loaded)
                glossaries = list(self._shelf.contents(glossaries_only=True))
                self._in_scope = lru_cache(maxsize=256)(partial(_InScope, loaded, glossaries, self._settings))
                self._loaded = loaded
            return self._in_scope(scope)


class _InScope(Visible):
    def __init__(
        self, loaded: Loaded, glossaries: list[tuple[Document, list[Block]]], settings: KnowledgeSettings, scope: Scope
    ) -> None:
        super().__init__(loaded.postings, loaded.visible(*scope))
        self._loaded, self._settings = loaded, settings
        self.glossary = glossary_in_force(glossaries, scope.store_id, scope.today)

    def recall(
        self, terms: Mapping[int, float], frequencies: Mapping[int, int], vector: Vector | None
    ) -> list[Recalled]:
        lexical = self._postings.scores(terms) * self._mask
        similarity = None if vector is None else self._loaded.similarity(vector) * self._mask
        found = []
        for row, *scores in fused(lexical, similarity, self._settings):
            document, chunk = self._loaded.at(row)
            found.append(Recalled(document.source, chunk, *scores))
        return found


def fused(lexical: Vector, similarity: Vector | None, settings: KnowledgeSettings) -> list[tuple[int, float, float]]:
    """The best rows by words and meaning together, each with its share of the best BM25 score and its cosine."""
    lexical = lexical / (lexical.max(initial=0) or 1)
    share, similarity = (0, np.zeros_like(lexical)) if similarity is None else (settings.dense_weight, similarity)
    rows = best_rows((1 - share) * lexical + share * similarity, settings.recall)
    return [(row, float(lexical[row]), float(similarity[row])) for row in rows]
