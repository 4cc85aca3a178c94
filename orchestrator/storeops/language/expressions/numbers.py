"""Finds numbers, and leaves alone the numerals in codes, idioms and ordinary words."""

from dataclasses import dataclass
from decimal import Decimal

from .compounds import find_compounds
from .grammar import HAN, Grammar, Match, compiled, scan
from .numbering import find_numbering
from .numerals_en import ENGLISH, ENGLISH_CUE, HALF, english_value
from .numerals_zh import CHINESE, DIGIT, MEASURE, MINUS, NUMERAL_CHARACTERS, chinese_value


@dataclass(frozen=True)
class Number:
    """A number or a sum of money at text[start:end]."""

    start: int
    end: int
    value: Decimal


def find_numbers(text: str) -> list[Number]:
    """Every numeral in the text, without its measure word. A list's numbering and the pieces of a compound are none."""
    plain, compounds = list(scan(text, _ZH, _EN)), find_compounds(text)
    spans = [(compound.start, compound.end) for compound in compounds] + (find_numbering(text) if plain else [])
    taken = {at for span in spans for at in range(*span)}
    numbers = [Number(one.start, one.end, one.value) for one in plain if taken.isdisjoint(range(one.start, one.end))]
    numbers += [Number(start, end, value) for start, end, value in compounds if value is not None]
    return sorted(numbers, key=lambda number: number.start)


def signed(match: Match, value: Decimal) -> Decimal:
    """The value, negated if the match has a `minus` group."""
    return value.copy_negate() if match["minus"] else value


_ZH = Grammar[Decimal](cue=rf"[\d半{NUMERAL_CHARACTERS}]")
_EN = Grammar[Decimal](cue=rf"\dk|{ENGLISH_CUE}")

_ZH.ignore(
    # Words that start with a numeral, where the characters around it would make it count.
    "一(?:[下共般起直些样定切致律旦向再边会]|块儿|次性|点(?![零一二三四五六七八九])一?点?)",
    "十分(?![钟钱之])|十足|零[食售钱件散头]|[二三四]手|三[明文][治鱼]|五[香花金谷]|八[宝角]",
    "十三香|二维码|四季|一模一样|三三两两|[乱杂]七[八杂][八糟]|七七八八|五一(?=[节假期活促])",
    # Words that end with one.
    "[统唯万专单逐]一(?![十百千万])|(?<!分)之一|同一|收拾|[大登内]陆|[队退]伍|放肆|双十[一二]|[千百]万一?",
    "(?:周|星期|礼拜)[一二三四五六](?![十百千万个箱瓶])",
    # A trailing half (两箱半) and the weight 两 (三两) belong to the quantity before them.
    rf"(?<=[\d{NUMERAL_CHARACTERS}]{HAN})半|(?<=[\d二三四五六七八九十])两(?!{MEASURE})",
)
_ZH.ignore(rf"(?<=[\d{NUMERAL_CHARACTERS}]{HAN})零(?=\d)")  # the "and" of 两箱零5瓶
_ZH.ignore("[这那哪][俩仨]")  # "these two"
_ZH.ignore(r"\b(?=[a-f\d]{6})(?:\d++[a-f]++){2,}+\d*+\b")  # a hexadecimal id

_COUNTS_BEFORE = compiled(f"(?!{HAN})|{MEASURE}|{DIGIT}(?:{MEASURE}|十)|两|[的了吧呢啊呀吗嘛哦啦就和或到至多来]")
_COUNTS_AFTER = compiled("(?<=[第到至成为剩])|(?<=[前后])(?<![目之以然][前后])|(?<=倒数|分之)")


@_ZH.rule(f"(?P<minus>{MINUS})?(?P<numeral>{CHINESE})")
def _digits_or_chinese(match: Match) -> Decimal | None:
    numeral, text = match["numeral"], match.string
    is_lone = len(match[0]) == 1 and numeral not in "0123456789俩仨廿卅"
    if is_lone and not (_COUNTS_BEFORE.match(text, match.end()) or _COUNTS_AFTER.match(text, match.start())):
        return None
    return signed(match, chinese_value(numeral))


@_ZH.rule(f"一半|(?<![上下])半(?={MEASURE})")
def _half(_: Match) -> Decimal:
    return HALF


_CONTEXT = 40  # characters before "one" that can make it a pronoun
_POINTS_AT_ONE = compiled(
    r"\b(?:this|that|which|the|each|every|any|no|another|other|either|same|wrong"
    r"|first|second|third|fourth|fifth|last|next|previous|\d+(?:st|nd|rd|th)) $"
)
_DESCRIBES_ONE = compiled(r"\b(?:the|that|this|an?) (?:(?!(?:to|by|is|of|for|at) )[\w.-]+ ){1,3}$")
_ENDS_PHRASE = compiled(r" ?(?:$|[^\w ])| (?:please|thanks|is|was|then|instead|and|or|not|too)\b")


@_EN.rule(rf"(?P<minus>\b(?:minus|negative) |{MINUS}(?=\d))?(?P<numeral>{ENGLISH})")
def _english(match: Match) -> Decimal | None:
    if match[0] == "one" and _is_pronoun(match):
        return None
    return signed(match, english_value(match["numeral"]))


def _is_pronoun(one: Match) -> bool:
    """Whether this is the "one" of "which one" or "the big one"."""
    before = one.string[max(0, one.start() - _CONTEXT) : one.start()]
    if _POINTS_AT_ONE.search(before):
        return True
    return bool(_DESCRIBES_ONE.search(before) and _ENDS_PHRASE.match(one.string, one.end()))
