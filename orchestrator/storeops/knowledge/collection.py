"""What a search needs of an index, wherever the index is kept."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from storeops.knowledge.chunking import Chunk

Vector = NDArray[np.float32]


class Scope(NamedTuple):
    store_id: str | None
    today: date | None
    category: str | None


class Recalled(NamedTuple):
    source: str
    chunk: Chunk
    lexical: float
    """BM25, as a share of the best chunk's."""
    similarity: float


class Vocabulary(Protocol):
    """The words of some texts."""

    @property
    def size(self) -> int:
        """How many texts there are."""

    def frequencies(self, terms: Iterable[int]) -> dict[int, int]:
        """How many of them have each term."""

    def words_from(self, initial: str) -> Sequence[str]:
        """Words, as spelled, that start with this letter. There may be some that these texts lack."""


class Collection(Vocabulary, Protocol):
    """The chunks that answer in one scope."""

    @property
    def glossary(self) -> tuple[str, ...]: ...

    def recall(
        self, terms: Mapping[int, float], frequencies: Mapping[int, int], vector: Vector | None
    ) -> list[Recalled]:
        """The chunks that deserve a close look, by terms with weights. `frequencies` has those that were given out."""


class Index(Protocol):
    def collection(self, edition: int, scope: Scope) -> Collection: ...
