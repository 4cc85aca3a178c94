"""Ranges between two calendar terms, where one end may leave out its month or year."""

from datetime import date

from .terms import Span, Term, Unit, ordered

_LONGEST_WRAP = 0.55  # of a cycle: a range that wraps further was probably typed backwards


def between(start: Term, end: Term) -> Term:
    """From one term to another. The vaguer one takes its month or year from the other."""

    def locate(frame: Span) -> Span:
        if start.cycle is None and end.cycle is None:
            return ordered(start.locate(frame)[0], end.locate(frame)[1])
        if _vagueness(start) <= _vagueness(end):
            first = start.locate(frame)[0]
            return first, _beside(end, first, 1, frame)[1]
        last = end.locate(frame)[1]
        return _beside(start, last, -1, frame)[0], last

    cycle = min(start, end, key=_vagueness).cycle
    return Term(locate, cycle=cycle, stops_today=end.stops_today and end.unit is not Unit.DAY)


def _vagueness(term: Term) -> int:
    return (None, Unit.YEAR, Unit.QUARTER, Unit.MONTH, Unit.WEEK).index(term.cycle)


def _beside(term: Term, day: date, direction: int, frame: Span) -> Span:
    """One end of a range, found from the other end in the same cycle or just over its edge."""
    assert term.cycle is not None
    same_cycle = term.locate(term.cycle.around(day))
    found = term.nearest(day, direction)
    gap = max(found[0] - day, day - found[1]).days
    # 25 December to 5 January runs into the new year, but 15 March to 1 March is a slip.
    # A week is too short for such slips, and so is a range that hangs on today.
    hangs_on_today = frame[0] == frame[1] and abs(day - frame[0]).days <= 1
    if found == same_cycle or term.cycle is Unit.WEEK or hangs_on_today or gap <= term.cycle.value * _LONGEST_WRAP:
        return found
    raise ValueError("the range is reversed")
