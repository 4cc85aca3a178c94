"""Examples as they arrive in real use: with an unknown name, a number without its unit, or chatter."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from random import Random

from storeops.understanding.embedded.features import HAN, PLACEHOLDER

Tokens = list[str]

_NUMBER = "{number}"
_AMOUNTS = {"{quantity}", "{money}", "{percent}"}
_COURTESIES = ("greeting", "thanks")
"""The engine's intents that give way to any request in the same message."""

_RENAMED = 250
"""How many of one intent's examples get a variant with unknown names."""
_CHATTY_VARIANTS = 3600
"""Shared evenly among the intents. Training time grows with it."""


class Variants:
    """Draws on the examples' own words, so that it needs no word list."""

    def __init__(self, examples: Mapping[str, Sequence[Tokens]]) -> None:
        self._random = Random(0)
        self._examples = examples
        self._languages = {chinese: _Language(examples, chinese, self._random) for chinese in (False, True)}

    def of(self, intent: str, tokens: Tokens) -> list[Tokens]:
        if intent in _COURTESIES or not any(map(str.isalpha, tokens)):
            return []
        language = self._languages[_is_chinese(tokens)]
        variants = []
        size = len(self._examples[intent])
        if size <= _RENAMED or self._random.random() < _RENAMED / size:
            variants.append([new for token in tokens for new in self._unrecognised(token, language)])
        if self._random.random() < _CHATTY_VARIANTS / len(self._examples) / size:
            chatter = language.chatter()
            cut = self._random.choice([0, len(chatter) // 2, len(chatter)])
            variants.append(chatter[:cut] + tokens + chatter[cut:])
        return [variant for variant in variants if variant != tokens]

    def _unrecognised(self, token: str, language: "_Language") -> Tokens:
        if token in _AMOUNTS:
            return [self._random.choice([token, _NUMBER])]
        if PLACEHOLDER.match(token) and token != _NUMBER and self._random.random() < 0.8:
            return language.name()
        return [token]


class _Language:
    def __init__(self, examples: Mapping[str, Sequence[Tokens]], chinese: bool, random: Random) -> None:
        own = {intent: [t for t in examples[intent] if _is_chinese(t) == chinese] for intent in examples}
        counts = Counter(t for group in own.values() for tokens in group for t in tokens if t.isalpha())
        self._words = list(counts)
        self._commonness = list(accumulate(count**0.75 for count in counts.values()))
        self._courtesies = [tokens for intent in _COURTESIES for tokens in own.get(intent, [])]
        self._name_lengths = (2, 5) if chinese else (1, 3)
        self._random = random

    def name(self) -> Tokens:
        words = self._random.choices(self._words, k=self._random.randint(*self._name_lengths))
        # Spelt backwards, a word is one that the model has never seen.
        return [self._random.choice([word, word[::-1]]) for word in words]

    def chatter(self) -> Tokens:
        if self._courtesies and self._random.random() < 0.3:
            return self._random.choice(self._courtesies)
        return self._random.choices(self._words, cum_weights=self._commonness, k=self._random.randint(2, 6))


def _is_chinese(tokens: Tokens) -> bool:
    return bool(HAN.search("".join(tokens)))
