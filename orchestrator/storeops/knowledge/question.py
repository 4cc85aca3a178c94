"""A question as weighted units, each a word or a Chinese character, with the ways a text can meet it."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from storeops.knowledge.collection import Vocabulary
from storeops.knowledge.lexicon import WEAK, Entry, Lexicon, Phrase, is_english
from storeops.knowledge.terms import Sieve, is_character, is_han, pair, phrase_terms, pieces, term

_MAX_PIECES = 200

# What a unit weighs, beside its rarity.
_CHARACTER = 0.5  # Most Chinese words have two.
_UNSEEN = 1.4  # A word that no document has is the best sign that none covers the question.
_PRIOR_TEXTS = 20  # A handful of texts says little of which words are rare.

# The credit for meeting a unit in another way than by its own word.
_SYNONYM = 0.9
_ONE_CHARACTER_SYNONYM = 0.6  # It may be half of some other word.
_LONE_CHARACTER = 0.4
_PART_OF_A_PHRASE = 0.45  # "power" of "power cut"
_MET = 0.5  # From here up, a unit counts as met.


class Unit(NamedTuple):
    at: int
    """Its place among the question's pieces."""
    words: float
    weight: float
    frequency: int
    """How many texts meet it."""
    readings: dict[Phrase, float]
    """The credit that a text earns by having all of these terms."""


class Question:
    def __init__(self, text: str, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        self._vocabulary, self._lexicon = vocabulary, lexicon
        self.frequencies: dict[int, int] = {}
        typed = pieces(text)[:_MAX_PIECES]
        self._look_up(term(piece) for piece in typed if _may_be_a_slip(piece, lexicon))
        self.pieces = [self._respelled(piece) for piece in typed]
        self.texts = vocabulary.size
        self.terms: dict[int, float] = {}
        """What to rank by, with weights."""
        entries = [(start, entry) for start, entry in lexicon.entries(self.pieces) if entry.weight]
        self._look_up(found for start, entry in entries for found in self._terms_of(start, entry))
        self.units = [unit for start, entry in entries for unit in self._units_of(start, entry)]
        self._weight = sum(unit.weight for unit in self.units)
        self._readings_by_term: dict[int, list[tuple[int, Phrase, float]]] = {}
        for at, unit in enumerate(self.units):
            for phrase, credit in unit.readings.items():
                self._readings_by_term.setdefault(phrase[0], []).append((at, phrase, credit))
        self.terms_in = Sieve(found for unit in self.units for phrase in unit.readings for found in phrase)
        self.is_remark = lexicon.is_remark(self.pieces)
        self.is_keywords = all(entry.weight for _, entry in lexicon.entries(self.pieces))
        self.has_topic = any(entry.weight > WEAK and self.pieces[at].isalnum() for at, entry in entries)

    def coverage(self, found: frozenset[int]) -> float:
        """The share of the question that a text with these terms meets."""
        return sum(self.units[at].weight * credit for at, credit in self.credits(found)) / (self._weight or 1)

    def also_rank_by(self, words: dict[str, float]) -> None:
        """Let texts with these words be recalled, though they meet no unit."""
        phrases = {phrase_terms(pieces(word)): weight for word, weight in words.items()}
        self._look_up(found for phrase in phrases for found in phrase)
        for phrase, weight in phrases.items():
            for found in phrase if self._texts_with(phrase) else ():
                self._rank_by(found, weight / len(phrase))

    def credits(self, found: frozenset[int]) -> list[tuple[int, float]]:
        """The best credit of each unit that has any, by position."""
        best: dict[int, float] = {}
        for first in found:
            for at, phrase, credit in self._readings_by_term.get(first, ()):
                if credit > best.get(at, 0) and found.issuperset(phrase):
                    best[at] = credit
        return sorted(best.items())

    def _look_up(self, terms: Iterable[int]) -> None:
        """Together, since each asking may be a trip to the database."""
        if new := set(terms) - self.frequencies.keys():
            self.frequencies |= self._vocabulary.frequencies(new)

    def _frequency(self, found: int) -> int:
        if found not in self.frequencies:
            self._look_up([found])
        return self.frequencies[found]

    def _terms_of(self, start: int, entry: Entry) -> Iterator[int]:
        yield from (found for phrase in entry.synonyms for found in phrase)
        yield from (found for at in range(start, start + entry.length) for found, _ in self._terms_at(at))

    def _units_of(self, start: int, entry: Entry) -> Iterator[Unit]:
        own = phrase_terms(self.pieces[start : start + entry.length])
        whole = {
            phrase: _ONE_CHARACTER_SYNONYM if phrase != own and is_character(phrase) else _SYNONYM
            for phrase in entry.synonyms
            if self._texts_with(phrase)
        }
        for phrase, credit in whole.items():
            for found in phrase:
                self._rank_by(found, entry.weight * credit / len(phrase))
        share = 1.0
        if entry.length > 1 and own:
            whole[own], share = 1.0, _PART_OF_A_PHRASE
        for at in range(start, start + entry.length):
            if not self.pieces[at][0].isalnum():
                continue
            readings = dict(whole)
            for found, credit in self._terms_at(at):
                self._rank_by(found, entry.weight)
                readings[found,] = max(credit * share, readings.get((found,), 0))
            frequency = max((self._texts_with(p) for p, c in readings.items() if c >= _MET), default=0)
            words = entry.weight * (_CHARACTER if is_han(self.pieces[at]) else 1)
            yield Unit(at, words, words * self._rarity(frequency), frequency, readings)

    def _terms_at(self, at: int) -> Iterator[tuple[int, float]]:
        piece = self.pieces[at]
        yield term(piece), _LONE_CHARACTER if is_han(piece) else 1.0
        for start in (at - 1, at):
            two = self.pieces[max(start, 0) : start + 2]
            if len(two) == 2 and all(map(is_han, two)):
                yield pair(*two), 1.0

    def _rank_by(self, found: int, weight: float) -> None:
        if frequency := self._frequency(found):
            self.terms[found] = max(self.terms.get(found, 0), weight * self._rarity(frequency))

    def _texts_with(self, phrase: Phrase) -> int:
        return min(map(self._frequency, phrase))

    def _rarity(self, frequency: int) -> float:
        rarity = math.log((self.texts + _PRIOR_TEXTS) / (max(frequency, 1) + 0.5))
        return rarity if frequency else rarity * _UNSEEN

    def _respelled(self, word: str) -> str:
        """The known word that an unknown one is a slip for. A word that is in the dictionary is no slip."""
        if not _may_be_a_slip(word, self._lexicon) or self._frequency(term(word)):
            return word
        known = [*self._vocabulary.words_from(word[0]), *self._lexicon.words]
        slips = 2 if len(word) > 8 else 1
        for near, _, _ in process.extract(word, known, scorer=OSA.distance, score_cutoff=slips):
            # Among short words, one letter in place of another is usually another word.
            plausible = len(word) > 6 or len(near) > len(word) or set(near) == set(word)
            if near[0] == word[0] and plausible and (self._frequency(term(near)) or self._lexicon.entry([near])):
                return word if is_english(word) else near
        return word


def _may_be_a_slip(word: str, lexicon: Lexicon) -> bool:
    return len(word) >= 4 and word.isalpha() and not lexicon.entry([word])
