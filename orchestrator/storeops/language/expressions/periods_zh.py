"""Chinese words for days, weeks, months, years and durations."""

from decimal import Decimal

from . import terms
from .grammar import HAN, Grammar, Match
from .numerals_en import HALF
from .numerals_zh import CHINESE, NUMERAL_CHARACTERS, chinese_value
from .ranges import between
from .terms import Term, Unit

ZH = Grammar[Term](cue="[天日号周週月年季旬今昨明]|星期|礼拜|前儿|后儿|现在|目前|小时|双休")

UNIT_NAMES = {
    **dict.fromkeys(("天", "日"), Unit.DAY),
    **dict.fromkeys(("周", "週", "星期", "礼拜"), Unit.WEEK),
    **dict.fromkeys(("季度", "季"), Unit.QUARTER),
    "月": Unit.MONTH,
    "年": Unit.YEAR,
}
_OFFSETS = {"大前": -3, "前": -2, "昨": -1, "去": -1, "今": 0, "本": 0, "明": 1, "后": 2, "大后": 3}

_FIGURE = "[一二三四五六七八九]"
_N = rf"((?<![a-z\d.])\d\d?(?!\d)|[二三]?十{_FIGURE}?|廿{_FIGURE}?|{_FIGURE})"
WEEK = "(?:周|週|星期|礼拜)"
_DAY_MARK = "(?:号|日(?![用化均]))"
_TO = " ?[-~\u2013—到至] ?"
# A day may go without 号 where nothing could take it for a quantity or a name.
_NO_MARK = rf"(?![\w.%]|(?![到至的为止前起以之卖销]){HAN})"
_NOT_A_PRICE = "(?<![到至成为块价改卖])"  # 改成5到20号 is a price of 5 until the 20th


def _whole(numeral: str) -> int:
    return int(chinese_value(numeral))


def _offset(word: str) -> int:
    """Each 上 is a step back and each 下 a step on."""
    return word.count("下") - word.count("上")


# Days


@ZH.rule(
    "(?:(?<![目以之提然最])(大?[前后])(?:天|儿个?)|([昨今明])(?:天|日|儿个?|晚|早)|(?<![成日])本日)(?:一整?天|全天)?"
)
def _relative_day(match: Match) -> Term:
    return terms.relative(Unit.DAY, _OFFSETS[match[1] or match[2] or "本"])


@ZH.rule("(昨今|今明|明后)两?[天日]")
def _two_days(match: Match) -> Term:
    return between(*(terms.relative(Unit.DAY, _OFFSETS[day]) for day in match[1]))


@ZH.rule("现在|目前|(?<=[至到])今")
def _now(_: Match) -> Term:
    return terms.NOW


@ZH.rule(rf"{_N} ?月份? ?{_N}(?: ?{_DAY_MARK}|{_NO_MARK})")
def _month_and_day(match: Match) -> Term:
    return terms.calendar_day(_whole(match[1]), _whole(match[2]))


@ZH.rule(rf"从?{_N} ?月 ?{_N}[号日]?{_TO}{_N}{_NO_MARK}(?! ?[月号日/])")
def _month_and_days(match: Match) -> Term:
    month, first, last = map(_whole, match.groups())
    return terms.month(month).narrowed(terms.days_of_month(first, last))


@ZH.rule(f"从?{_NOT_A_PRICE}{_N}{_TO}{_N} ?{_DAY_MARK}")
def _days_of_month(match: Match) -> Term:
    return between(*(terms.day_of_month(_whole(day)) for day in match.groups()))


# 号 also numbers things and sizes.
@ZH.rule(f"(?<!第){_N} ?{_DAY_MARK}(?!电池|[店仓库柜楼门线机码位桌]|货[架柜]|[冰冷][柜箱]|收银)")
def _day_of_month(match: Match) -> Term | None:
    day = _whole(match[1])
    return terms.day_of_month(day) if 1 <= day <= 31 else None


# Weeks

# The 下 of 查一下 and the 上 of 马上 belong to the word before.
_THIS_OR_OTHER = (
    "((?<![马晚早线网])上{1,3}|(?<![一线])(?!(?<=[查看])下(?:下|周[一二三四五六日末]))下{1,3}"
    "|这|(?<![成日])本|当)一?[个個]?"
)
_WEEKDAY = f"([一二三四五六](?![十百千万])|日(?![用化均])|天(?!气)|[1-7](?={_NO_MARK}))"
# After 上周 the figure may start the next phrase: 上周一共, 上周三个店.
_STARTS_PHRASE = "一(?:[共般整周]|直(?!到))|.(?:[个家款种名天箱瓶]|只(?![卖有剩进]))"


def named_weekday(name: str) -> Term:
    return terms.weekday(6 if name in "日天" else _whole(name) - 1)


@ZH.rule(f"{WEEK}{_WEEKDAY}")
def _weekday(match: Match) -> Term:
    return named_weekday(match[1])


