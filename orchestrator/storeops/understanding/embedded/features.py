"""A pattern as a sparse TF-IDF vector of words, pairs of words, pieces of words and the outlines of clauses."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, groupby
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Grams = NDArray[np.int64]
"""The distinct n-grams of a pattern. Each is its kind and a checksum, so a vocabulary loads as one array."""

PLACEHOLDER = re.compile(r"\{[a-z_]+\}")
HAN = re.compile(r"[\u3400-\u9fff]")
# Chinese has no spaces, so each of its characters counts as a word.
_TOKEN = re.compile(rf"{PLACEHOLDER.pattern}|{HAN.pattern}|[^\W_\u3400-\u9fff]{{1,30}}|[?%$¥£€+,]")
_CLAUSE_END = re.compile(rf"[,;!。]|\.(?!\d)|(?<={HAN.pattern}) +(?={HAN.pattern})")

_CHECKSUM_BITS = 32
_WORD, _BIGRAM, _PIECE, _NEARBY, _OUTLINE = (kind << _CHECKSUM_BITS for kind in range(5))
_WEIGHT_OF_KIND = np.array([1, 0.7, 0.3, 0.35, 0.5], np.float32)
# Few examples seldom share an order of words, and must lean on pieces of them.
_WEIGHT_AMONG_FEW, _FEW_GRAMS = np.array([1, 0.5, 0.4, 0.35, 0], np.float32), 100_000
_PIECE_LENGTHS = (3, 4)
_NEARBY_WORDS = 4
_STEM_LETTERS = 5


def tokens_of(pattern: str) -> list[str]:
    """A comma stands for whatever ends a clause."""
    return _TOKEN.findall(_CLAUSE_END.sub(",", re.sub("['’]", "", unicodedata.normalize("NFKC", pattern).lower())))


def grams_of(tokens: Sequence[str]) -> Grams:
    clauses = [list(clause) for is_end, clause in groupby(tokens, ",".__eq__) if not is_end]
    grams = {_OUTLINE | _checksum(part) for clause in clauses for part in _outline(clause)}
    stems: list[int] = []
    previous = "^"
    for token in chain(*clauses):
        stem, spelling = _parts(token)
        grams.update(spelling)
        grams.add(_BIGRAM | _checksum(f"{previous} {token}"))
        # Exclusive or ignores order: "price change" matches "change the price".
        grams.update([_NEARBY | stem ^ earlier for earlier in stems[-_NEARBY_WORDS:] if earlier != stem])
        stems.append(stem)
        previous = token
    grams.add(_BIGRAM | _checksum(f"{previous} $"))
    return np.array(sorted(grams), np.int64)


def _outline(clause: list[str]) -> list[str]:
    """How it begins and ends, and what it names, which are the same with a story beside it."""
    things = "".join(token for token in clause if token[0] == "{")
    return [f"^ {clause[0]}", f"^^ {' '.join(clause[:2])}", f"$ {clause[-1]}", *[f"# {things}"] * bool(things)]


@lru_cache(maxsize=10_000)
def _parts(token: str) -> tuple[int, list[int]]:
    """A token's stem, and the n-grams that it has wherever it stands."""
    whole = _checksum(token)
    if len(token) == 1 or PLACEHOLDER.match(token):
        return whole, [_WORD | whole]
    word = f"<{token}>"
    pieces = (word[start : start + n] for n in _PIECE_LENGTHS for start in range(len(word) - n + 1))
    return _checksum(token[:_STEM_LETTERS]), [_WORD | whole, *(_PIECE | _checksum(p) for p in pieces)]


def _checksum(text: str) -> int:
    return crc32(text.encode())


@dataclass(frozen=True)
class Vocabulary:
    keys: Grams
    """Sorted. A key's place is its column."""
    rarity: Floats

    @classmethod
    def of(cls, patterns: Sequence[Grams]) -> "Vocabulary":
        keys, counts = np.unique(np.concatenate(patterns), return_counts=True)
        # The root tempers IDF: in a short request, the common words carry much of the meaning.
        return cls(keys, np.sqrt(1 + np.log((1 + len(patterns)) / (1 + counts)), dtype=np.float32))

    @cached_property
    def _rarest(self) -> np.float32:
        return np.float32(self.rarity.max())

    def vectors(self, patterns: Sequence[Grams]) -> tuple[Floats, tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """A row for each pattern, as the values that are not zero and their rows and columns.

        Unknown n-grams count towards a row's length, so unfamiliar text scores low for every intent.
        """
        grams = np.concatenate(patterns)
        rows = np.repeat(np.arange(len(patterns)), [len(pattern) for pattern in patterns])
        columns = np.searchsorted(self.keys[:-1], grams)
        known = self.keys[columns] == grams
        weights = _WEIGHT_AMONG_FEW if len(self.keys) < _FEW_GRAMS else _WEIGHT_OF_KIND
        values = np.where(known, self.rarity[columns], self._rarest) * weights[grams >> _CHECKSUM_BITS]
        values /= np.sqrt(np.bincount(rows, values * values))[rows]
        return values[known], (rows[known], columns[known])
