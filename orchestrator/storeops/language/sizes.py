"""Volumes and weights, by which people tell things of one name apart: 500ml, 2 litres, 两升."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from storeops.language.expressions import Number, find_numbers

_SPELLINGS = {
    "ml": ("ml", "mls", "mil", "毫升"),
    "l": ("l", "lt", "ltr", "litre", "litres", "liter", "liters", "升"),
    "cl": ("cl",),
    "pint": ("pint", "pints", "pt"),
    "oz": ("oz", "ounce", "ounces"),
    "lb": ("lb", "lbs"),
    "g": ("g", "gram", "grams", "克"),
    "kg": ("kg", "kgs", "kilo", "kilos", "千克", "公斤"),
}
_IN_SMALL_UNITS = {
    "l": ("1000", "ml"), "cl": ("10", "ml"), "pint": ("568.26125", "ml"),
    "kg": ("1000", "g"), "oz": ("28.349523125", "g"), "lb": ("453.59237", "g"),
}  # fmt: skip
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings}
_UNIT = re.compile(rf"[ -]?({'|'.join(sorted(_UNITS, key=len, reverse=True))})(?!(?!x\d)[a-z])装?")


class Size(NamedTuple):
    figure: Decimal
    unit: str
    start: int
    end: int

    @property
    def measure(self) -> tuple[Decimal, str]:
        """In millilitres or grams, so that 0.5 l equals 500 ml."""
        factor, small = _IN_SMALL_UNITS.get(self.unit, ("1", self.unit))
        return self.figure * Decimal(factor), small


def find_sizes(text: str, numbers: Sequence[Number] | None = None) -> Iterator[Size]:
    """`text` is in lower case. `numbers` saves finding those again."""
    for number in find_numbers(text) if numbers is None else numbers:
        if unit := _UNIT.match(text, number.end):
            yield Size(number.value, _UNITS[unit[1]], number.start, unit.end())
