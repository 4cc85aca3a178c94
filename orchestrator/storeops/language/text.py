"""Normalising text, cutting it into units, and telling its language."""

import re
import unicodedata

HAN = "\u3400-\u9fff"
LETTERS = "a-zß-öø-ɏ"
BREAK = "|"

_UNIT = re.compile(rf"\{{[a-z_]+\}}|[{HAN}]|[{LETTERS}\d]+(?:['.][{LETTERS}\d]+)*|[,.;:!?、。\n]")
_PUNCTUATION = frozenset(",.;:!?、。\n")
_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile(r"(?<![a-z\d{\[])[a-z]{2,}(?![a-z\d}\]])")
_EITHER_LANGUAGE = {"ok", "okay", "sku"}
_QUOTES = str.maketrans("’‘“”", "''\"\"", "\u200b\u200c\u200d\u2060\ufeff")


def normalise(text: str) -> str:
    """Full-width forms and curly quotes become plain ones. Case is kept."""
    return unicodedata.normalize("NFKC", text).translate(_QUOTES).strip()


def lower(text: str) -> str:
    """Lower case of the same length, so that offsets hold in both."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else "".join(character.lower()[0] for character in text)


def is_han(text: str) -> bool:
    return bool(_HAN.match(text))


def units(text: str) -> list[str]:
    """Chinese characters, words and placeholders; punctuation becomes `BREAK`."""
    return [BREAK if unit in _PUNCTUATION else unit for unit in _UNIT.findall(text)]


def unit_spans(text: str) -> list[tuple[str, int, int]]:
    return [(BREAK if m[0] in _PUNCTUATION else m[0], m.start(), m.end()) for m in _UNIT.finditer(text)]


def language_of(text: str) -> str | None:
    """None for text that shows no language, such as a number, a code or "ok"."""
    characters = len(_HAN.findall(text))
    words = sum(word not in _EITHER_LANGUAGE for word in _WORD.findall(text.lower()))
    if characters == words == 0:
        return None
    return "zh" if characters >= words else "en"


def word_count(text: str) -> int:
    """Of words and Chinese characters."""
    return sum(unit != BREAK for unit in units(text))
