"""Text into index terms: stemmed words and, since Chinese has no spaces, characters and their pairs.

A term is a 32-bit number, so that an index is a few flat arrays with no dictionary of strings.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import snowballstemmer
from numpy.typing import NDArray

from storeops.knowledge.blocks import without_radicals
from storeops.language.text import fold as simplified

_FIRST_HAN, _LAST_HAN = "\u3400", "\u9fff"
_WORD = re.compile(rf"[^\W\d_{_FIRST_HAN}-{_LAST_HAN}]+(?:'[a-z]+)?|\d+(?:\.\d+)?")
_PIECE = re.compile(rf"{_WORD.pattern}|\S")
_LONGEST_STEMMED = 30


def fold(text: str) -> str:
    return simplified(unicodedata.normalize("NFKC", without_radicals(text)).casefold()).replace("’", "'")


def pieces(text: str) -> list[str]:
    """Words, numbers, single Chinese characters and punctuation marks, in order."""
    return _PIECE.findall(fold(text))


def is_han(piece: str) -> bool:
    return _FIRST_HAN <= piece[:1] <= _LAST_HAN


def is_character(phrase: tuple[int, ...]) -> bool:
    """Whether these terms are a single Chinese character."""
    return len(phrase) == 1 and ord(_FIRST_HAN) <= phrase[0] <= ord(_LAST_HAN)


@lru_cache(maxsize=1 << 17)
def term(piece: str) -> int:
    if is_han(piece):
        return ord(piece)
    if piece.isdecimal():
        piece = piece.lstrip("0")
    elif piece.isascii() and len(piece) <= _LONGEST_STEMMED:
        piece = snowballstemmer.stemmer("english").stemWord(piece)  # One a call: a stemmer has state.
    return zlib.crc32(piece.encode(errors="replace"))


def pair(first: str, second: str) -> int:
    return ord(first) << 16 | ord(second)


def phrase_terms(phrase: Sequence[str]) -> tuple[int, ...]:
    """The terms of a text that has these pieces in a row."""
    if len(phrase) > 1 and all(map(is_han, phrase)):
        return tuple(pair(first, second) for first, second in pairwise(phrase))
    return tuple(term(piece) for piece in phrase if piece[0].isalnum())


def terms(text: str, vocabulary: set[str]) -> NDArray[np.uint32]:
    """Every term of a text, in no order. Its words are added to `vocabulary`."""
    text = fold(text)
    words = _WORD.findall(text)
    vocabulary.update(words)
    stems = np.fromiter(map(term, words), np.uint32, len(words))
    if text.isascii():
        return stems
    codes = np.frombuffer(text.encode("utf-32-le", errors="replace"), np.uint32)
    han = (codes >= ord(_FIRST_HAN)) & (codes <= ord(_LAST_HAN))
    pairs = (codes[:-1] << 16 | codes[1:])[han[:-1] & han[1:]]
    return np.concatenate([stems, codes[han], pairs], dtype=np.uint32)


class Sieve:
    """Finds which of a few terms a text has, many times faster than listing all of its terms."""

    def __init__(self, sought: Iterable[int]) -> None:
        self._sought = frozenset(sought)
        spelled = ((each, (chr(each >> 16) + chr(each & 0xFFFF)).lstrip("\0")) for each in self._sought)
        self._han = [(each, characters) for each, characters in spelled if characters and all(map(is_han, characters))]

    def __call__(self, text: str) -> frozenset[int]:
        text = fold(text)
        words = self._sought.intersection(map(term, _WORD.findall(text)))
        return words.union([each for each, characters in self._han if characters in text])
