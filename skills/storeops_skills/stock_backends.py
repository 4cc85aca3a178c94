"""The optional interfaces of the stock loop. `storeops_skills.backends` exports them, and gives the rules."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Protocol, runtime_checkable

from storeops import Call
from storeops_skills.records import (
    Batch,
    Demand,
    Movement,
    MovementFilter,
    Page,
    PointEdit,
    PurchaseFilter,
    PurchaseLine,
    Receipt,
)


@runtime_checkable
class Ledger(Protocol):
    """An `Inventory` that also keeps purchases, movements and batches.

    Its `move_stock` is given `Entry`s, and writes all that they hold in one transaction. Unless `force`, it also
    rejects an edit whose line is no longer `old`, and moves that take `in_transit` below the open lines or
    more than a named batch holds. The receipt's reference is what a later entry's `batches_of` will name.
    """

    def purchase_lines(self, call: Call, store_id: str, where: PurchaseFilter) -> Sequence[PurchaseLine]:
        """In any order. What is in transit beyond a product's open lines is a line with no id, from its supplier."""

    def purchase_ids(self, call: Call, typed: str) -> Sequence[str]:
        """The id that is `typed` exactly, or else in any case, or else those that end in these four or more digits."""

    def last_purchases(self, call: Call, skus: Sequence[str] | None, supplier: str | None) -> Sequence[PurchaseLine]:
        """Each product's latest line, transfers and cancelled lines aside."""

    def stock_movements(self, call: Call, where: MovementFilter, limit: int) -> Page[Movement]:
        """Newest first."""

    def batches_on_hand(self, call: Call, skus: Sequence[str] | None) -> Sequence[Batch] | None:
        """By SKU, earliest first. Where they add up to more than is on hand, the earliest have been sold.

        None if it keeps no batches at all. It must then reject an entry with a date.
        """


@runtime_checkable
class Reordering(Protocol):
    def reorder_demand(
        self, call: Call, skus: Sequence[str] | None, since: date, days: int, lead_days: int
    ) -> Sequence[Demand]:
        """Listed products, with the units sold from `since` to today.

        One may be left out if what it has and expects will stay over its reorder point for `days` plus its lead
        time, which is `lead_days` where it has none.
        """

    def get_reorder_points(self, call: Call, skus: Sequence[str]) -> Mapping[str, Decimal | None]:
        """For those that the store carries."""

    def set_reorder_points(self, call: Call, edits: Sequence[PointEdit]) -> Receipt:
        """Reject unless the store carries each product, and its point is still `old`."""
