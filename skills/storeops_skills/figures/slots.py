"""The slots that sales_query and stock_report share."""

from typing import Annotated, Any

from storeops.slots import Choice, Dates, Mention, Named, Period
from storeops_skills.figures.periods import Asked, same_part


class TradingDates(Dates):
    """Gives an `Asked`. Between midnight and the end of the store's day, "today" is still the day before."""

    def value(self, held: list[Mention]) -> Any:
        found = _as_traded(held[0]).value
        (start, end), (first, last) = found["past"], found["future"]
        return {
            "start": start,
            "end": end,
            "runs_to": last if first == end else None,
            "is_length": bool(found["days"]),
            "is_same": bool(found.get("same")),
            "is_previous": bool(found.get("before")),
        }

    def corrected(self, old: Mention, new: Mention) -> Mention:
        """As a follow-up, "the same time last year" is those days of it that were shown of this one."""
        if not (old.is_resolved and new.is_resolved):
            return super().corrected(old, new)
        old, new = _as_traded(old), _as_traded(new)
        if new.value.get("same") and (part := same_part(_period(old), _period(new))):
            days = [part.start.isoformat(), part.end.isoformat()]
            return new.changed(value={"past": days, "future": days, "days": None})
        return super().corrected(old, new)


def _as_traded(period: Mention) -> Mention:
    return period.changed(value=period.value["trading"]) if "trading" in period.value else period


def _period(mention: Mention) -> Period:
    return Period(start=mention.value["past"][0], end=mention.value["past"][1])


When = Annotated[Asked, TradingDates("the days asked about")]
Baseline = Annotated[Asked, TradingDates("a named period to compare with", instead_of="compare year_ago against_store")]
Compare = Annotated[
    bool, Choice("compare with the period before, none being named", instead_of="baseline year_ago against_store")
]
YearAgo = Annotated[bool, Choice("compare with the same days last year", instead_of="baseline compare against_store")]
AgainstStore = Annotated[
    str, Named("store", description="a store to compare with", carries=False, instead_of="baseline compare year_ago")
]
RANKING = "the highest or the lowest: of products, unless `split` names something else"
