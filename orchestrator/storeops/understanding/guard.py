"""The input guard. Nothing rests on it, since no text can unlock a write; it turns plain attempts away early."""

import re
from functools import cache

from storeops.language.text import HAN, normalise
from storeops.language.words import Lexicon

_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")


def is_injection(text: str, words: Lexicon) -> bool:
    plain = _SPACE_IN_CHINESE.sub("", " ".join(normalise(text).lower().split()))
    return bool(_pattern(tuple(words.lists["injection"])).search(plain))


@cache
def _pattern(expressions: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{expression})" for expression in expressions))
