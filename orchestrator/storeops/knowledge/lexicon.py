"""What is known of words before any document is read: which say little, and which mean the same."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from storeops.knowledge.terms import is_han, phrase_terms, pieces, term

WEAK = 0.25
_SEPARATORS = re.compile(r"[=＝,，、|\t]")

Phrase = tuple[int, ...]


class Entry(NamedTuple):
    length: int
    """How many pieces it spans."""
    weight: float
    synonyms: tuple[Phrase, ...]


def phrases_in(line: str) -> list[str]:
    return [phrase.strip() for phrase in _SEPARATORS.split(line) if phrase.strip()]


class Lexicon:
    def __init__(self, glossary: Iterable[str] = ()) -> None:
        """`glossary` has a group of synonyms a line, and adds to the bundled ones."""
        # Stop words are matched as spelled: "can" is one, "cans" is not.
        self._stop = _spelled("stop-words")
        self._asking = _spelled("asking-words")
        self._weak = _spelled("weak-words")
        self._weak_stems = set(map(_key, self._weak))
        self._synonyms: dict[Phrase, list[Phrase]] = {}
        groups = [*bundled_lines("synonyms"), *glossary]
        for line in groups:
            self._let_meet(line, line)
        for line in bundled_lines("leads"):
            self._let_meet(*line.split(">"))
        self._longest = max(map(len, [*self._stop, *self._weak, *self._synonyms]))
        listed = pieces(
            " ".join([*bundled_lines("stop-words"), *bundled_lines("weak-words"), *bundled_lines("leads"), *groups])
        )
        self.words = sorted({word for word in listed if word.isalpha() and not is_han(word)})

    def entries(self, text: Sequence[str]) -> Iterator[tuple[int, Entry]]:
        """Cover the pieces with the longest entries, and give where each starts.

        It works from the end, which cuts Chinese better: 怎么/办会员, not 怎么办/会员.
        """
        end = len(text)
        while end:
            known = (self.entry(text[start:end]) for start in range(max(end - self._longest, 0), end))
            entry = next(filter(None, known), Entry(1, 1.0, ()))
            if entry.length == 1:
                split = (self._split_phrase(text[end - length : end]) for length in (3, 4) if length <= end)
                entry = next(filter(None, split), entry)
            end -= entry.length
            yield end, entry

    def entry(self, phrase: Sequence[str]) -> Entry | None:
        if tuple(phrase) in self._stop:
            return Entry(len(phrase), 0.0, ())
        is_weak, synonyms = self._is_weak(phrase), tuple(self._synonyms.get(_key(phrase), ()))
        return Entry(len(phrase), WEAK if is_weak else 1.0, synonyms) if is_weak or synonyms else None

    def is_remark(self, text: Sequence[str]) -> bool:
        """Whether it is a sentence, and no mere keywords, that asks nothing."""
        marked = ["^", *text, "$"]
        asks = any(tuple(marked[at : at + size]) in self._asking for at in range(len(marked)) for size in (1, 2, 3))
        return not asks and any(not entry.weight for _, entry in self.entries(text))

    def _is_weak(self, phrase: Sequence[str]) -> bool:
        """As listed or inflected: "allowed" is weak, and "allowance", which has the same stem, is not."""
        if _key(phrase) not in self._weak_stems:
            return False
        *before, last = phrase
        spellings = {last, last.removesuffix("s"), last.removesuffix("es"), last.removesuffix("'s")}
        return last.endswith(("ed", "ing", "ies")) or any((*before, each) in self._weak for each in spellings)

    def _let_meet(self, asked: str, written: str) -> None:
        meanings = [found for phrase in phrases_in(written) if (found := phrase_terms(pieces(phrase)))]
        for phrase in phrases_in(asked):
            self._synonyms.setdefault(_key(pieces(phrase)), []).extend(meanings)

    def _split_phrase(self, text: Sequence[str]) -> Entry | None:
        """A phrase around a stop word, or one and a weak word: "bring it back", 换个班, 换几次班."""
        first, stop, *between, last = text
        is_split = (stop,) in self._stop and all((each,) in self._stop or self._is_weak([each]) for each in between)
        joined = self.entry([first, last]) if is_split else None
        return joined._replace(length=len(text)) if joined and joined.synonyms else None


@cache
def bundled() -> Lexicon:
    return Lexicon()


def is_english(word: str) -> bool:
    return word in _dictionary()


@cache
def _dictionary() -> frozenset[str]:
    from spellchecker import SpellChecker  # It takes 0.2 s to load, which only a suspected slip should cost.

    return frozenset(SpellChecker())


def _key(phrase: Sequence[str]) -> Phrase:
    return tuple(map(term, phrase))


def _spelled(name: str) -> set[tuple[str, ...]]:
    return {tuple(pieces(phrase)) for line in bundled_lines(name) for phrase in phrases_in(line)}


def bundled_lines(name: str) -> list[str]:
    text = (files("storeops_prompts") / "knowledge" / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]
