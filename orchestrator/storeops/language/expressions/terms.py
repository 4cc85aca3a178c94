"""The calendar terms that both languages name, and how they resolve to dates."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum
from math import ceil

from dateutil.relativedelta import relativedelta

Span = tuple[date, date]

_FURTHEST_CYCLE = 8  # 29 February can be eight years away


class Unit(Enum):
    """A calendar unit, valued at the days it counts for in a duration."""

    DAY = 1
    WEEK = 7
    MONTH = 30
    QUARTER = 90
    YEAR = 365

    def shift(self, day: date, count: int) -> date:
        """The day that lies a number of these units away."""
        if self in _MONTHS:
            return day + relativedelta(months=count * _MONTHS[self])
        return day + timedelta(count * self.value)

    def around(self, day: date, offset: int = 0) -> Span:
        """The whole unit that holds the day, or one a number of units away from it."""
        if self in _MONTHS:
            length = _MONTHS[self]
            first = ((day.year * 12 + day.month - 1) // length + offset) * length
            return _month_start(first), _month_start(first + length) - timedelta(1)
        if self is Unit.WEEK:
            day -= timedelta(day.weekday())
        return self.shift(day, offset), self.shift(day, offset + 1) - timedelta(1)


_MONTHS = {Unit.MONTH: 1, Unit.QUARTER: 3, Unit.YEAR: 12}


def _month_start(months_since_year_zero: int) -> date:
    years, months = divmod(months_since_year_zero, 12)
    return date(years, months + 1, 1)


@dataclass(frozen=True)
class Term:
    """A stretch of the calendar, such as "last week", "Friday" or "March".

    A term that recurs has a `cycle`, and `locate` finds it in one such unit: Friday in a week.
    Any other is located from (today, today). `locate` raises ValueError for an impossible date.
    """

    locate: Callable[[Span], Span]
    unit: Unit | None = None  # set if it is exactly one such unit
    cycle: Unit | None = None
    stops_today: bool = False  # while it runs, today ends its past and starts its future
    needs_company: bool = False  # means a date only beside another term: "now", "2025"
    fits_any_unit: bool = False  # "the end of"
    days: int | None = None  # set for a duration
    lasts: int | None = None  # so many days from its first: "a week starting Monday"
    before: bool = False  # hangs on the period last talked of
    weekly: bool = False  # and is found from it by going back whole weeks

    def holds(self, inner: "Term") -> bool:
        """Whether the other term names a part of this one."""
        if inner.fits_any_unit:
            return self.unit not in (None, Unit.DAY)
        return inner.cycle is not None and inner.cycle is self.unit

    def narrowed(self, inner: "Term") -> "Term":
        """The part of this term that the other names: last week's Friday."""
        return Term(lambda span: inner.locate(self.locate(span)), inner.unit, self.cycle, inner.stops_today)

    def nearest(self, day: date, direction: int) -> Span:
        """The latest occurrence to start by the day (-1), or the first to end on or after it (1)."""
        if self.cycle is None:
            return self.locate((day, day))
        # A range that wraps may reach the day from the cycle behind, so the search starts there.
        for distance in range(-1, _FURTHEST_CYCLE + 1):
            try:
                first, last = self.locate(self.cycle.around(day, direction * distance))
            except ValueError:
                if self.unit is Unit.DAY or distance < 0:  # the 31st skips the shorter months
                    continue
                raise
            if first <= day if direction < 0 else last >= day:
                return first, last
        raise ValueError("no such date")


def ordered(first: date, last: date) -> Span:
    """The span between the days, which must not be reversed."""
    if first > last:
        raise ValueError("the range is reversed")
    return first, last


def relative(unit: Unit, offset: int) -> Term:
    """This unit (0), the last (-1), the next (1) and so on."""
    return Term(lambda today: unit.around(today[0], offset), unit, stops_today=True)


def week_of_year(number: int) -> Term:
    """By ISO 8601, whose weeks also start on Monday."""

    def locate(year: Span) -> Span:
        return Unit.WEEK.around(date.fromisocalendar(year[0].year, number, 1))

    return Term(locate, Unit.WEEK, Unit.YEAR, stops_today=True)


