"""Finds percentages and discounts."""

from dataclasses import dataclass
from decimal import Decimal

from .grammar import Grammar, Match, scan
from .numerals_en import ENGLISH, HALF, english_value
from .numerals_zh import CHINESE, DIGITS, chinese_value


@dataclass(frozen=True)
class Rate:
    """A fraction at text[start:end]: what is left of a price if `remaining`, else a bare share."""

    start: int
    end: int
    value: Decimal | None
    """None for one that cannot be meant as it stands."""
    remaining: bool


def find_rates(text: str) -> list[Rate]:
    """Every rate in the text. None has a sign: the words around it say up or down."""
    return [Rate(found.start, found.end, *found.value) for found in scan(text, _ZH, _EN)]


_Reading = tuple[Decimal | None, bool]
_ZH = Grammar[_Reading](cue="[折成%]|半价|百分|个点")
_EN = Grammar[_Reading](cue="%|per ?cent|pct|half")

_FIGURE = "[一二三四五六七八九]"


# In 周五八折 and 统一八折 the first figure belongs to the word before.
@_ZH.rule(f"((?<![周期拜统]){_FIGURE}{{2}}|{CHINESE}) ?折(?![叠扇纸])")
def _tenths_left(match: Match) -> _Reading:
    figure = chinese_value(match[1])
    if figure >= 100 or figure < 1 or 10 < figure < 20:  # 十二折 may be 120%, or 12%, or a slip.
        return None, True
    return figure / (10 if figure <= 10 else 100), True


@_ZH.rule("半价|对折")
@_EN.rule(r"\bhalf[ -](?:the )?price\b")
def _half_price(_: Match) -> _Reading:
    return HALF, True


@_EN.rule(r"\bhalf(?= off\b)")
def _half_off(_: Match) -> _Reading:
    return HALF, False


@_ZH.rule(f"百分之 ?({CHINESE}|百)")
@_ZH.rule(f"({CHINESE}) ?(?:%|个百分点|个点(?!心))")
def _chinese_percent(match: Match) -> _Reading:
    return chinese_value(match[1]) / 100, False


@_ZH.rule(f"(?<![统周期])({CHINESE})成(?![本人品功交都分为])(半|{_FIGURE})?")
def _tenths(match: Match) -> _Reading | None:
    tenths = chinese_value(match[1])
    hundredths = chinese_value((match[2] or "0").replace("半", "5"))
    return (tenths / 10 + hundredths / 100, False) if tenths <= 10 else None


@_EN.rule(rf"({ENGLISH}|{DIGITS}) ?(?:%|(?:per ?cent|pct)\b)")
def _english_percent(match: Match) -> _Reading:
    return english_value(match[1]) / 100, False
