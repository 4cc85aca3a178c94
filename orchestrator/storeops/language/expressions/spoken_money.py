"""Sums that have no currency word, and so are money only where a price is expected: "two fifty"."""

from decimal import Decimal

from .grammar import compiled
from .numerals_en import BELOW_100, english_value

_SPOKEN = compiled(rf"(?:[a-z]+ )??({BELOW_100}|\d\d?)[ -](oh? )?({BELOW_100}|\d\d)(?: each)?")
_PENCE = compiled(r"(\d{3,4}|\d\d?\.\d\d) ?p")


def read_spoken_price(text: str) -> Decimal | None:
    """`text` is the whole span, and holds no single number."""
    if pence := _PENCE.fullmatch(text):
        return Decimal(pence[1].replace(".", "")) / 100
    found = _SPOKEN.fullmatch(text)
    if not found or (found[1].isdigit() and "-" in text):
        return None
    change = english_value(found[3])
    return english_value(found[1]) + change / 100 if found[2] or found[3].isdigit() or change >= 10 else None
