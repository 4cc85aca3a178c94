"""The typed queries that a backend evaluates, and their results. Public, as `records` is."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from storeops import Frozen
from storeops_skills.records import OrderStatus

__all__ = [
    "Figure", "FigureQuery", "FigureTable", "Group", "OrderPage", "OrderQuery", "OrderSummary", "Selection",
    "StockQuery",
]  # fmt: skip

SalesMeasure = Literal["amount", "units", "returns", "gross", "profit", "margin"]
StockMeasure = Literal["loss", "purchases", "supplier_returns", "stock_value", "count_variance"]
Split = Literal["day", "category", "brand", "supplier", "store", "product", "reason"]


class Group(Frozen):
    kind: str
    """product, category, brand, supplier, or promotion (what is enrolled in it, in the row's store)."""
    id: str


class Selection(Frozen):
    """The products in any of `chosen`, or all if it is empty, and in none of `excluded`."""

    chosen: tuple[Group, ...] = ()
    excluded: tuple[Group, ...] = ()

    @property
    def skus(self) -> list[str]:
        """The products in the order named, if it names them one by one and nothing else."""
        if any(group.kind != "product" for group in (*self.chosen, *self.excluded)):
            return []
        return list(dict.fromkeys(group.id for group in self.chosen if group not in self.excluded))

    @property
    def category(self) -> str | None:
        return self.chosen[0].id if [group.kind for group in self.chosen] == ["category"] else None

    @property
    def is_plain(self) -> bool:
        """Whether it is everything or one whole category, which is all that the first interfaces filter by."""
        return not self.excluded and (not self.chosen or self.category is not None)


class FigureQuery(Frozen):
    """One measure, added up over the lines that pass the filters.

    | measure | lines | `value` |
    | amount, units | sales | that, net of returns |
    | returns | sales with a return | the amount returned |
    | gross | sales whose returns are known | the amount before returns |
    | profit, margin | sales whose cost is known | amount less cost; margin is ordered by value / amount |
    | loss, supplier_returns | those movements | at cost, with the sign turned |
    | purchases, count_variance | receipts; counts | at cost |
    | stock_value | stock above 0 now, whatever the days | at cost |
    | unsold | listed products that sold in none of the stores, or split by store, not in that one | how many |
    """

    measure: SalesMeasure | StockMeasure | Literal["unsold"]
    start: date
    end: date
    weekdays: tuple[int, ...] = ()
    """Only these, Monday being 0."""
    products: Selection = Selection()
    reason: str | None = None
    in_units: bool = False
    """Count units where the table says "at cost"."""
    split: Split | None = None
    least_first: bool = False
    keys: tuple[str, ...] = ()
    """Give rows for these keys alone. The total stays that of all."""
    offset: int = 0
    limit: int = 20


class Figure(Frozen):
    """`amount` and `units` are those of the lines that `value` counts."""

    key: str = ""
    value: Decimal = Decimal(0)
    amount: Decimal = Decimal(0)
    units: Decimal = Decimal(0)


class FigureTable(Frozen):
    total: Figure = Figure()
    rows: list[Figure] = []
    """One for each key that has lines: by value, then by key. Days are ISO dates, in date order."""
    count: int = 0
    """How many keys have lines. With no split, 1 if any line was counted."""
    left_out: int = 0
    """Products with lines whose cost is unknown; for returns and gross, days with lines whose returns are."""
    currencies: list[str] = []
    """Those of the stores, so that two are never added up."""


class StockQuery(Frozen):
    """Listed products at a level of stock, with their cover at the rate of sale from `since` to today."""

    level: Literal["low", "out", "negative", "over"]
    """At or under the reorder point; at or under 0; under 0; in stock with over `days` of cover, or no sales."""
    since: date
    products: Selection = Selection()
    days: int = 0


class OrderQuery(Frozen):
    """Orders with any of `statuses`, or any at all, that were placed from `since` and before `before`."""

    statuses: tuple[OrderStatus, ...] = ()
    since: datetime | None = None
    before: datetime | None = None
    oldest_first: bool = False


class OrderSummary(Frozen):
    order_id: str
    status: OrderStatus
    created_at: datetime
    lines: int
    amount: Decimal | None


class OrderPage(Frozen):
    items: list[OrderSummary]
    total: int
    amount: Decimal | None
    """Of all that match, without the pending and the cancelled."""
