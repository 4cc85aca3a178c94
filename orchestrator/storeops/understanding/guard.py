"""The input guard. Nothing rests on it, since no text can unlock a write; it turns plain attempts away early."""

import re
from functools import lru_cache

from storeops.language.text import HAN, normalise
from storeops.language.words import Lexicon

_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")


def is_injection(text: str, words: Lexicon) -> bool:
    plain = _SPACE_IN_CHINESE.sub("", " ".join(normalise(text).lower().split()))
    return any(pattern.search(plain) for pattern in _patterns(words))


@lru_cache(16)
def _patterns(words: Lexicon) -> list[re.Pattern[str]]:
    """Apart, most are ruled out by their first characters. Joined into one, they take twice as long."""
    return list(map(re.compile, words.lists["injection"]))
