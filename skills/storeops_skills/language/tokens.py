"""Cutting product names, and the messages that use them, into comparable pieces."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from storeops.slots import Scene, fold, normalise
from storeops_skills.language.units import MEASURES

# After a figure, these are as often something else: 2两, 3米, 5m.
_MEASURE = "|".join(sorted(MEASURES.keys() - {"两", "米", "m"}, key=len, reverse=True))
_SIZE_UNIT = rf"[ -]?({_MEASURE})s?(?!(?!x\d)[a-z])装?"
_AFTER_NUMBER = re.compile(rf"(?: an?)?{_SIZE_UNIT}")
_LETTERS = "a-zß-öø-ɏα-ωа-я"
_TOKEN = re.compile(
    rf"(?P<size>(\d++(?:\.\d++)?){_SIZE_UNIT})"
    rf"|(?P<number>\d+(?:\.\d+)?)|(?P<word>[{_LETTERS}]+(?:'[a-z]+)?)|(?P<character>[^\W_])"
)
_PLURAL_IN_VES = re.compile(r"(?:(?<=kni)|(?<=loa|lea|hal)|(?<=shel|scar))ves$")
_PLURAL = re.compile(r"(?:'s|(?<=ch|sh|ss)es|(?<=[xo])es|(?<=\w\w[^s])s)$")


class Token(NamedTuple):
    key: str
    kind: str
    """size, number, word or character."""
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    """`text` is `plain`. A size has one key in any unit: 0.5L is 500ml."""
    return [Token(_key(found), str(found.lastgroup), *found.span()) for found in _TOKEN.finditer(text)]


def tokenize_message(scene: Scene) -> list[Token]:
    """People also spell sizes out, as catalogues never do: 两升装, two litres."""
    sizes = [
        Token(_size_key(number.value, unit[1]), "size", number.start, unit.end())
        for number in scene.numbers
        if not scene.text[number.end - 1].isdigit() and (unit := _AFTER_NUMBER.match(scene.text, number.end))
    ]
    taken = {at for size in sizes for at in range(size.start, size.end)}
    others = [token for token in tokenize(scene.text) if token.start not in taken]
    return sorted(sizes + others, key=lambda token: token.start)


def plain(name: str) -> str:
    return fold(normalise(name))


def _key(found: re.Match[str]) -> str:
    if found.lastgroup == "size":
        return _size_key(Decimal(found[2]), found[3])
    return stem(found[0]) if found.lastgroup == "word" else found[0]


@lru_cache(maxsize=4096)
def _size_key(figure: Decimal, unit: str) -> str:
    size, smallest = MEASURES[unit]
    return f"{(figure * size).normalize():f}{smallest}"


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Without accents or a plural ending. It need not be a word, only the same for both forms."""
    bare = "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
    bare = _PLURAL_IN_VES.sub("fe" if bare.endswith("ives") else "f", bare)
    return re.sub(r"(?<=\w\w)(ie|y)$", "y", _PLURAL.sub("", bare)).replace("'", "")
