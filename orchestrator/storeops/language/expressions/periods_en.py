"""English words for days, weeks, months, years and durations."""

from decimal import Decimal

from text_to_num import alpha2digit

from . import terms
from .grammar import Grammar, Match, after
from .numerals_en import ENGLISH, english_value
from .numerals_zh import DIGITS
from .periods_digits import ALONE, DAY, NO_UNIT
from .terms import Span, Term, Unit

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_OFFSETS = {"last": -1, "previous": -1, "prior": -1, "past": -1, "next": 1, "coming": 1, "upcoming": 1}

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?"
    r"|may(?! (?:i|we|be|have|not|need|want)\b)"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)(?![a-z])"
)
# "Sat" and "sun" are everyday words too, so they count only where a phrase ends.
WEEKDAY = (
    r"(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri"
    r"|(?:sat|sun)(?=$|[,.?!]|-(?:sun|mon)| (?:[-\d]|(?:to|and|vs|sales)\b)))\b"
)
_UNIT = "(?P<unit>week|month|quarter|year)"
_ORDINAL = "(?P<ordinal>first|second|third|fourth|[1-4](?:st|nd|rd|th))"
_TH = "(?:st|nd|rd|th)"
_NOT_A_RANK = f"(?!{after('top', 'bottom', 'best', 'worst')})"

# Three tables, so that a sentence pays only for the kinds of word it has.
NAMED_MONTHS = Grammar[Term](cue=rf"(?<![a-z]){_MONTH}|\d{_TH}|month")
NAMED_DAYS = Grammar[Term](cue=rf"day|night|tomo|tmrw?|now|date|this [mae]|\b{WEEKDAY}")
UNITS = Grammar[Term](
    cue=r"day|week|month|quarter|year|night|h(?:ou)?r|half|wk|td\b|eo[wmqy]|\dd\b|(?:end|start|ing) of"
)


def _unit(match: Match) -> Unit:
    """The unit by its initial, which "wk" and "mtd" share with "week" and "month"."""
    return next(unit for unit in Unit if unit.name[0] == match["unit"][0].upper())


def _month(match: Match) -> Term:
    return terms.month(_MONTHS.index(match["month"][:3]) + 1)


def weekday_of(match: Match) -> Term:
    return terms.weekday(_WEEKDAYS.index(match["weekday"][:3]))


def _number(word: str) -> int:
    """The value of 3, 3rd or third."""
    return int(alpha2digit(word, "en", threshold=0).rstrip("stndrh"))


# Days

_DAY_OFFSETS = {
    r"(?:the )?day before yesterday": -2,
    r"yesterday|yday|last night": -1,
    r"today|tonight|this (?:morning|afternoon|evening)": 0,
    r"tomorrow|tomoz|tmrw?": 1,
    r"(?:the )?day after (?:tomorrow|tmrw?)": 2,
}


@NAMED_DAYS.rule(r"\b(?:" + "|".join(f"({words})" for words in _DAY_OFFSETS) + r")(?=s?\b)")
def _relative_day(match: Match) -> Term:
    offsets = zip(match.groups(), _DAY_OFFSETS.values(), strict=True)
    return terms.relative(Unit.DAY, next(offset for words, offset in offsets if words))


@NAMED_DAYS.rule(r"\bnow\b|(?<=to )date\b")
def _now(_: Match) -> Term:
    return terms.NOW


@NAMED_DAYS.rule(rf"\b(?:(?P<which>this|last|previous|next) )?{WEEKDAY}")
def _day_of_week(match: Match) -> Term:
    return _in_week(match["which"], weekday_of(match))


@UNITS.rule(r"\b(?:(?P<which>this|last|previous|next) |the )?weekend\b")
def _weekend(match: Match) -> Term:
    return _in_week(match["which"], terms.WEEKEND)


def _in_week(which: str | None, part: Term) -> Term:
    return terms.relative(Unit.WEEK, _OFFSETS.get(which, 0)).narrowed(part) if which else part


# Months and their days

