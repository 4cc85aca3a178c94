"""How each word of a question is met by each recalled chunk: by itself, by a synonym or by a like word."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storeops.knowledge.chunking import sentences
from storeops.knowledge.collection import Recalled
from storeops.knowledge.common_words import UNLISTED, common_words
from storeops.knowledge.lexicon import Lexicon
from storeops.knowledge.loading import fields
from storeops.knowledge.question import Question, Unit
from storeops.knowledge.subjects import leading, subjects
from storeops.knowledge.terms import is_han, pieces, term

Array = NDArray[np.float64]

_LIKE_WORD = 0.4  # What a like word weighs in recall, beside the question's own.
_SUBJECT_WORD = 0.25


class Words(NamedTuple):
    """A question's words, without its fillers. Each array has a value for each word."""

    rows: NDArray[np.intp]
    """In the table of common words."""
    size: Array
    """1 for a whole word, and less for a lone character or a word that only frames the question."""
    weight: Array
    """Its size times its rarity in the collection."""
    unseen: Array
    """The share of it that no text meets."""
    is_number: Array
    is_chinese: Array
    place: Array
    """From 0 at the question's start to 1 at its end."""


class Meeting(NamedTuple):
    """Arrays with a row for each chunk and, where they have columns, one for each word."""

    words: Words
    heading: Array
    sentence: Array
    """In the sentence that meets most, with the heading."""
    whole: Array
    like_heading: Array
    """The cosine of the likest word."""
    like_whole: Array
    heading_asked: Array
    """The share of the heading that the question meets."""
    heading_like: Array
    gist: Array
    """The cosine of the question's words together and the chunk's."""
    heading_gist: Array
    same_subject: Array
    """The cosine of the subjects that the question and the chunk are about."""
    same_subject_as_heading: Array
    on_subject: Array
    """The chunk's score for the question's subject."""
    in_order: Array
    """The share of the question's runs of pieces that the chunk has as they stand."""
    lexical: Array
    length: Array
    has_heading: Array
    texts: int
    is_remark: bool
    subject_strength: float


class Asked:
    """A question that is read as words."""

    def __init__(self, question: Question, lexicon: Lexicon) -> None:
        self._question, self._lexicon, self._table = question, lexicon, common_words()
        by_place = {unit.at: unit for unit in question.units}
        cut = (([by_place[at] for at in span if at in by_place], row) for span, row in self._table.cut(question.pieces))
        kept = [(units, row) for units, row in cut if units]
        self._shares = np.array([[(unit in units) / len(units) for units, _ in kept] for unit in question.units])
        self.words = Words(np.array([row for _, row in kept]), *np.array([self._about(units) for units, _ in kept]).T)
        self._vectors = self._table.vectors[self.words.rows]
        self._sought = {found for unit in question.units for phrase in unit.readings for found in phrase}
        self._runs = _runs(question.pieces)
        self._subjects = subjects().scores("".join(each if is_han(each) else f" {each} " for each in question.pieces))

    def like_words(self) -> dict[str, float]:
        """Other words by which to recall chunks, with weights."""
        of_subject = {word: _SUBJECT_WORD * strength for word, strength in subjects().words(self._subjects).items()}
        return of_subject | {
            word: _LIKE_WORD * cosine * min(size, 1)
            for row, size in zip(self.words.rows.tolist(), self.words.size.tolist(), strict=True)
            if row != UNLISTED and size >= 0.5
            for word, cosine in self._table.near(row)
        }

    def meet(self, recalled: Sequence[Recalled]) -> Meeting:
        question = self._question
        columns = map(np.array, zip(*map(self._meet, recalled), strict=True))
        return Meeting(self.words, *columns, question.texts, question.is_remark, float(self._subjects.max()))  # type: ignore[arg-type,call-arg]

    def _about(self, units: Sequence[Unit]) -> tuple[float, ...]:
        first = self._question.pieces[units[0].at]
        return (
            sum(unit.words for unit in units),
            sum(unit.weight for unit in units),
            sum(not unit.frequency for unit in units) / len(units),
            first[0].isdecimal(),
            is_han(first),
            (units[-1].at + 1) / len(self._question.pieces),
        )

    def _meet(self, found: Recalled) -> tuple[Array | float, ...]:
        question, table = self._question, self._table
        context, title, body = fields(found.chunk)
        in_title = question.terms_in(title)
        parts = [in_title | question.terms_in(sentence) for sentence in sentences(body)]
        title_rows, rows = self._topics(title), table.rows_in(str(found.chunk))
        like_title, like = (self._vectors @ table.vectors[each].T for each in (title_rows, rows))
        gist = _unit(self.words.weight @ self._vectors)
        text = _spelled_out(str(found.chunk))
        asked, headed = leading(self._subjects), subjects().scores(title)
        about = subjects().scores(str(found.chunk)) + headed
        return (
            self._credits(in_title),
            self._credits(max(parts, key=question.coverage)),
            self._credits(question.terms_in(context).union(*parts)),
            like_title.max(axis=1, initial=0),
            like.max(axis=1, initial=0),
            self._asked_of(title),
            float(like_title.max(axis=0).clip(0).mean()) if len(title_rows) else 0,
            float(gist @ self._gist(rows)),
            float(gist @ self._gist(title_rows)),
            float(asked @ leading(about)),
            float(asked @ leading(headed)),
            math.log1p(asked @ about),
            sum(run in text for run in self._runs) / (len(self._runs) + 1),
            found.lexical,
            math.log(len(rows) + 1),
            bool(title),
        )

    def _credits(self, found: frozenset[int]) -> Array:
        credits = np.zeros(len(self._shares))
        for at, credit in self._question.credits(found):
            credits[at] = credit
        return np.asarray(credits @ self._shares)

    def _topic_pieces(self, title: str) -> list[tuple[int, float]]:
        entries = self._lexicon.entries(pieces(title))
        return [(at, entry.weight) for start, entry in entries for at in range(start, start + entry.length)]

    def _topics(self, title: str) -> NDArray[np.intp]:
        weights = dict(self._topic_pieces(title))
        rows = [row for span, row in self._table.cut(pieces(title)) if row != UNLISTED and weights[span[0]]]
        return np.array(rows, np.intp)

    def _asked_of(self, title: str) -> float:
        own = pieces(title)
        met = {at for at, piece in enumerate(own) if term(piece) in self._sought}
        met |= {
            at + side
            for at, two in enumerate(pairwise(own))
            if self._question.terms_in("".join(two)) and all(map(is_han, two))
            for side in (0, 1)
        }
        weights = [(at, weight) for at, weight in self._topic_pieces(title) if own[at].isalpha()]
        return sum(weight for at, weight in weights if at in met) / (sum(weight for _, weight in weights) or 1)

    def _gist(self, rows: NDArray[np.intp]) -> Array:
        rarities = np.array([max(-self._table.log_shares[row] - 6, 0) for row in rows.tolist()])
        return _unit(rarities @ self._table.vectors[rows])


def _unit(vector: Array) -> Array:
    return vector / (float(np.linalg.norm(vector)) or 1)


def _joined(text: Sequence[str]) -> str:
    return f" {' '.join(str(term(piece)) for piece in text if piece[0].isalnum())} "


@lru_cache(maxsize=1024)
def _spelled_out(text: str) -> str:
    return _joined(pieces(text))


def _runs(text: Sequence[str]) -> list[str]:
    """Every two words in a row, or three Chinese characters."""
    runs = (text[at : at + 2 + is_han(text[at])] for at in range(len(text) - 1))
    return [_joined(run) for run in runs if all(piece[0].isalnum() for piece in run)]
