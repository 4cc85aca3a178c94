"""From the slots that sales_query and stock_report share to a request."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from storeops import Denial, Question, Reader, Refusal, Say
from storeops.slots import Period
from storeops_skills.figures import periods
from storeops_skills.figures.answering import Request
from storeops_skills.figures.inquiry import Inquiry
from storeops_skills.figures.periods import Asked, Earlier
from storeops_skills.queries import FigureQuery
from storeops_skills.stores import stores_meant

_EARLIEST = date(1900, 1, 1)


@dataclass(frozen=True, kw_only=True)
class Asking:
    period: Asked | None
    baseline: Asked | None
    compare: bool
    year_ago: bool
    stores: list[str] | None
    scope: str | None
    against_store: str | None
    split: str | None
    ranking: str | None
    places: int | None

    def default_days(self, reader: Reader) -> int | None:
        return None if self.period or self.baseline else reader.settings.sales_days

    def request(
        self, reader: Reader, today: date, *, is_average: bool = False, is_charted: bool = False, **query: Any
    ) -> Request | Say:
        """`query` holds the measure and its filters."""
        asked = self._asked(reader, today)
        if any(each.start < _EARLIEST or each.end.year > today.year + 100 for each in (asked, self.baseline) if each):
            return Question("ask_period", "period")
        if asked.start > today:
            return Refusal("not_yet", period=asked)
        store_ids, against_store = self._stores(reader)
        if self.split == "store" and not self.stores and self.scope != "here" and store_ids == [reader.store.id]:
            return Denial("only_here", place=reader.store.name)
        earlier = self._earlier(asked, today)
        size = self.places or reader.settings.ranking_size
        ranking = self.ranking or ("top" if self.places else None)
        reader.settle(period=Period(start=asked.start, end=asked.end), ranking=None, places=None)
        reader.settle(baseline=earlier and earlier.period, compare=bool(earlier) or None)
        if ranking:
            reader.settle(**{f"{ranking}_n": size})
        inquiry = Inquiry(
            FigureQuery(**dict(periods.so_far(asked, today)), **query),
            store_ids,
            self.split,
            least_first=ranking == "bottom",
            is_average=is_average,
        )
        return Request(inquiry, bool(ranking), self.places, earlier, against_store, is_charted and not ranking)

    def _asked(self, reader: Reader, today: date) -> Asked:
        if self.period is None:
            usual = periods.last_days(reader.settings.sales_days, today)
            return periods.current_of(self.baseline, today) if self.baseline else usual
        # "This time last year", with nothing before it, is last year up to this day.
        part = self.period.is_same and periods.same_part(periods.current_of(self.period, today), self.period, True)
        return Asked(**dict(part)) if part else self.period

    def _earlier(self, asked: Asked, today: date) -> Earlier | None:
        if self.baseline:
            return periods.against(asked, self.baseline, today)
        if self.year_ago:
            return periods.year_before(asked, today)
        return periods.period_before(asked, today) if self.compare and not self.against_store else None

    def _stores(self, reader: Reader) -> tuple[list[str], str | None]:
        rival = self.against_store
        is_all = self.split == "store" and not (self.stores or self.scope or rival)
        store_ids = stores_meant(reader, self.stores, "all" if is_all else self.scope)
        if rival and self.split == "store":
            return list(dict.fromkeys([*store_ids, rival])), None
        others = [store_id for store_id in store_ids if store_id != rival] or [reader.store.id]
        return others, None if others == [rival] else rival