_SPELLED_NTH = (
    "(?:twenty[ -]|thirty[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)"
    "|(?:ten|eleven|twelf|(?:thir|four|fif|six|seven|eigh|nine)teen|twentie|thirtie)th"
)
_NTH = rf"(?P<day>\d\d?{_TH}?|{_SPELLED_NTH})"
_DAYS = (
    rf"(?P<first>{DAY}){_TH}?"
    r"(?(between) and |(?: ?[-~\u2013] ?| (?:to|through|thru) |(?(from) (?:until|till) |(?!))))"
    rf"(?:the )?(?P<last>\d\d?){_TH}?"
)
_OPENER = r"\b(?:(?P<between>between )|(?P<from>from ))?(?:the )?"


@NAMED_MONTHS.rule(rf"\b{_MONTH}(?:\.? (?:the )?|[-./])?{_NTH}{NO_UNIT}")
@NAMED_MONTHS.rule(rf"\b(?:the )?{ALONE}{_NOT_A_RANK}{_NTH}(?: of |[ -])?{_MONTH}(?! {DAY}{_TH}?\b)")
def _month_and_day(match: Match) -> Term:
    return _month(match).narrowed(terms.day_of_month(_number(match["day"])))


@NAMED_MONTHS.rule(rf"{_OPENER}{_MONTH}\.? {_DAYS}{NO_UNIT}(?! (?:of )?(?:{'|'.join(_MONTHS)})\b)")
@NAMED_MONTHS.rule(rf"{_OPENER}{ALONE}{_DAYS}(?: of)? {_MONTH}")
def _month_and_days(match: Match) -> Term:
    return _month(match).narrowed(terms.days_of_month(int(match["first"]), int(match["last"])))


@NAMED_MONTHS.rule(rf"{_OPENER}{ALONE}{_DAYS}(?=(?: of)? (?:this|last|next) month)")
def _days_of_month(match: Match) -> Term:
    return terms.days_of_month(int(match["first"]), int(match["last"]))


# An ordinal before a noun ranks it: "the 2nd one", "3rd best".
@NAMED_MONTHS.rule(
    rf"\b(?:the )?(?P<day>{DAY}{_TH}|first(?= of (?:the|this|last|next) month))\b(?: of the month)?"
    r"(?! (?:one|option|choice|item|product|line|order|store|shelf|floor|aisle|time|place"
    r"|best|worst|most|highest|lowest|party|anniversary)\b)"
)
def _day_of_month(match: Match) -> Term:
    return terms.day_of_month(_number(match["day"]))


@NAMED_MONTHS.rule(rf"\b(early|mid|late)[ -](?={_MONTH}|(?:this|last|next) month)")
def _third_of_month(match: Match) -> Term:
    return terms.third_of_month(("early", "mid", "late").index(match[1]))


_MAY_IN_CONTEXT = (
    after("in", "for", "of", "since", "from", "to", "until", "till", "by", "during", "and", "vs", "about")
    + r"|may(?:$|[?,.]|'s|-| (?:\d{4}|to|and|vs|sales|revenue|numbers|figures|takings|totals?|(?:last|this) year)\b)"
)


@NAMED_MONTHS.rule(rf"\b(?=(?!may)|{_MAY_IN_CONTEXT}){_MONTH}\b")
def _bare_month(match: Match) -> Term:
    return _month(match)


@NAMED_MONTHS.rule(rf"\b(?P<which>last|next|this(?! may \w)) {_MONTH}\b(?! {DAY}{_TH}?\b)")
def _last_or_next_month(match: Match) -> Term:
    month, direction = _month(match), _OFFSETS.get(match["which"])
    if direction is None:
        return terms.relative(Unit.YEAR, 0).narrowed(month)

    def locate(today: Span) -> Span:
        return month.nearest(Unit.MONTH.shift(today[0], direction), direction)

    return Term(locate, Unit.MONTH)


# Weeks, quarters and years


