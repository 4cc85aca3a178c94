"""Figures that run together, such as 1½, 2-3 and 1e30. Each is read whole or not at all, never by its pieces."""

import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from .grammar import HAN, Grammar, Match, after, scan
from .numerals_en import BELOW_100, english_value
from .numerals_zh import CHINESE, DIGITS, MEASURE, NUMERAL_CHARACTERS, chinese_value


class Compound(NamedTuple):
    start: int
    end: int
    value: Decimal | None
    """None where it must be asked about."""


def find_compounds(text: str) -> list[Compound]:
    return [Compound(found.start, found.end, *found.value) for found in scan(text, _DIGITS, _ZH, _EN)]


_Reading = tuple[Decimal | None]
_UNCLEAR: _Reading = (None,)
_VULGAR = "¼-¾⅐-⅞"
_DIGITS = Grammar[_Reading](cue=rf"\d ?[^\w ]|\d[ex_\u2070-\u2079¹²³]|\d \d|[{_VULGAR}]")
_ZH = Grammar[_Reading](cue=f"[到至或几多来余]|分之|[{NUMERAL_CHARACTERS}][-~{NUMERAL_CHARACTERS}]")
_EN = Grammar[_Reading](cue=" (?:or|to) |third|quarter")

_START = r"(?<![a-z\d.])"
_FIGURE = r"\d++(?:\.\d++)?+"
_DASH = "[-~\u2013—]"
_USUAL_PARTS = (2, 4, 8)  # With any other, 3/5 is as likely a date or "three of five".


def _exact(whole: str | None, part: Fraction) -> _Reading:
    """A third has no decimal, and a rounded one would be another number."""
    if part >= 1 or 1000 % part.denominator:
        return _UNCLEAR
    return (Decimal(whole or 0) + Decimal(part.numerator) / part.denominator,)


@_DIGITS.rule(rf"(?:{_START}(\d++) ?)?([{_VULGAR}])")
def _vulgar_fraction(match: Match) -> _Reading:
    return _exact(match[1], Fraction(unicodedata.numeric(match[2])).limit_denominator(10))


@_DIGITS.rule(rf"{_START}(?:(\d\d?)[ 又-])?(\d)[/\u2044](\d)(?![\d/]|\.\d)")
def _fraction(match: Match) -> _Reading:
    return _exact(match[1], Fraction(f"{match[2]}/{match[3]}")) if int(match[3]) in _USUAL_PARTS else _UNCLEAR


@_DIGITS.rule(rf"{_START}{_FIGURE}e[-+]?\d++(?![a-z])")
@_DIGITS.rule(rf"{_START}{_FIGURE}[\u2070-\u2079¹²³]++")
@_DIGITS.rule(rf"{_START}0x[\da-f]++")
@_DIGITS.rule(rf"{_START}(?<![a-z]-){_FIGURE}(?:(?:[/\u2044。^_+:']|\.{{1,2}}|{_DASH}| {_DASH} ){_FIGURE})++")
@_DIGITS.rule(rf"{_START}\d{{1,3}}(?: 0\d\d(?!\d))++")
@_DIGITS.rule(rf"{_START}\d{{1,3}}\.\d{{3}},\d\d?(?!\d)")
@_DIGITS.rule(  # A decimal comma, unless a new clause follows it: 改成5,3天.
    rf"{_START}(?<![块元毛,])\d++(?:,\d{{3}}(?!\d))*+(?:,(?:\d\d?|\d{{4,}}+)(?!\d))++(?![.天号日周月]|(?!{MEASURE}){HAN})"
)
def _run_together(_: Match) -> _Reading:
    return _UNCLEAR


@_ZH.rule(f"(?<![百{NUMERAL_CHARACTERS}])([二两三四五六七八九十])分之([一二三四五六七八九])")
def _chinese_fraction(match: Match) -> _Reading:
    return _exact(None, Fraction(int(chinese_value(match[2])), int(chinese_value(match[1]))))


_NEIGHBOURS = "一两|一二|两三|二三|三四|三五|四五|五六|六七|七八|八九"
_COUNTED = f"(?![折号日月]){MEASURE}"


@_ZH.rule(
    f"(?<![{NUMERAL_CHARACTERS}周期拜统第块元毛点])(?:[二三四五六七八九]?十)?(?:{_NEIGHBOURS})[十百千]?(?={_COUNTED})"
)
@_ZH.rule(f"(?:{DIGITS}(?<=0)|[一二两三四五六七八九]?[十百千])[几多来余](?={_COUNTED}|$)")
def _roughly(_: Match) -> _Reading:
    return _UNCLEAR


@_ZH.rule(rf"(?<![从由周期拜第\d{NUMERAL_CHARACTERS}])({CHINESE})(?:[到至~-]|或者?)({CHINESE})(?={_COUNTED})")
def _chinese_range(match: Match) -> _Reading | None:
    return _range(chinese_value(match[1]), chinese_value(match[2]))


_SMALL = rf"(?:{DIGITS}|\b{BELOW_100})"
_PACKS = "(?:case|box|pack|bottle|can|tin|bag|tray|crate|carton|unit|kilo|kg)"


@_EN.rule(rf"(?!{after('from', 'the')})({_SMALL}) (?:or|to(?= \S+ {_PACKS})) ({_SMALL})")
def _english_range(match: Match) -> _Reading | None:
    return _range(english_value(match[1]), english_value(match[2]))


def _range(low: Decimal, high: Decimal) -> _Reading | None:
    """Two figures far apart are two things: in 可乐500到3箱 the 到 is "came"."""
    return _UNCLEAR if low < high <= 3 * low else None


@_EN.rule(rf"(?:({_SMALL}) and )?\b(a|one|two|three)[ -](third|quarter)s?(?= of an? |(?<=r) (?:kilo|pound)|$)")
def _english_fraction(match: Match) -> _Reading:
    count = 1 if match[2] == "a" else int(english_value(match[2]))
    return _exact(match[1] and str(english_value(match[1])), Fraction(count, 3 if match[3] == "third" else 4))
