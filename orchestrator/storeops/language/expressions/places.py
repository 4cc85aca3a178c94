"""Finds places in a list that was shown: "the second", 前三个, "the last one"."""

from dataclasses import dataclass

from text_to_num import alpha2digit

from .grammar import Grammar, Match, scan
from .numerals_en import BELOW_100, english_value
from .numerals_zh import chinese_value


@dataclass(frozen=True)
class Place:
    """The words at text[start:end] pick `items[slice]`. That is short or empty where the list is too short."""

    start: int
    end: int
    slice: slice


def find_places(text: str) -> list[Place]:
    return [Place(found.start, found.end, found.value) for found in scan(text, _ZH, _EN)]


_ZH = Grammar[slice](cue="[第前后头号]")
_EN = Grammar[slice](cue=r"st\b|nd\b|rd\b|th\b|top|bottom|final|number|option|line|item|no|#")


def _nth(number: int, *, from_end: bool = False) -> slice | None:
    if number < 1:
        return None
    return slice(-number, -number + 1 or None) if from_end else slice(number - 1, number)


def _run(count: int, *, from_end: bool) -> slice | None:
    if count < 1:
        return None
    return slice(-count, None) if from_end else slice(0, count)


_N = r"(\d{1,3}+(?![\d.])|(?>[二三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九俩仨]))"
_THING = "(?:[个条项款种行名样笔单件位]|(?<=[俩仨]))"
_NOT_TIME = "(?!个?(?:[天日周月年季次箱瓶包袋盒]|星期|礼拜|小时))"


def _whole(numeral: str) -> int:
    return int(chinese_value(numeral))


@_ZH.rule(f"(倒数)?第 ?{_N}{_NOT_TIME}{_THING}?")
def _chinese_nth(match: Match) -> slice | None:
    return _nth(_whole(match[2]), from_end=bool(match[1]))


@_ZH.rule(f"第{_N}{_THING}?[到至~-]第?{_N}{_NOT_TIME}{_THING}?")
def _chinese_range(match: Match) -> slice | None:
    first, last = map(_whole, match.groups())
    return slice(first - 1, last) if 1 <= first <= last else None


@_ZH.rule(f"(?:(?<![目之以提])最?前面?|头|(最后面?|(?<![然之以])后面?|倒数))的?那?{_N}{_NOT_TIME}(?:{_THING}|$)")
def _chinese_run(match: Match) -> slice | None:
    return _run(_whole(match[2]), from_end=bool(match[1]))


@_ZH.rule(f"最后(?:那?{_THING}|的?$)")
def _chinese_last(_: Match) -> slice:
    return slice(-1, None)


@_ZH.rule(rf"^{_N}号$")
def _chinese_numbered(match: Match) -> slice | None:
    return _nth(_whole(match[1]))


_NTH = r"(\d\d?(?:st|nd|rd|th)|first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th)\b"
_COUNT = rf"(\d{{1,3}}\b(?!\.\d)|{BELOW_100})"
_NOT_A_DATE = (
    r"(?! (?:of )?(?:the |this |next |last )?(?:(?:day|week|month|quarter|year|night|time|hour|weekend|half|thing)s?"
    r"|[a-z]+day|jan|feb|march|apr|april|may|june|july|aug|sept?|oct|nov|dec|[a-z]+uary|august|[a-z]+[mo]ber)\b)"
)


def _ordinal(word: str) -> int:
    return int(alpha2digit(word, "en", threshold=0).rstrip("stndrh"))


@_EN.rule(rf"\b(?:the )?(?<!\ba ){_NTH}((?:[ -](?:to|from))?[ -](?:the )?(?:last|bottom))?+{_NOT_A_DATE}(?: one\b)?")
def _english_nth(match: Match) -> slice | None:
    return _nth(_ordinal(match[1]), from_end=bool(match[2]))


@_EN.rule(rf"\b(?:the )?(?:first|top|(last|bottom|final)) ?{_COUNT}{_NOT_A_DATE}")
def _english_run(match: Match) -> slice | None:
    return _run(int(english_value(match[2])), from_end=bool(match[1]))


@_EN.rule(rf"\bthe last\b(?! (?:{_COUNT}|few|couple)){_NOT_A_DATE}|^last$")
def _english_last(_: Match) -> slice:
    return slice(-1, None)


@_EN.rule(rf"(?:\b(?:number|option|line|item) |\bno\. ?|#){_COUNT}")
def _english_numbered(match: Match) -> slice | None:
    return _nth(int(english_value(match[1])))
