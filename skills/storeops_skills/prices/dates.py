"""The days that a price is for."""

from datetime import date, timedelta
from typing import Any

from storeops import Question, Reader
from storeops.slots import Dates, Mention, Period


class Term(Period):
    days: int | None = None
    """Where only a length was given: "for three days" counts from the price's first day."""


class Ending(Dates):
    def __init__(self, description: str, *, instead_of: str = "") -> None:
        super().__init__(description, future=True, instead_of=instead_of)

    def value(self, held: list[Mention]) -> Any:
        return super().value(held) | {"days": held[0].value.get("days")}


def days_meant(
    reader: Reader, starts: Period | None, until: Term | None, during: Term | None
) -> tuple[date | None, date | None] | Question:
    """The first day, or None for at once, and the last, or None for good."""
    today, term, asked = reader.today, until or during, "until" if until else "during"
    first = starts.start if starts else during.start if during else today
    if starts and starts.end < today:
        return Question("start_is_past", "starts", day=starts.end)
    first, last = max(first, today), term.end if term else None
    if term and term.days:
        last = first + timedelta(days=min(term.days, reader.settings.price_days_ahead + 2) - 1)
    if last and last < first:
        return Question("until_is_past" if last < today else "ends_before_start", asked, starts=first, until=last)
    if ((last or first) - today).days > reader.settings.price_days_ahead:
        return Question("too_far_ahead", asked if last else "starts", days=reader.settings.price_days_ahead)
    return first if first > today else None, last
