"""From the parts of a question about a figure to its result. Every measure takes the same path."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from storeops import Reader, Refusal
from storeops_skills.figures.inquiry import BY_DATE, Inquiry, Row
from storeops_skills.figures.periods import Earlier, length
from storeops_skills.paging import Window
from storeops_skills.queries import FigureTable

MOST_STORES_BROKEN_DOWN = 10


@dataclass(frozen=True)
class Request:
    inquiry: Inquiry
    is_ranked: bool = False
    places: int | None = None
    earlier: Earlier | None = None
    against_store: str | None = None
    is_charted: bool = False


class Rival(NamedTuple):
    """The same figure in an earlier period, or in another store."""

    inquiry: Inquiry
    total: Row
    values: dict[str, Decimal | None]
    """Under the keys of the rows that they stand beside."""
    left_out: int
    store_id: str | None


@dataclass(frozen=True)
class Result:
    request: Request
    inquiry: Inquiry
    total: Row
    rows: list[Row]
    """For `data`, where dates are in their order."""
    shown: list[Row]
    count: int
    window: Window
    days: list[Row]
    rivals: list[Rival]
    left_out: int
    currency: str

    @property
    def winners(self) -> list[Row]:
        """The first of a ranking that asks "which?", with any that tie with it."""
        places, split = self.request.places, self.inquiry.split
        asks_which = self.request.is_ranked and (places == 1 or (places is None and split != "product"))
        if not (asks_which and self.shown and not self.window.start and self.shown[0].value is not None):
            return []
        return [row for row in self.shown if row.value == self.shown[0].value]


def evaluate(reader: Reader, request: Request) -> Result | Refusal:
    inquiry = replace(request.inquiry, split=request.inquiry.split or _implied_split(request))
    window = _window(reader, request, inquiry.split)
    inquiry = replace(inquiry, offset=window.start, limit=window.end - window.start)
    is_charted = request.is_charted and length(inquiry.period) <= reader.settings.date_rows
    # A total rides on any split of it, so the chart's days need no pass of their own.
    fetched = replace(inquiry, split="day") if is_charted and not inquiry.split else inquiry
    table = reader.read(fetched.step())
    if table is None:
        return Refusal("needs_figures")
    found = inquiry.rows(table) if inquiry.split else []
    rows, shown, count = _paged(reader, request, inquiry, found, table, window)

    others = _others(request, inquiry, shown)
    tables = reader.gather(*(other.step() for other, _ in others))
    if any(each is None for each in tables):
        return Refusal("needs_figures")
    currencies = sorted({currency.upper() for each in (table, *tables) for currency in each.currencies} - {""})
    if len(currencies) > 1:
        return Refusal("several_currencies", currencies=currencies)
    return Result(
        request=request,
        inquiry=inquiry,
        total=inquiry.total(table),
        rows=rows,
        shown=shown,
        count=count,
        window=window,
        days=fetched.rows(table) if is_charted and fetched.split == "day" else [],
        rivals=[_rival(inquiry, shown, *other, each) for other, each in zip(others, tables, strict=True)],
        left_out=table.left_out,
        currency=next(iter(currencies), reader.store.currency),
    )


def _implied_split(request: Request) -> str | None:
    """A ranking is of products. Several products or a few stores that are named each get their own figure."""
    query, store_ids = request.inquiry.query, request.inquiry.store_ids
    if request.is_ranked or query.measure == "unsold" or len(query.products.skus) > 1:
        return "product"
    return "store" if 1 < len(store_ids) <= MOST_STORES_BROKEN_DOWN else None


def _window(reader: Reader, request: Request, split: str | None) -> Window:
    if request.places or not (request.is_ranked or split in BY_DATE):
        return Window.of(reader, request.places)
    if request.is_ranked:
        is_long = split in (*BY_DATE, "product") and request.inquiry.query.measure != "unsold"
        return Window.of(reader, reader.settings.ranking_size if is_long else None)
    size = reader.settings.date_rows
    return Window(reader.page * size, (reader.page + 1) * size)


def _paged(
    reader: Reader, request: Request, inquiry: Inquiry, found: list[Row], table: FigureTable, window: Window
) -> tuple[list[Row], list[Row], int]:
    """The rows for `data`, those for the text, and how many there are in all."""
    if not inquiry.is_whole:
        return found, found, table.count if inquiry.split else 0
    is_dated = inquiry.split in BY_DATE
    shown = window.cut(found if is_dated and not request.is_ranked else inquiry.ranked(found))
    if not is_dated:
        return shown, shown, len(found)
    is_all = not request.places and len(found) <= reader.settings.date_rows and not reader.page
    return found if is_all else sorted(shown, key=lambda row: row.key), shown, len(found)


def _others(request: Request, inquiry: Inquiry, shown: list[Row]) -> list[tuple[Inquiry, str | None]]:
    same = replace(inquiry, offset=0, limit=len(shown), keys=tuple(row.key for row in shown))
    others: list[tuple[Inquiry, str | None]] = []
    if request.earlier:
        others.append((replace(same, query=same.query.model_copy(update=dict(request.earlier.period))), None))
    if store_id := request.against_store:
        split = None if same.split == "store" else same.split
        others.append((replace(same, store_ids=[store_id], split=split), store_id))
    return others


def _rival(inquiry: Inquiry, shown: list[Row], other: Inquiry, store_id: str | None, table: FigureTable) -> Rival:
    found = {row.key: row.value for row in other.rows(table)} if other.split else {}
    # Dates are matched by their place: the first day of one period with the first of the other.
    keys = dict(zip(inquiry.date_keys(), other.date_keys(), strict=False)) if other.split in BY_DATE else None
    nothing = None if table.left_out or other.query.measure == "margin" else Decimal(0)
    pairs = ((row.key, row.key if keys is None else keys.get(row.key)) for row in (shown if other.split else ()))
    values = {key: None if theirs is None else found.get(theirs, nothing) for key, theirs in pairs}
    return Rival(other, other.total(table), values, table.left_out, store_id)
