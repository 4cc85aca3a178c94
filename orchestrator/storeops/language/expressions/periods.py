"""Finds periods: reads calendar terms, joins neighbours into dates and ranges, resolves them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial

from . import terms
from .grammar import Found, compiled, scan
from .periods_before import BEFORE
from .periods_digits import NUMERIC
from .periods_en import NAMED_DAYS, NAMED_MONTHS, UNITS
from .periods_zh import ZH
from .ranges import between
from .terms import Span, Term, Unit


@dataclass(frozen=True)
class Dates:
    """A period at text[start:end], as inclusive ranges.

    `past` is its reading in a question about what happened and `future` its reading as a deadline.
    Both are None for an impossible date or a reversed range. `days` is set for a duration.
    `before` marks one that hangs on the period last talked of, and `same` the like days of another: 去年同期.
    """

    start: int
    end: int
    past: Span | None
    future: Span | None
    days: int | None = None
    before: bool = False
    same: bool = False
    weekly: bool = False


def find_periods(text: str, today: date, *, as_one: bool = False) -> list[Dates]:
    """Every period in the text. `as_one` also joins "yesterday and today", which may otherwise be compared."""
    found: Iterable[Found[Term]] = scan(text, BEFORE, ZH, NUMERIC, NAMED_MONTHS, NAMED_DAYS, UNITS)
    found = _joined(text, found, _nest, most=4)  # as in "Friday the 20th of March 2026"
    found = _joined(text, found, _range, most=1)
    found = _joined(text, found, partial(_next_to, today, as_one), most=6)
    found = _joined(text, found, partial(_lasting, today), most=1)
    dated = (_week_of(text, one) for one in found if not one.value.needs_company)
    return [_resolve(text, _since(text, one), today) for one in dated]


_Join = Callable[[str, Found[Term], Found[Term]], Found[Term] | None]

_CONTEXT = 40  # characters before a term that can change its meaning

_NESTS = compiled(r" ?[的(,]? ?|,? (?:of |on )")
_RUNS_TO = compiled(
    r" ?(?:起|开始)?,?(?:[-~\u2013—]{1,2}|一?直?到|至|截[止至]到?) ?"
    r"| (?:to|until|till?|through|thru|up (?:to|until)) "
)
_AND = compiled(" and |[和与]")
_LISTS = compiled(" ?(?:[、,&+/和与跟或]|and|or)? ?")
_THEN_LASTS = compiled("(?:起|开始),?(?:连续|持续|为期|的)?|(?: onwards?)?,? for ")
_THEN_STARTS = compiled(",? (?:starting|beginning|from)(?: on| from)? ")
_OPENS_RANGE = compiled(r"(?:\b(?:from|since|(?P<between>between)) |自?从 ?|自)$")
_CLOSES_RANGE = compiled("之间|(?=期?间)")
_COMPARES = compiled(r"\bcompar")
_WEEK_OF = compiled(r"\b(?:(?:the )?week (?:of|starting|beginning|commencing)|w/c) $")
_SINCE_BEFORE = compiled(r"\bsince $")
_SINCE_AFTER = compiled(" ?(?:以来|迄今)")
_ONWARDS = compiled("起(?![来码])|开始| onwards?")


def _joined(text: str, found: Iterable[Found[Term]], join: _Join, most: int) -> list[Found[Term]]:
    results: list[Found[Term]] = []
    joins = 0
    for one in found:
        if results and joins < most and (both := join(text, results[-1], one)):
            results[-1] = both
            joins += 1
        else:
            results.append(one)
            joins = 0
    return results


def _nest(text: str, left: Found[Term], right: Found[Term]) -> Found[Term] | None:
    """Join a whole and its part, in either order: 去年3月, "the 20th of next month"."""
    if not _NESTS.fullmatch(text, left.end, right.start):
        return None
    for outer, inner in ((left.value, right.value), (right.value, left.value)):
        if outer.holds(inner):
            return Found(left.start, right.end, outer.narrowed(inner))
        # In "Friday 20 March" the weekday only repeats the date.
        if outer.unit is inner.unit is Unit.DAY and inner.cycle is Unit.WEEK is not outer.cycle:
            return None if outer.needs_company else Found(left.start, right.end, outer)
    return None


def _range(text: str, left: Found[Term], right: Found[Term]) -> Found[Term] | None:
    """Join the two ends of a range."""
    start, end = left.value, right.value
    if start.needs_company and end.needs_company:
        return None
    if any(term.days is not None or term.fits_any_unit for term in (start, end)):
        return None
    context = max(0, left.start - _CONTEXT), left.start
    opener = _OPENS_RANGE.search(text, *context)
    closer = _CLOSES_RANGE.match(text, right.end)
    if _AND.fullmatch(text, left.end, right.start):
        is_range = bool(closer or (opener and opener["between"]))
    else:
        is_range = bool(_RUNS_TO.fullmatch(text, left.end, right.start))
    # "Compare this week to last week" names two periods.
    if not is_range or (_COMPARES.search(text, *context) and _are_whole_units(start, end)):
        return None
    return Found(opener.start() if opener else left.start, closer.end() if closer else right.end, between(start, end))


def _next_to(today: date, as_one: bool, text: str, left: Found[Term], right: Found[Term]) -> Found[Term] | None:
    """Join days that follow one another: 明天后天."""
    gap, both = _LISTS.fullmatch(text, left.end, right.start), (left.value, right.value)
    if not gap or not (as_one or (gap[0] in ("", "、") and right.value.unit is Unit.DAY)):
        return None
    if any(term.days is not None or term.needs_company or term.before for term in both):
        return None
    for term in (between(*both), between(*reversed(both))):
        if _length(term, today) == sum(_length(one, today) for one in both) > 0:
            return Found(left.start, right.end, term)
    return None


def _lasting(today: date, text: str, left: Found[Term], right: Found[Term]) -> Found[Term] | None:
    """Join a first day and a duration: 明天起三天, "a week starting Monday". In 周末两天 the days only repeat."""
    start, length = (left.value, right.value) if left.value.days is None else (right.value, left.value)
    days = length.days
    if not days or start.days is not None or start.fits_any_unit:
        return None
    if text[left.end : right.start] in ("", "这") and start is left.value and _length(start, today) == days:
        return Found(left.start, right.end, start)
    if not (_THEN_LASTS if start is left.value else _THEN_STARTS).fullmatch(text, left.end, right.start):
        return None
    return Found(left.start, right.end, replace(start, lasts=days))


def _length(term: Term, today: date) -> int:
    try:
        first, last = term.nearest(today, 1)
    except (ValueError, OverflowError):
        return 0
    return (last - first).days + 1


def _are_whole_units(start: Term, end: Term) -> bool:
    return start.unit is not None and start.unit is end.unit


def _week_of(text: str, found: Found[Term]) -> Found[Term]:
    """Widen a day to its week after "the week of"."""
    before = _WEEK_OF.search(text, max(0, found.start - _CONTEXT), found.start)
    if not before or found.value.unit is not Unit.DAY:
        return found
    week = Term(lambda day: Unit.WEEK.around(day[0]), Unit.WEEK, stops_today=True)
    return Found(before.start(), found.end, found.value.narrowed(week))


def _since(text: str, found: Found[Term]) -> Found[Term]:
    """Run a term on to today where the words around it say so."""
    term = found.value
    before = _SINCE_BEFORE.search(text, max(0, found.start - _CONTEXT), found.start)
    behind = _SINCE_AFTER.match(text, found.end)
    if term.days is not None or not (before or behind):
        return found
    return Found(
        before.start() if before else found.start,
        behind.end() if behind else found.end,
        Term(lambda today: terms.ordered(term.nearest(today[0], -1)[0], today[0])),
    )


def _resolve(text: str, found: Found[Term], today: date) -> Dates:
    try:
        past, future = _readings(found.value, today)
    except (ValueError, OverflowError):
        return Dates(found.start, found.end, None, None)
    if _ONWARDS.match(text, found.end) and past[0] <= today:
        past = past[0], today
    return Dates(found.start, found.end, past, future, found.value.days, found.value.before, weekly=found.value.weekly)


def _readings(term: Term, today: date) -> tuple[Span, Span]:
    try:
        past = term.nearest(today, -1)
    except ValueError:  # The 25th to the 31st, where the month before has no 31st.
        return term.nearest(today.replace(day=1) - timedelta(days=31), -1), term.nearest(today, 1)
    if term.lasts:
        earlier, later = past[0], term.nearest(today, 1)[0]
        return (earlier, earlier + timedelta(term.lasts - 1)), (later, later + timedelta(term.lasts - 1))
    if term.days is not None:
        return past, (today, today + timedelta(term.days))
    if not past[0] <= today <= past[1]:
        return past, term.nearest(today, 1)
    return ((past[0], today), (today, past[1])) if term.stops_today else (past, past)
