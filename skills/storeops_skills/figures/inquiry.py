"""A question about one figure, as the query that a backend gets, and its result as the rows that are shown."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from storeops import Frozen, Step
from storeops.slots import Period
from storeops_skills.figures.periods import days_of, length, start_of
from storeops_skills.figures.tools import get_totals
from storeops_skills.queries import Figure, FigureQuery, FigureTable

BY_DATE = ("day", "week", "month")


class Row(Frozen):
    key: str
    value: Decimal | None
    """None where it cannot be told, as the margin on no sales cannot."""
    amount: Decimal
    units: Decimal
    gain: Decimal
    """What `value` is made from, before it is averaged or taken as a share."""


@dataclass(frozen=True)
class Inquiry:
    query: FigureQuery
    """The measure and its filters. The rest of it is filled in from what follows."""
    store_ids: list[str]
    split: str | None = None
    least_first: bool = False
    is_average: bool = False
    offset: int = 0
    limit: int = 0
    keys: tuple[str, ...] = ()

    @property
    def period(self) -> Period:
        return Period(start=self.query.start, end=self.query.end)

    @property
    def named_keys(self) -> list[str]:
        """The stores or products that were asked about by name, which get a row even with no lines."""
        if self.split == "store":
            return self.store_ids
        is_named = self.split == "product" and self.query.measure != "unsold"
        return self.query.products.skus if is_named else []

    @property
    def is_whole(self) -> bool:
        """Whether every row is fetched. Others are ordered and cut to a page by the backend."""
        return self.split in BY_DATE or bool(self.named_keys)

    def step(self) -> Step[FigureTable | None]:
        parts: dict[str, Any] = {"split": self.split, "least_first": self.least_first}
        if self.split in BY_DATE:
            parts = {"split": "day", "limit": length(self.period)}
        elif self.is_whole:
            parts["limit"] = len(self.named_keys)
        else:
            parts |= {"offset": self.offset, "limit": self.limit, "keys": self.keys}
        return get_totals(self.store_ids, self.query.model_copy(update=parts))

    def date_keys(self) -> Counter[str]:
        """Each day, week or month of the period, in order, with how many of its days count."""
        return Counter(map(self._key_of, days_of(self.period, self.query.weekdays)))

    def total(self, table: FigureTable) -> Row:
        return self._row(table.total, self.day_count, is_known=bool(table.count or not table.left_out))

    def rows(self, table: FigureTable) -> list[Row]:
        """Dates in their order, names that were given in theirs, and anything else as the backend ranked it."""
        if self.split in BY_DATE:
            days, groups = self.date_keys(), defaultdict(list)
            for row in table.rows:
                groups[self._key_of(date.fromisoformat(row.key))].append(row)
            return [self._row(_added(key, group), days[key]) for key, group in groups.items()]
        found, day_count = {row.key: row for row in table.rows}, self.day_count
        return [
            self._row(found.get(key) or Figure(key=key), day_count, is_known=key in found or not table.left_out)
            for key in self.named_keys or found
        ]

    def ranked(self, rows: list[Row]) -> list[Row]:
        sign = 1 if self.least_first else -1
        return sorted(rows, key=lambda row: (row.value is None, sign * (row.value or 0), row.key))

    @property
    def day_count(self) -> int:
        weekdays = self.query.weekdays
        return len(days_of(self.period, weekdays)) if weekdays else length(self.period)

    def _key_of(self, day: date) -> str:
        return f"{day:%Y-%m}" if self.split == "month" else start_of(self.split or "day", day).isoformat()

    def _row(self, figure: Figure, day_count: int, is_known: bool = True) -> Row:
        value: Decimal | None = figure.value
        if self.query.measure == "margin":
            value = figure.value / figure.amount if figure.amount else None
        elif self.is_average:
            value = figure.value / day_count if day_count else None
        return Row(**dict(figure) | {"value": value if is_known else None, "gain": figure.value})


def _added(key: str, figures: list[Figure]) -> Figure:
    totals = {name: sum(getattr(each, name) for each in figures) for name in ("value", "amount", "units")}
    return Figure(key=key, **totals)
