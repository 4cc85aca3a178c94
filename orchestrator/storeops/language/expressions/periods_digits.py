"""Dates written in digits, which read the same in both languages."""

from dataclasses import replace

from . import terms
from .grammar import Grammar, Match, after, compiled
from .numerals_zh import MEASURE
from .ranges import between
from .terms import Term

NUMERIC = Grammar[Term](cue=r"\d[-/.]\d|\d{4}|[qh]\d")

# What follows a quantity or a price, and so never a date.
NO_UNIT = (
    rf"(?!\w|[.:/,]\d{{1,3}}\b(?!/)| ?(?:%|(?!号|日|周|星期|单)(?:{MEASURE})|(?:ml|l|kg|g|lbs?|oz|pcs|x"
    r"|(?:unit|item|bottle|can|case|pack|bag|carton|crate|piece|dollar|cent|day|week)s?"
    r"|box(?:es)?|dozen|percent|yuan|rmb|price|off)\b))"
)
# Not the tail of a code, a decimal or a price.
ALONE = r"(?<![\w¥$£€#/])(?<!\d[.:])"

_MONTH = "(0?[1-9]|1[0-2])"
DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_YEAR = r"((?:19|20)\d\d)"
_NOT_IN_CODE = rf"(?=\d){ALONE}(?<![a-z]-)"
_PRICE_TALK = compiled("价|price|cost")


@NUMERIC.rule(rf"{_NOT_IN_CODE}{_YEAR}([-/.])(\d\d?)\2(\d\d?)(?!\d)[号日]?")
def _year_month_day(match: Match) -> Term:
    return terms.calendar_day(int(match[3]), int(match[4]), int(match[1]))


@NUMERIC.rule(rf"{_NOT_IN_CODE}{_YEAR}[-/.]{_MONTH}{NO_UNIT}")
def _year_month(match: Match) -> Term:
    return terms.year(int(match[1])).narrowed(terms.month(int(match[2])))


@NUMERIC.rule(rf"{_NOT_IN_CODE}{_MONTH}/{_YEAR}{NO_UNIT}")
def _month_year(match: Match) -> Term:
    return terms.year(int(match[2])).narrowed(terms.month(int(match[1])))


@NUMERIC.rule(rf"{_NOT_IN_CODE}({DAY})[-.]({DAY})[-.]{_YEAR}(?!\d)")
@NUMERIC.rule(rf"{_NOT_IN_CODE}(?!24/7\b)({DAY})/({DAY})(?:/(\d{{4}}|\d\d))?{NO_UNIT}[号日]?")
def _month_first_if_possible(match: Match) -> Term | None:
    month, day = int(match[1]), int(match[2])
    if month > 12:
        month, day = day, month
    if month > 12 and not match[3]:
        return None
    return terms.calendar_day(month, day, int(match[3]) if match[3] else None)


# A lone 3.5 is a number, so a dotted date needs 号 or another date after it.
@NUMERIC.rule(rf"{_NOT_IN_CODE}{_MONTH}\.({DAY})(?:[号日]|(?=至今|以来|到现在|到今天))")
def _dotted_day(match: Match) -> Term:
    return terms.calendar_day(int(match[1]), int(match[2]))


@NUMERIC.rule(rf"从?{ALONE}{_MONTH}\.({DAY}) ?[-~\u2013—到至] ?{_MONTH}\.({DAY}){NO_UNIT}[号日]?")
def _dotted_range(match: Match) -> Term | None:
    if _PRICE_TALK.search(match.string, max(0, match.start() - 8), match.start()):
        return None
    first_month, first_day, last_month, last_day = map(int, match.groups())
    return between(terms.calendar_day(first_month, first_day), terms.calendar_day(last_month, last_day))


@NUMERIC.rule(rf"(?=20){after('in', 'for', 'during', 'since')}(20[1-3]\d){NO_UNIT}")
def _introduced_year(match: Match) -> Term:
    return terms.year(int(match[1]))


@NUMERIC.rule(rf"{_NOT_IN_CODE}{_YEAR}(?:(?=[qh]\d)|{NO_UNIT})")
def _bare_year(match: Match) -> Term:
    return replace(terms.year(int(match[1])), needs_company=True)


@NUMERIC.rule(r"(?<![a-z])(?:q([1-4])|h([12]))(?!\w|-\d)")
def _quarter_or_half(match: Match) -> Term:
    return terms.quarter(int(match[1])) if match[1] else terms.half_year(int(match[2]))
