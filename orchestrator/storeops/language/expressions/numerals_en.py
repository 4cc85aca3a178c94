"""Numerals in English words: their pattern and their values."""

import re
from decimal import Decimal

from text_to_num import text2num

from .numerals_zh import DIGITS

HALF = Decimal("0.5")

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "million": 10**6}
_NAMED = {"half": HALF, "couple": Decimal(2)} | {k: Decimal(n) for k, n in _MULTIPLES.items()}

ENGLISH_CUE = rf"\b(?:{_ONES}|{_TEENS}|{_TENS}|zero|half|couple|dozen|hundred|thousand|million)"

BELOW_100 = rf"(?:{_TENS}(?:[ -](?:{_ONES})\b)?|{_TEENS}|{_ONES})\b"
_HUNDREDS = rf"(?:(?:{_ONES}) )?hundred\b(?: (?:and )?{BELOW_100}(?! hundred))?"
_BELOW_1000 = rf"(?:{_HUNDREDS}|{BELOW_100})"
_THOUSANDS = rf"(?:{_BELOW_1000} )?thousand\b(?: (?:and )?(?!hundred)(?>{_BELOW_1000})(?! thousand))?"
_CARDINAL = rf"(?:a (?=hundred|thousand))?(?:{_THOUSANDS}|{_BELOW_1000}|zero\b)"
_FRACTION = rf"(?: and a half\b| point(?: (?:zero|{_ONES})\b){{1,6}})"
_TIMES = r"(?:[ -](?:dozen|hundred|thousand|million)s?\b)"
_FORMS = (
    rf"{DIGITS}(?:k\b|{_FRACTION}{_TIMES}?|{_TIMES})",
    rf"\b{_CARDINAL}{_FRACTION}?{_TIMES}?",
    rf"\b(?:a )?half(?:(?:[ -]a)?{_TIMES}|\b)",
    rf"\b(?:a )?couple(?: of\b)?(?:{_TIMES}|\b)",
    r"\b(?:a )?(?:dozen|million)\b",
)
ENGLISH = f"(?>{'|'.join(_FORMS)})"

# "Two thousand five hundred" ends in a multiplier too, but it is a sum.
_MULTIPLIED = re.compile(rf"(?!.*thousand (?:and )?(?:{_ONES}) hundred$)(.+?)(?:[ -]a)?[ -]?({'|'.join(_MULTIPLES)})s?")


def english_value(numeral: str) -> Decimal:
    """The value of a match of ENGLISH or of DIGITS."""
    words = numeral.removeprefix("a ").removesuffix(" of")
    if words in _NAMED:
        return _NAMED[words]
    if words[-1].isdigit():
        return Decimal(words.replace(",", ""))
    if multiplied := _MULTIPLIED.fullmatch(words):
        return english_value(multiplied[1]) * _NAMED[multiplied[2]]
    if words.endswith(" and a half"):
        return english_value(words.removesuffix(" and a half")) + HALF
    whole, point, decimals = words.partition(" point ")
    if point:
        digits = "".join(str(english_value(word)) for word in decimals.split())
        return english_value(whole) + Decimal(f".{digits}")
    return Decimal(text2num(words, "en"))
