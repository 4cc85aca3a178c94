"""A table of common English and Chinese words: how often each is used, and a short vector for its meaning."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from storeops.knowledge.terms import is_han, pieces, term

UNLISTED = -1
"""The row of any other word: it is rare, and like no word."""
_UNLISTED_LOG_SHARE = -16.0
_LONGEST = 4  # Characters in a Chinese word.
_NEIGHBOURS, _NEAR = 8, 0.6


class CommonWords:
    def __init__(self) -> None:
        with (files("storeops_prompts") / "knowledge" / "words.npz").open("rb") as file, np.load(file) as table:
            self._words: list[str] = table["words"].tobytes().decode().split("\n")
            stems, vectors = table["terms"].tolist(), table["vectors"].astype(np.float32)
            self.log_shares: list[float] = [*table["log_shares"].tolist(), _UNLISTED_LOG_SHARE]
        self._rows = {stem or word: row for row, (word, stem) in enumerate(zip(self._words, stems, strict=True))}
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        self.vectors: NDArray[np.float32] = np.vstack([vectors, np.zeros_like(vectors[:1])])
        self.near = lru_cache(maxsize=4096)(self._near)
        self.rows_in = lru_cache(maxsize=1024)(self._rows_in)

    def cut(self, text: Sequence[str]) -> Iterator[tuple[range, int]]:
        """The likeliest words of these pieces, last first: where each is, and its row."""
        best = [(0.0, 0, UNLISTED)]
        for end, piece in enumerate(text, 1):
            row = self._rows.get(piece if is_han(piece) else term(piece), UNLISTED)
            choice = (best[-1][0] + self.log_shares[row], end - 1, row)
            for start in range(max(end - _LONGEST, 0), end - 1) if is_han(piece) else ():
                if row := self._rows.get("".join(text[start:end]), 0):
                    choice = max(choice, (best[start][0] + self.log_shares[row], start, row))
            best.append(choice)
        end = len(text)
        while end:
            _, start, row = best[end]
            yield range(start, end), row
            end = start

    def _rows_in(self, text: str) -> NDArray[np.intp]:
        return np.array(sorted({row for _, row in self.cut(pieces(text))} - {UNLISTED}), np.intp)

    def _near(self, row: int) -> list[tuple[str, float]]:
        """The words that are most like this one, with their cosines."""
        cosines = self.vectors @ self.vectors[row]
        rows = sorted(np.flatnonzero(cosines >= _NEAR).tolist(), key=lambda other: -cosines[other])
        return [(self._words[other], float(cosines[other])) for other in rows[: _NEIGHBOURS + 1] if other != row]


@cache
def common_words() -> CommonWords:
    return CommonWords()
