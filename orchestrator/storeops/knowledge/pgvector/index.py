"""Searching in the database. A worker keeps a few figures for each scope, and nothing that grows with the chunks."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from sqlalchemy import select, text

from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge import tables
from storeops.knowledge.chunking import Chunk
from storeops.knowledge.collection import Collection, Recalled, Scope, Vector
from storeops.knowledge.index import fused
from storeops.knowledge.loading import fields
from storeops.knowledge.pgvector import queries, writing
from storeops.knowledge.postings import Postings, Weights
from storeops.knowledge.shelf import INDEXING_SECONDS, Encoding, Shelf
from storeops.knowledge.versions import glossary_in_force
from storeops.storage.database import Database

_COUNTED_WHOLE = 100  # Documents in a scope. Beyond it, how common a term is comes from a sample.
_SAMPLE = 24
_REMEMBERED = 4096  # Terms whose frequency a scope keeps.
_POSTINGS = 4000  # That one search adds up, rarest terms first. Commoner terms only reorder what those find.
_COMPARED_WHOLE = 3000  # Chunks in a scope. Up to here, comparing every vector is as quick as the graph.
_SPARE = 2  # The database finds this many times the chunks wanted, and the worker scores them exactly.


class PgvectorIndex:
    def __init__(self, database: Database, shelf: Shelf, settings: KnowledgeSettings, model: str | None) -> None:
        self._database, self._shelf, self._settings, self._model = database, shelf, settings, model
        self._edition: int | None = None
        self._checking = threading.Lock()
        self._in_scope = lru_cache(maxsize=64)(self._new_in_scope)

    def collection(self, edition: int, scope: Scope) -> Collection:
        with self._checking:
            if edition != self._edition:
                self._catch_up()
                self._glossaries = list(self._shelf.contents(glossaries_only=True))
                self._in_scope.cache_clear()
                self._edition = edition
        return self._in_scope(edition, scope)

    def _catch_up(self) -> None:
        """A writer with this index has left nothing to do. One without it has."""
        with self._database.connect() as connection:
            is_behind = writing.is_behind(connection)
        if is_behind:
            with self._database.transaction(INDEXING_SECONDS) as connection:
                connection.execute(select(tables.edition).with_for_update())
                writing.catch_up(connection, Weights.of(self._settings))
        with self._database.connect() as connection:
            self._encoding = Encoding(*connection.execute(text(queries.ENCODING)).first() or (self._model,))
            self._lengths = list(connection.execute(text(queries.LENGTHS)).one())
        if self._model and self._encoding.model != self._model:
            raise self._encoding.refusal(Encoding(self._model))

    def _new_in_scope(self, _edition: int, scope: Scope) -> "_InScope":
        glossary = glossary_in_force(self._glossaries, scope.store_id, scope.today)
        return _InScope(self._database, self._settings, scope, glossary, self._encoding, self._lengths)


class _InScope:
    def __init__(
        self,
        database: Database,
        settings: KnowledgeSettings,
        scope: Scope,
        glossary: tuple[str, ...],
        encoding: Encoding,
        lengths: list[float],
    ) -> None:
        self._database, self._settings, self._encoding, self._lengths = database, settings, encoding, lengths
        self.glossary = glossary
        stores = sorted({tables.SHARED, scope.store_id or tables.SHARED})
        self._scope: dict[str, Any] = {"stores": stores, "today": scope.today, "category": scope.category}
        self._scope["hidden"] = [row.document_id for row in self._rows(queries.HIDDEN)]
        documents, chunks = self._rows(queries.SIZE)[0]
        self.size: int = chunks
        self._sample = None if documents <= _COUNTED_WHOLE else _SAMPLE
        self._known: dict[int, int] = {}

    def frequencies(self, terms: Iterable[int]) -> dict[int, int]:
        known, asked = self._known, list(terms)
        if new := [term for term in asked if term not in known]:
            known = known | self._counted(new)  # A copy, since other threads may be reading.
            self._known = known if len(known) <= _REMEMBERED else {}
        return {term: known[term] for term in asked}

    def _counted(self, terms: list[int]) -> dict[int, int]:
        counts = dict.fromkeys(terms, 0)
        for row in self._rows(queries.FREQUENCIES, queries.IN_INDEX_ORDER, terms=list(counts), sample=self._sample):
            # Documents' ids are random, so the last one sampled tells what share of them has been passed.
            passed = (int(row.last[:8], 16) + 1) / 16**8 if row.documents == self._sample else 1
            counts[row.term] = min(counts[row.term] + round(row.chunks / passed), self.size)
        return counts

    def words_from(self, initial: str) -> Sequence[str]:
        return [row.word for row in self._rows(queries.WORDS, initial=initial)]

    def recall(
        self, terms: Mapping[int, float], frequencies: Mapping[int, int], vector: Vector | None
    ) -> list[Recalled]:
        rarest = sorted(terms, key=frequencies.__getitem__)
        rarest = rarest[: max(int(np.cumsum([frequencies[term] for term in rarest]).searchsorted(_POSTINGS)), 1)]
        values = {"terms": rarest, "weights": [float(terms[term]) for term in rarest], "postings": _POSTINGS}
        values["count"] = _SPARE * self._settings.recall
        if vector is None:
            rows = self._rows(queries.chunks_among(queries.BY_WORDS, None), **values)
        else:
            rows = self._by_words_and_meaning(vector, values)
        chunks = [Chunk(row.title, row.text) for row in rows]
        lexical = Postings(map(fields, chunks), Weights.of(self._settings), lengths=self._lengths).scores(terms)
        similarity = None if vector is None else np.array([row.similarity for row in rows], np.float32)
        return [Recalled(rows[at].name, chunks[at], *own) for at, *own in fused(lexical, similarity, self._settings)]

    def _by_words_and_meaning(self, vector: Vector, values: dict[str, Any]) -> Sequence[Any]:
        if len(vector) != self._encoding.dimension:
            raise self._encoding.refusal(self._encoding._replace(dimension=len(vector)))
        table = writing.vectors_table(len(vector))
        found = f"({queries.BY_WORDS}) UNION ({queries.by_meaning(table, is_exact=self.size <= _COMPARED_WHOLE)})"
        written = f"[{writing.listed(vector.tolist())}]"
        return self._rows(queries.chunks_among(found, table), queries.GRAPH_SEARCH, vector=written, **values)

    def _rows(self, statement: str, setting: str = "", /, **values: Any) -> Sequence[Any]:
        with self._database.transaction() as connection:
            connection.exec_driver_sql(f"{queries.PLANNING}; {setting}")
            return connection.execute(text(statement), self._scope | values).all()
