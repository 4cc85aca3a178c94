"""Phone numbers are masked before anything reads or stores a message. Their last digits act as a password."""

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import Any

from pydantic_core import to_json

MASK = "[phone]"
HIDDEN = "****"

_GAP = r"[ \-－　]?"
_PHONE = re.compile(
    rf"""(?<![\dA-Za-zＡ-Ｚａ-ｚ])(?<![A-Za-z]-)(?:
        (?:(?:[+＋]|00)?[8８][6６]{_GAP})?[1１]\d\d                   # China, mobile
        (?:{_GAP}\d{{4}}{_GAP}\d{{4}}|\.\d{{4}}\.\d{{4}})
      | [+＋]\d{{1,3}}(?:{_GAP}\(?\d\)?){{7,12}}                     # any country, with its code
      | (?:1-)?(?:\(\d{{3}}\)\ ?|\d{{3}}[-.\ ])\d{{3}}[-.]\d{{4}}    # North America
      | [0０]\d{{2,4}}[ \-－]\d{{3,4}}{_GAP}\d{{3,4}}                 # a trunk prefix, in groups
      | 0\d{{10}}
    )(?![\dA-Za-z])""",
    re.VERBOSE,
)
# Other digits are a phone number only when they are called one: "phone case 012345678905" names a product.
_CALLED_A_PHONE = re.compile(
    r"(?:(?<![a-z])(?:(?:tele|cell)?phone|mobile|tel|cell|call|whatsapp)|电话|手机|座机|号码|联系方式)"
    r"(?:[\W_号码是为]|number|no|is|on|at|me|him|her|them){0,10}?"
    rf"(?P<digits>\d{{7,12}}|\d{{3,4}}{_GAP}\d{{3,4}}{_GAP}\d{{4}}|\d{{3,4}}[ \-]\d{{4}})(?![\dA-Za-z])",
    re.I,
)
_CALLED_AN_ID = re.compile(
    r"(?:条形?码|编码|单号码?|(?<![a-z])(?:barcode|sku|order ?(?:id|no|number|#)))"
    r"(?:[ .:：#是为]| is ){0,3}$",
    re.I,
)
_ENOUGH_DIGITS = re.compile(r"(?:\D*+\d){7}")  # No phone number has fewer.
_CUE_LENGTH = 24
_CODE = re.compile(r"[\dA-Za-z]+(?:[-_][\dA-Za-z]+)*")

# Not part of an id, a date, a time or a decimal.
_STANDS_ALONE = r"(?<![\dA-Za-z])(?<!\d[-./:])(?<![A-Z]-)(?:{})(?![\dA-Za-z]|[-./:]\d)"
_LIKE_A_SUFFIX = re.compile(r"\d\d\d\d(?![\dA-Za-z]|[-./:]\d)(?<!\d{5})")
_FOUR_DIGITS = re.compile(_STANDS_ALONE.format(r"\d{4}"))

PHONE_SUFFIX = re.compile(
    r"(?:尾号|尾数|[后末][四4]位|手机|电话|号码"
    r"|\b(?:end(?:s|ing)?|last (?:four|4)|suffix|digits|phone|mobile)(?![a-z]))"
    r"[^\dA-Za-z$¥￥£€\n]{0,6}(?:(?:in|with|is|are|was|of|no|number|digits)\W{1,3}){0,3}"
    r"(?P<digits>\d{4})(?![\dA-Za-z]|[-./:]\d|\ ?[元块件台个年])",
    re.I,
)


def mask_phones(text: str, is_id: Callable[[str], bool] = lambda _: False) -> str:
    """Mask each phone number whole, sparing what is called an id, or what `is_id` knows as one."""
    if not _ENOUGH_DIGITS.match(text):
        return text

    def masked(found: re.Match[str]) -> str:
        start, end = found.span(found.lastgroup or 0)
        around = (code[0] for code in _CODE.finditer(found.string) if code.start() < end <= code.end())
        is_called_an_id = _CALLED_AN_ID.search(found.string, max(start - _CUE_LENGTH, 0), start)
        if is_called_an_id or any(map(is_id, {found.string[start:end], *around})):
            return found[0]
        return found.string[found.start() : start] + MASK

    return _CALLED_A_PHONE.sub(masked, _PHONE.sub(masked, text))


def masked_in(masked: str, typed: str) -> list[str]:
    """The phone numbers that were typed and are gone from the masked text."""
    found = (each[each.lastgroup or 0] for pattern in (_PHONE, _CALLED_A_PHONE) for each in pattern.finditer(typed))
    numbers = [number for number in dict.fromkeys(found) if number not in masked]
    return [number for number in numbers if not any(number in other != number for other in numbers)]


def four_digit_groups(text: str) -> set[str]:
    return {_plain(digits) for digits in _FOUR_DIGITS.findall(text)}


def suffixes_in(text: str) -> set[str]:
    return {_plain(found["digits"]) for found in PHONE_SUFFIX.finditer(text)}


class Veil:
    """Hides some known secrets wherever they stand alone, and any phone suffix that follows its cue."""

    def __init__(self, secrets: Collection[str]) -> None:
        longest_first = sorted(map(_plain, secrets), key=len, reverse=True)
        spellings = "|".join("".join(map(_either_width, secret)) for secret in longest_first)
        self._known = re.compile(_STANDS_ALONE.format(f"(?i:{spellings})")) if secrets else None

    def over(self, value: Any) -> Any:
        """Some JSON, with the secrets gone from its strings. What was given is left as it was."""
        # Most records hold nothing like a suffix, which one scan tells far sooner than a walk.
        if not self._known and not _LIKE_A_SUFFIX.search(to_json(value).decode()):
            return value
        return self._over(value)

    def _over(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._over_text(value)
        if isinstance(value, list):
            return [self._over(item) for item in value]
        if not isinstance(value, dict):
            return value
        veiled = {key: self._over(item) for key, item in value.items()}
        if "value" in veiled and veiled.get("text") == HIDDEN:
            veiled["value"] = HIDDEN  # A mention of "0042" has the value 42.
        return veiled

    def _over_text(self, text: str) -> str:
        if self._known:
            text = self._known.sub(HIDDEN, text)
        if not _LIKE_A_SUFFIX.search(text):  # Far quicker than looking for a cue.
            return text
        return PHONE_SUFFIX.sub(lambda found: found[0].removesuffix(found["digits"]) + HIDDEN, text)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _either_width(character: str) -> str:
    is_digit = character in "0123456789"
    return f"[{character}{chr(ord('０') + int(character))}]" if is_digit else re.escape(character)