@UNITS.rule(rf"\b(?:the )?(?P<which>this|current|last|previous|prior|next|(?:up)?coming) {_UNIT}(?=s?\b)")
@UNITS.rule(rf"\b(?P<which>the) {_UNIT}\b(?! (?:of|before|prior|to date|starting|beginning|commencing))")
def _relative_unit(match: Match) -> Term:
    is_rolling = match[0].startswith("the last")  # "in the last month" is not the calendar's
    if is_rolling:
        return terms.duration(_unit(match), Decimal(1))
    return terms.relative(_unit(match), _OFFSETS.get(match["which"], 0))


@UNITS.rule(rf"\b(?:the )?{_UNIT} (?:(?P<back>before last)|after next)\b")
def _two_units_away(match: Match) -> Term:
    return terms.relative(_unit(match), -2 if match["back"] else 2)


@UNITS.rule(rf"\b{_UNIT}[ -]to[ -]date\b")
@UNITS.rule(r"\b(?P<unit>[wmqy])td\b")
def _unit_to_date(match: Match) -> Term:
    return terms.to_date(_unit(match))


@UNITS.rule(rf"(?<!last )(?<!this )(?<!next )(?<!a )\b(?:week|wk) ?([1-4]?\d|5[0-2])\b{NO_UNIT}(?! of)")
def _week_of_year(match: Match) -> Term:
    return terms.week_of_year(int(match[1]))


@UNITS.rule(rf"\b(?:the )?{_ORDINAL} quarter\b")
def _quarter(match: Match) -> Term:
    return terms.quarter(_number(match["ordinal"]))


@UNITS.rule(r"\b(?:the )?(first|second|1st|2nd) half(?: of the year|(?= of (?:\w+ year|\d{4})))")
def _half_year(match: Match) -> Term:
    return terms.half_year(_number(match[1]))


@UNITS.rule(rf"\b(?:the )?(?:{_ORDINAL}|last) week(?= of (?:{_MONTH}|\w+ month))")
def _week_of_month(match: Match) -> Term:
    return terms.week_of_month(_number(match["ordinal"]) if match["ordinal"] else None)


@UNITS.rule(rf"\b(?:the )?(?:(?P<end>end)|start|beginning)(?: of (?:the )?{_UNIT}\b|(?= of ))")
@UNITS.rule(rf"\b{_UNIT}[ -](?P<end>end)\b")
@UNITS.rule(r"\b(?P<end>eo)(?P<unit>[wmqy])\b")
def _edge(match: Match) -> Term:
    return terms.edge(last=bool(match["end"]), cycle=_unit(match) if match["unit"] else None)


# Durations

_SPAN_UNIT = r"(?P<unit>day|week|wk|fortnight|month|quarter|year|hour|hr|(?<=\d)d)s?\b"
LENGTH = rf"{_NOT_A_RANK}(?P<count>{ENGLISH}|{DIGITS}|\ban?(?= ))(?: an?)?[ -]?{_SPAN_UNIT}"
_LEAD = r"\b(?:within )?(?:the )?(?:last|past|previous|next|coming) "


def length_of(match: Match) -> tuple[Unit, Decimal]:
    words = match.groupdict().get("count") or "a"
    count = Decimal(1) if words in ("a", "an") else english_value(words)
    if match["unit"] == "fortnight":
        return Unit.WEEK, count * 2
    if match["unit"] in ("hour", "hr"):
        return Unit.DAY, count / 24
    return _unit(match), count


_PER_UNIT = "an? (?:hour|day|week|month|quarter|year)"  # "ten a day" is a rate
_FOR_A_WHILE = after("for", "in", "over")


@UNITS.rule(rf"(?:{_LEAD}|\bwithin |(?!{_PER_UNIT})|{_FOR_A_WHILE}){LENGTH}")
@UNITS.rule(rf"\b(?:(?:the )?past|within the|(?:the )?(?:last|next)(?= fortnight)) {_SPAN_UNIT}")
def _duration(match: Match) -> Term:
    return terms.duration(*length_of(match))


@UNITS.rule(rf"{LENGTH} (?:(?P<back>ago|back)|later|from (?:now|today))\b")
def _ago_or_later(match: Match) -> Term:
    unit, count = length_of(match)
    return terms.away(unit, -count if match["back"] else count)