@ZH.rule(f"{_THIS_OR_OTHER}{WEEK}(?!{_STARTS_PHRASE}){_WEEKDAY}")
def _weekday_of_week(match: Match) -> Term:
    return terms.relative(Unit.WEEK, _offset(match[1])).narrowed(named_weekday(match[2]))


@ZH.rule(f"(?:{_THIS_OR_OTHER})?(?:[周週]末|{WEEK}六[日天]|双休日)")
def _weekend(match: Match) -> Term:
    if match[1] is None:
        return terms.WEEKEND
    return terms.relative(Unit.WEEK, _offset(match[1])).narrowed(terms.WEEKEND)


@ZH.rule(r"第([6-9]|[1-4]\d|5[0-2])周")
def _week_of_year(match: Match) -> Term:
    return terms.week_of_year(int(match[1]))


@ZH.rule("第([一二三四1-4])周|最后一周")
def _week_of_month(match: Match) -> Term:
    return terms.week_of_month(_whole(match[1]) if match[1] else None)


# Months, quarters and years


@ZH.rule(f"{_THIS_OR_OTHER}({WEEK}|月(?!饼(?!干))|季度|季(?!节))份?")
def _relative_unit(match: Match) -> Term:
    return terms.relative(UNIT_NAMES[match[2]], _offset(match[1]))


@ZH.rule("(?<![目以之提过成])(大?[前后]|[去今本明])年度?|上一?年度?(?!货)")
def _relative_year(match: Match) -> Term:
    return terms.relative(Unit.YEAR, _OFFSETS[match[1] or "去"])


@ZH.rule(
    rf"(?<![a-z\d.])((?:19|20)\d\d|[23]\d(?!年内)|\d\d(?=年{_N}月)|二[零〇][零〇一二三四五六七八九]{{2}})"
    " ?年度?(?:全年)?"
)
def _year(match: Match) -> Term:
    return terms.year(_whole(match[1]))


@ZH.rule(f"(?<!统){_N} ?月(?!饼(?!干))份?")
def _month(match: Match) -> Term:
    return terms.month(_whole(match[1]))


@ZH.rule(rf"从?{_NOT_A_PRICE}{_N}{_TO}{_N} ?月份?(?![\d底{NUMERAL_CHARACTERS}])")
def _months(match: Match) -> Term:
    return between(*(terms.month(_whole(month)) for month in match.groups()))


@ZH.rule(r"第([一二三四1-4])个?季度?|(?<![\d十])([一二三四1-4])季度")
def _quarter(match: Match) -> Term:
    return terms.quarter(_whole(match[1] or match[2]))


@ZH.rule("(?<!一)([上下])半年")
def _half_year(match: Match) -> Term:
    return terms.half_year(1 if match[1] == "上" else 2)


@ZH.rule("([上中下])旬")
def _third_of_month(match: Match) -> Term:
    return terms.third_of_month("上中下".index(match[1]))


@ZH.rule("(?<!一)([上下])半个?月")
def _half_month(match: Match) -> Term:
    return terms.half_month("上下".index(match[1]))


@ZH.rule("(月|年|季度?)?([初底末])(?![价料薪级步])")
def _edge(match: Match) -> Term:
    return terms.edge(last=match[2] != "初", cycle=UNIT_NAMES.get(match[1]))


# Durations

_COUNT = f"(?P<count>{CHINESE}|半) ?个?(?P<and_half>半)?"
_LENGTH = f"{_COUNT}(?P<unit>天|{WEEK}(?![年岁末])|(?<=[个半])(?:月|季度)|年(?!级))"
_LOOSE_LENGTH = f"{_COUNT}(?P<unit>天|日(?![用化均])|{WEEK}|月|季度|年)"
_WITHIN = "[之以]?内"


def _count(match: Match) -> Decimal:
    count = HALF if match["count"] == "半" else chinese_value(match["count"])
    return count + HALF if match["and_half"] else count


@ZH.rule(f"(?:最?近|过去|未来|接下来|今后)的? ?{_LOOSE_LENGTH}(?:{_WITHIN})?")
@ZH.rule(f"(?:[前这]|(?<!最)后|(?<![第每后])){_LENGTH}(?:{_WITHIN})?")
@ZH.rule(f"{_COUNT}(?P<unit>日){_WITHIN}")
def _duration(match: Match) -> Term:
    return terms.duration(UNIT_NAMES[match["unit"]], _count(match))


@ZH.rule(rf"({CHINESE}) ?个?小时{_WITHIN}")
def _hours(match: Match) -> Term:
    return terms.duration(Unit.DAY, chinese_value(match[1]) / 24)


# 7天前三名 is the top three of seven days.
@ZH.rule(rf"{_LENGTH}[之以]?(?P<side>[前后])(?![\d{NUMERAL_CHARACTERS}])")
def _ago_or_later(match: Match) -> Term:
    count = _count(match)
    return terms.away(UNIT_NAMES[match["unit"]], -count if match["side"] == "前" else count)
