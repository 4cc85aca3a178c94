"""The stored chunks in memory. A small change to a large base costs only the documents that changed."""

from collections.abc import Sequence
from datetime import date
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from storeops.knowledge.chunking import TITLE_SEPARATOR, Chunk
from storeops.knowledge.postings import Fields, Mask, Postings, Weights
from storeops.knowledge.records import Document
from storeops.knowledge.shelf import Encoding, Indexed, Shelf
from storeops.knowledge.versions import in_force

_QUICK_TO_LOAD = 1000
"""Chunks. Up to here every change loads them all."""
_MOST_CHANGED = 0.2
"""The share of chunks that may be added or dropped before all are loaded again."""


class Loaded:
    """Chunks by row: those of a whole load, some of them outdated, then those that were stored since."""

    def __init__(
        self, edition: int, stored: Sequence[Indexed], weights: Weights, whole: "Loaded | None" = None
    ) -> None:
        self.edition = edition
        self.whole = whole
        self._encoding = stored[0].encoding if stored else Encoding()
        new = [each for each in stored if each.chunks]
        chunks = [chunk for each in new for chunk in each.chunks]
        self.postings: Postings = Postings(map(fields, chunks), weights, whole.postings if whole else None)
        self._documents: list[Document] = [*(whole._documents if whole else ()), *(each.document for each in new)]
        self._chunks: list[Chunk] = whole._chunks + chunks if whole else chunks
        vectors = np.frombuffer(b"".join(each.vectors for each in new), "<f4")
        self._vectors: list[NDArray[np.float32]] = [*(whole._vectors if whole else ()), vectors]
        sizes = np.array([each.chunks for each in self._documents], np.intp)
        self._owners = np.arange(len(sizes)).repeat(sizes)
        unchanged = {_identity(each.document) for each in stored if not each.chunks}
        self._current = [_identity(each) in unchanged for each in (whole._documents if whole else ())]
        self._current += [True] * len(new)

    def at(self, row: int) -> tuple[Document, Chunk]:
        return self._documents[self._owners[row]], self._chunks[row]

    def visible(self, store_id: str | None, today: date | None, category: str | None) -> Mask:
        """The rows of the versions that answer in a store on a day."""
        answering = in_force(compress(self._documents, self._current), store_id, today)
        chosen = [
            current and each in answering and category in (None, each.category)
            for each, current in zip(self._documents, self._current, strict=True)
        ]
        return np.array(chosen, np.bool_)[self._owners]

    def similarity(self, vector: NDArray[np.float32]) -> NDArray[np.float32]:
        if len(vector) != self._encoding.dimension:
            raise self._encoding.refusal(self._encoding._replace(dimension=len(vector)))
        return np.concatenate([part.reshape(-1, len(vector)) @ vector for part in self._vectors], dtype=np.float32)

    def is_mostly(self, stored: Sequence[Indexed]) -> bool:
        """Whether few enough of these chunks were added or dropped since this load."""
        added = sum(len(each.chunks) for each in stored)
        dropped = len(self._chunks) - sum(each.document.chunks for each in stored if not each.chunks)
        return added + dropped <= _MOST_CHANGED * len(self._chunks)


def load(shelf: Shelf, weights: Weights, model: str | None, before: Loaded | None) -> Loaded:
    edition = shelf.edition()  # Read first: a change that comes between causes one more load.
    # The edition goes back when a backup is restored.
    whole = (before.whole or before) if before and before.edition < edition else None
    if whole and whole.postings.size > _QUICK_TO_LOAD:
        stored = _stored(shelf, model, whole.edition)
        if whole.is_mostly(stored):
            return Loaded(edition, stored, weights, whole)
    return Loaded(edition, _stored(shelf, model, 0), weights)


def fields(chunk: Chunk) -> Fields:
    context, _, title = chunk.title.rpartition(TITLE_SEPARATOR)
    return Fields(context, title, chunk.text)


def _stored(shelf: Shelf, model: str | None, after_edition: int) -> list[Indexed]:
    stored = list(shelf.indexed(after_edition=after_edition, with_vectors=model is not None))
    for each in stored:
        if model and each.encoding.model != model:
            raise each.encoding.refusal(Encoding(model))
    return stored


def _identity(document: Document) -> tuple[str, str | None, date | None]:
    return document.source, document.store_id, document.valid_from
