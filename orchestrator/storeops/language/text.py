"""Normalising text, cutting it into units, and telling its language."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

HAN = "\u3400-\u9fff"
LETTERS = "a-zß-öø-ɏ"
BREAK = "|"

_UNIT = re.compile(rf"\{{[a-z_]+\}}|[{HAN}]|[{LETTERS}\d]+(?:['.][{LETTERS}\d]+)*|[,.;:!?、。\n]")
_PUNCTUATION = frozenset(",.;:!?、。\n")
_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile(r"(?<![a-z\d{\[])[a-z]{2,}(?![a-z\d}\]])")
_EITHER_LANGUAGE = {"ok", "okay", "sku"}
_QUOTES = str.maketrans("’‘“”", "''\"\"", "\u200b\u200c\u200d\u2060\ufeff")
# NFKC would make 11⁄2 of 1½, 102 of 10², and a quantity of the ① that numbers a list.
_NO_PLAIN_FORM = re.compile(r"([¼-¾⅐-⅞]|(?<=\d)[⁰¹²³⁴-⁹]+|(?<![①-⑳])[①-⑳](?![①-⑳]))")


def normalise(text: str) -> str:
    """Full-width forms and curly quotes become plain ones. Case is kept."""
    if text.isascii():
        return text.strip()
    pieces = _NO_PLAIN_FORM.split(text)
    pieces[::2] = (unicodedata.normalize("NFKC", piece) for piece in pieces[::2])
    return "".join(pieces).translate(_QUOTES).strip()


def lower(text: str) -> str:
    """Lower case of the same length, so that offsets hold in both."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else "".join(character.lower()[0] for character in text)


def fold(text: str) -> str:
    """Lower case and simplified Chinese, of the same length. Messages and names are compared in this form."""
    return text.lower() if text.isascii() else lower(text).translate(_SIMPLIFIED)


class _Simplified(dict[int, str]):
    """A character at a time, so that a name folds alike alone and inside a sentence."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        simplified = _converter()(character) if is_han(character) else character
        self[code] = simplified if len(simplified) == 1 else character
        return self[code]


_SIMPLIFIED = _Simplified()


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


def is_han(text: str) -> bool:
    return HAN[0] <= text[:1] <= HAN[-1]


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
