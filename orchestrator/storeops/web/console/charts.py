"""Bar charts, as geometry for an SVG that is 100 units wide and high."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

_FILLED = 0.76
"""The share of a day's width that its bar covers."""


class Bar(NamedTuple):
    day: date
    series: str
    value: Decimal
    x: float
    y: float
    width: float
    height: float


class Chart(NamedTuple):
    first: date
    last: date
    peak: Decimal
    bars: list[Bar]


def by_day(days: Mapping[date, Mapping[str, Decimal]]) -> Chart:
    """Each day's series are stacked. A day left out is a gap, and a negative value hangs below zero."""
    first, last = min(days), max(days)
    totals = [sum(series.values(), Decimal(0)) for series in days.values()]
    top, bottom = max(0, float(max(totals))), min(0, float(min(totals)))
    scale, step = 100 / ((top - bottom) or 1), 100 / ((last - first) / timedelta(days=1) + 1)
    bars = []
    for day, series in days.items():
        x, level = ((day - first).days + (1 - _FILLED) / 2) * step, 0.0
        for name, value in series.items():
            low, high = sorted((level, level + float(value)))
            bars.append(Bar(day, name, value, x, (top - high) * scale, step * _FILLED, (high - low) * scale))
            level += float(value)
    return Chart(first, last, max(totals), bars)


class Length(NamedTuple):
    """A bar that lies on its side."""

    label: str
    text: str
    x: float
    width: float
    is_negative: bool


def lengths(labels: Sequence[str], values: Sequence[Decimal], texts: Sequence[str]) -> list[Length]:
    low, high = min(0, float(min(values))), max(0, float(max(values)))
    scale = 100 / ((high - low) or 1)
    return [
        Length(label, text, (min(0, float(value)) - low) * scale, abs(float(value)) * scale, value < 0)
        for label, value, text in zip(labels, values, texts, strict=True)
    ]
