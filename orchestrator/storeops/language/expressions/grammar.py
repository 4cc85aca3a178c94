"""A table of small named rules, scanned so that the leftmost and then the longest match wins."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Match = re.Match[str]
Reader = Callable[[Match], T | None]

# Any letter beyond ASCII: the range of Chinese characters takes milliseconds to compile each time.
HAN = r"(?u:[^\W\x00-\x7f])"


def compiled(pattern: str) -> re.Pattern[str]:
    """Compile in ASCII mode, where a word boundary also falls between Chinese and Latin text."""
    return re.compile(pattern, re.ASCII)


def after(*words: str) -> str:
    """A pattern that holds just after any of the words, which may differ in length."""
    return "(?:" + "|".join(rf"(?<=\b{word} )" for word in words) + ")"


@dataclass(frozen=True)
class Found(Generic[T]):
    """What a rule read, and where."""

    start: int
    end: int
    value: T


class Rule(Generic[T]):
    """A pattern and its reader. A reader that returns None uses up the text and finds nothing."""

    def __init__(self, pattern: str, read: Reader[T]) -> None:
        self._pattern = pattern
        self.read = read

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Compiled on first use, so that importing stays quick."""
        return compiled(self._pattern)


class Grammar(Generic[T]):
    """Rules that are tried only on text with their cue, a pattern that any match implies."""

    def __init__(self, cue: str) -> None:
        self.cue = compiled(cue)
        self.rules: list[Rule[T]] = []

    def rule(self, pattern: str) -> Callable[[Reader[T]], Reader[T]]:
        """Register the decorated function as the reader of the pattern."""

        def register(read: Reader[T]) -> Reader[T]:
            self.rules.append(Rule(pattern, read))
            return read

        return register

    def ignore(self, *patterns: str) -> None:
        """Keep later rules from reading what the patterns match."""
        self.rules.append(Rule("|".join(patterns), lambda _: None))


def scan(text: str, *grammars: Grammar[T]) -> Iterator[Found[T]]:
    """Read the text from left to right. Of two equal matches the earlier rule wins."""
    upcoming = _first_matches(text, grammars)
    while upcoming:
        best, rule = min(upcoming, key=lambda pair: (pair[0].start(), -pair[0].end()))
        end = best.end()
        if (value := rule.read(best)) is not None:
            yield Found(best.start(), end, value)
        upcoming = [
            (match, rule)
            for old, rule in upcoming
            if (match := old if old.start() >= end else rule.regex.search(text, end))
        ]


@lru_cache(256)  # Several resolvers scan one message with the same grammars.
def _first_matches(text: str, grammars: tuple[Grammar[Any], ...]) -> Sequence[tuple[Match, Rule[Any]]]:
    cued = (grammar for grammar in grammars if grammar.cue.search(text))
    return [(match, rule) for grammar in cued for rule in grammar.rules if (match := rule.regex.search(text))]
