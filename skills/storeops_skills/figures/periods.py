"""The days that a figure covers, and those that it is set against."""

from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from storeops.slots import Period

_DAY = timedelta(days=1)
_STEPS = {
    "month": relativedelta(months=1),
    "week": relativedelta(weeks=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}


class Asked(Period):
    """A period with what its wording adds to its dates."""

    runs_to: date | None = None
    """Where "this month" will end."""
    is_length: bool = False
    """As "the last 3 days" is, which on a Wednesday has the dates of "this week"."""
    is_same: bool = False
    """As in "the same period last year"."""
    is_previous: bool = False
    """As in "the week before"."""


class Earlier(NamedTuple):
    period: Period
    is_cut: bool = False
    """Whether it covers just the days that a running period has had."""


def days_of(period: Period, weekdays: tuple[int, ...] = ()) -> list[date]:
    days = (period.start + _DAY * n for n in range(length(period)))
    return [day for day in days if not weekdays or day.weekday() in weekdays]


def length(period: Period) -> int:
    return (period.end - period.start).days + 1


def last_days(count: int, today: date) -> Asked:
    return Asked(start=today - _DAY * (count - 1), end=today, is_length=True)


def start_of(unit: str, day: date) -> date:
    if unit in ("day", "week"):
        return day - _DAY * day.weekday() if unit == "week" else day
    months = {"month": 1, "quarter": 3, "year": 12}[unit]
    return date(day.year, day.month - (day.month - 1) % months, 1)


def so_far(period: Period, today: date) -> Period:
    """Without the days still to come, unless it has no others."""
    return Period(start=period.start, end=today if period.start <= today < period.end else period.end)


def current_of(baseline: Period, today: date) -> Asked:
    """What a baseline named alone is set against: this week for last week."""
    if unit := _whole_unit(baseline):
        start = start_of(unit, today)
        return Asked(start=start, end=today, runs_to=start + _STEPS[unit] - _DAY)
    return last_days(length(baseline), today)


def year_before(asked: Asked, today: date) -> Earlier:
    is_running = _running_unit(asked, today) is not None
    return Earlier(_shifted(so_far(asked, today), _STEPS["year"], is_running), is_running)


def period_before(asked: Asked, today: date) -> Earlier:
    """The same days of the week or month before a running one, the months before months, or as many days."""
    period = so_far(asked, today)
    if unit := _running_unit(asked, today):
        return Earlier(_shifted(period, _STEPS[unit], True), True)
    after = period.end + _DAY
    step = relativedelta(after, period.start) if period.start.day == after.day == 1 else None
    return Earlier(_shifted(period, step or relativedelta(days=length(period))))


def against(asked: Asked, baseline: Asked, today: date) -> Earlier:
    period, running = so_far(asked, today), _running_unit(asked, today)
    if baseline.is_previous and baseline.end >= period.start:
        return period_before(asked, today)
    if unit := _whole_unit(baseline):
        # "March against last year" means last March, and "yesterday against last week" that day of it.
        is_part = unit in ("year", running) or baseline.is_same or (unit == "week" and length(period) == 1)
        if is_part and (part := same_part(period, baseline, running is not None)):
            return Earlier(part, running is not None)
    elif running and length(baseline) > length(period):
        return Earlier(Period(start=baseline.start, end=baseline.start + (period.end - period.start)), True)
    return Earlier(so_far(baseline, today))


def same_part(period: Period, whole: Period, is_running: bool = False) -> Period | None:
    """The days of another week, month, quarter or year that `period` covers of its own."""
    unit = _whole_unit(whole)
    if unit is None or (own := start_of(unit, period.start)) != start_of(unit, period.end) or own == whole.start:
        return None
    step = relativedelta(days=(own - whole.start).days) if unit == "week" else relativedelta(own, whole.start)
    return _shifted(period, step, is_running)


def _shifted(period: Period, back: relativedelta, is_running: bool = False) -> Period:
    """Whole months stay whole, so February has its leap day."""
    after = period.end + _DAY
    is_months = period.start.day == after.day == 1 and not is_running
    return Period(start=period.start - back, end=after - back - _DAY if is_months else period.end - back)


def _whole_unit(period: Period) -> str | None:
    fits = (unit for unit, step in _STEPS.items() if period.start + step == period.end + _DAY)
    return next((unit for unit in fits if start_of(unit, period.start) == period.start), None)


def _running_unit(asked: Asked, today: date) -> str | None:
    if asked.is_length or not asked.start <= today <= asked.end:
        return None
    if unit := _whole_unit(Period(start=asked.start, end=max(asked.end, asked.runs_to or today))):
        return unit
    return next((unit for unit in _STEPS if start_of(unit, today) == asked.start < today), None)
