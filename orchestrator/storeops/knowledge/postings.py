"""An inverted index as a SciPy sparse matrix of texts by terms, scored by BM25 over title, body and both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge.terms import terms

_K1, _B = 1.2, 0.75
_USUAL_LENGTH = 5.0  # For a field that no text has yet.
_TEXTS_IN_A_BATCH = 2048  # Counting a batch at a time keeps peak memory near the index's own size.

Mask = NDArray[np.bool_]
Terms = NDArray[np.uint32]


class Fields(NamedTuple):
    context: str
    """Outer headings. They count only in `both`, since every section of a document has them."""
    title: str
    body: str


class Weights(NamedTuple):
    title: float
    body: float
    both: float

    @classmethod
    def of(cls, settings: KnowledgeSettings) -> "Weights":
        return cls(settings.title_weight, settings.body_weight, settings.both_weight)


class Postings:
    def __init__(
        self,
        texts: Iterable[Fields],
        weights: Weights,
        earlier: "Postings | None" = None,
        *,
        lengths: Sequence[float] = (),
    ) -> None:
        """With `earlier`, these texts follow its own, and their lengths are judged by its means.

        With `lengths`, they are judged as part of the collection that has those.
        """
        vocabulary: set[str] = set()
        found = [[terms(text, vocabulary) for text in fields] for fields in texts]
        self._earlier = earlier
        self._first_row: int = earlier.size if earlier else 0
        self.size: int = self._first_row + len(found)
        self._words_by_initial: dict[str, list[str]] = defaultdict(list)
        for word in sorted(vocabulary):
            self._words_by_initial[word[0]].append(word)
        own_lengths = np.array([list(map(len, fields)) for fields in found], np.float32).reshape(-1, 3)
        by_field = (own_lengths[:, 1], own_lengths[:, 2], own_lengths.sum(axis=1))
        self.lengths = [float(total(field)) for total in (np.sum, np.count_nonzero) for field in by_field]
        """The terms in each field, then the texts that have each. Those of several indexes add up."""
        self._means: list[float] = earlier._means if earlier else _mean_lengths(lengths or self.lengths)

        batches = []
        while found:
            batches.append(_impacts(found[:_TEXTS_IN_A_BATCH], weights, self._means))
            del found[:_TEXTS_IN_A_BATCH]
        self._terms = np.unique(np.concatenate([np.empty(0, np.uint32), *(own for own, _ in batches)]))
        blocks = [sparse.csr_matrix((0, len(self._terms)), dtype=np.float32)]
        while batches:
            own, impacts = batches.pop(0)
            columns = self._terms.searchsorted(own)[impacts.indices]
            blocks.append(
                sparse.csr_matrix((impacts.data, columns, impacts.indptr), (impacts.shape[0], len(self._terms)))
            )
        by_text = sparse.vstack(blocks, "csr")
        blocks.clear()
        self._impacts = by_text.tocsc()

    def words_from(self, initial: str) -> list[str]:
        """The words, as spelled, that start with this letter."""
        earlier = self._earlier.words_from(initial) if self._earlier else []
        return earlier + self._words_by_initial.get(initial, [])

    def words(self) -> Iterator[str]:
        return (word for words in self._words_by_initial.values() for word in words)

    def by_term(self) -> Iterator[tuple[int, list[int], list[float]]]:
        """Each term, with the texts that have it and its score in each."""
        starts, rows, impacts = (
            each.tolist() for each in (self._impacts.indptr, self._impacts.indices, self._impacts.data)
        )
        for term, start, end in zip(self._terms.tolist(), starts, starts[1:], strict=False):
            yield term, rows[start:end], impacts[start:end]

    def frequency(self, term: int, visible: Mask) -> int:
        """How many of the visible texts have the term."""
        count = self._earlier.frequency(term, visible) if self._earlier else 0
        if (column := self._column(term)) is not None:
            rows = self._impacts.indices[slice(*self._impacts.indptr[column : column + 2])]
            count += int(np.count_nonzero(visible[self._first_row :].take(rows)))
        return count

    def scores(self, query: Mapping[int, float]) -> NDArray[np.float32]:
        """BM25 for every text. `query` gives each term's weight, its rarity included."""
        weights = {column: weight for term, weight in query.items() if (column := self._column(term)) is not None}
        own: NDArray[np.float32] = self._impacts[:, list(weights)] @ np.array(list(weights.values()), np.float32)
        return np.concatenate([self._earlier.scores(query), own]) if self._earlier else own

    def _column(self, term: int) -> int | None:
        at = int(self._terms.searchsorted(np.uint32(term)))
        return at if at < len(self._terms) and self._terms[at] == term else None


class Visible:
    """Some of the texts, so that another store's documents have no say in a result."""

    def __init__(self, postings: Postings, mask: Mask) -> None:
        self._postings, self._mask = postings, mask
        self.size = int(mask.sum())

    def frequencies(self, terms: Iterable[int]) -> dict[int, int]:
        return {term: self._postings.frequency(term, self._mask) for term in terms}

    def words_from(self, initial: str) -> Sequence[str]:
        return self._postings.words_from(initial)


def best_rows(scores: NDArray[np.float32], count: int) -> list[int]:
    """The rows with the highest scores above zero, best first."""
    rows = np.flatnonzero(scores > 0)
    if len(rows) > count:
        rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
    return [int(row) for row in rows[np.argsort(-scores[rows], kind="stable")[:count]]]


def _impacts(texts: Sequence[Sequence[Terms]], weights: Weights, means: list[float]) -> tuple[Terms, sparse.csr_matrix]:
    """These texts' terms, and each one's BM25 score in each text, before the term's own weight."""
    fields = [field for text in texts for field in text]
    own, columns = np.unique(np.concatenate(fields), return_inverse=True)
    starts = np.cumsum([0, *map(len, fields)])
    counts = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(fields), len(own)))
    counts.sum_duplicates()
    context, title, body = (counts[at::3] for at in range(3))
    in_title, in_body, in_both = map(_saturated, (title, body, context + title + body), weights, means)
    return own, (in_title + in_body + in_both).copy()  # A sum keeps room for all the entries of its parts.


def _saturated(counts: sparse.csr_matrix, weight: float, mean_length: float) -> sparse.csr_matrix:
    damping = _K1 * (1 - _B + _B * np.asarray(counts.sum(axis=1)).ravel() / mean_length)
    scores = counts.copy()
    # A weight of 0 would drop the entries by which `frequency` counts.
    scores.data *= max(weight, 1e-30) / (counts.data + damping.repeat(np.diff(counts.indptr)))
    return scores


def _mean_lengths(lengths: Sequence[float]) -> list[float]:
    return [total / texts if texts else _USUAL_LENGTH for total, texts in zip(lengths[:3], lengths[3:], strict=True)]