def to_date(unit: Unit) -> Term:
    """This unit up to today."""
    return Term(lambda today: (unit.around(today[0])[0], today[0]))


def away(unit: Unit, count: Decimal) -> Term:
    """The one day that lies a number of units ahead, or back if negative."""

    def locate(today: Span) -> Span:
        if count == int(count):
            return Unit.DAY.around(unit.shift(today[0], int(count)))
        return Unit.DAY.around(today[0], int(count * unit.value))

    return Term(locate, Unit.DAY)


def duration(unit: Unit, count: Decimal) -> Term:
    """A number of units, located as the last so many days including today."""
    days = ceil(count * unit.value)
    return Term(lambda today: ordered(today[0] - timedelta(days - 1), today[0]), days=days)


def year(number: int) -> Term:
    """A named year, where 25 is 2025."""
    full = number + 2000 if number < 100 else number
    return Term(lambda _: (date(full, 1, 1), date(full, 12, 31)), Unit.YEAR, stops_today=True)


def months(first: int, last: int, unit: Unit | None = None) -> Term:
    """A run of months in a year."""

    def locate(whole: Span) -> Span:
        return ordered(whole[0].replace(month=first), Unit.MONTH.around(whole[0].replace(month=last))[1])

    return Term(locate, unit, Unit.YEAR, stops_today=True)


def month(number: int) -> Term:
    """A month of the year."""
    return months(number, number, Unit.MONTH)


def quarter(number: int) -> Term:
    """A quarter of the year."""
    return months(number * 3 - 2, number * 3, Unit.QUARTER)


def half_year(number: int) -> Term:
    """The first or second half of the year."""
    return months(number * 6 - 5, number * 6)


def days_of_month(first: int, last: int | None) -> Term:
    """A run of days in a month, to its end if there is no last."""

    def locate(whole: Span) -> Span:
        start, end = whole
        return ordered(start.replace(day=first), end if last is None else end.replace(day=last))

    return Term(locate, Unit.DAY if first == last else None, Unit.MONTH)


def day_of_month(number: int) -> Term:
    """A day of the month."""
    return days_of_month(number, number)


def third_of_month(index: int) -> Term:
    """The early (0), middle (1) or late (2) ten days of a month."""
    return replace(days_of_month(*((1, 10), (11, 20), (21, None))[index]), stops_today=True)


def half_month(index: int) -> Term:
    """The first (0) or second (1) half of a month."""
    return replace(days_of_month(*((1, 15), (16, None))[index]), stops_today=True)


def week_of_month(number: int | None) -> Term:
    """The first, second... seven days of a month that is named beside it, or the last seven."""
    if number is None:
        week = Term(lambda whole: (whole[1] - timedelta(6), whole[1]), cycle=Unit.MONTH)
    else:
        week = days_of_month(number * 7 - 6, number * 7)
    return replace(week, needs_company=True)


def calendar_day(month_number: int, day: int, year_number: int | None = None) -> Term:
    """A month and day, with or without a year."""
    yearly = month(month_number).narrowed(day_of_month(day))
    return yearly if year_number is None else year(year_number).narrowed(yearly)


def weekday(index: int) -> Term:
    """A day of the week, where Monday is 0."""
    return Term(lambda week: Unit.DAY.around(week[0], index), Unit.DAY, Unit.WEEK)


def edge(*, last: bool, cycle: Unit | None = None) -> Term:
    """The first or last day of each such unit, or else of the term beside it."""
    return Term(
        lambda whole: Unit.DAY.around(whole[last]),
        Unit.DAY,
        cycle,
        needs_company=cycle is None,
        fits_any_unit=cycle is None,
    )


WEEKEND = Term(lambda week: (week[1] - timedelta(1), week[1]), cycle=Unit.WEEK, stops_today=True)
NOW = replace(relative(Unit.DAY, 0), needs_company=True)
