"""The values of the stock loop: purchases, movements and what to order. `storeops_skills.records` exports them."""

from datetime import date
from decimal import Decimal
from typing import Literal

from storeops import Frozen

MovementKind = Literal["loss", "count", "receipt", "transfer_in", "transfer_out", "customer_return", "supplier_return"]


class Move(Frozen):
    """What to add to one product's quantities. Deltas, because tills move stock all the time."""

    sku: str
    on_hand: Decimal = Decimal(0)
    in_transit: Decimal = Decimal(0)


class PurchaseLine(Frozen):
    """One product of an order or, with a `from_store`, of a transfer.

    What is in transit and on no order is a line with no id and no dates.
    """

    purchase_id: str = ""
    sku: str
    supplier: str = ""
    from_store: str = ""
    ordered: date | None = None
    due: date | None = None
    quantity: Decimal
    received: Decimal = Decimal(0)
    status: Literal["open", "closed"] = "open"

    @property
    def outstanding(self) -> Decimal:
        return max(self.quantity - self.received, Decimal(0)) if self.status == "open" else Decimal(0)


class LineEdit(Frozen):
    """A purchase line as it must still be, and as it becomes. None is a line that is not there."""

    old: PurchaseLine | None = None
    new: PurchaseLine | None = None


class Entry(Move):
    """A move with its paperwork, as a backend that is a `Ledger` gets it."""

    kind: MovementKind | None = None
    """With a kind, a change of `on_hand` is recorded as a movement."""
    reason: str = ""
    other_store: str = ""
    expires: date | None = None
    """The batch that it makes, or comes off. What leaves with none named comes off the earliest."""
    batches_of: str = ""
    """The reference of an earlier write, or a transfer's id: the batches that it moved are the ones to move now."""
    edits: list[LineEdit] = []


class PurchaseFilter(Frozen):
    """Each field that is given narrows the result. Days are inclusive."""

    skus: tuple[str, ...] | None = None
    purchase_ids: tuple[str, ...] | None = None
    supplier: str | None = None
    from_store: str | None = None
    due_from: date | None = None
    due_by: date | None = None
    only_open: bool = True


class Movement(Frozen):
    date: date
    sku: str
    kind: MovementKind
    quantity: Decimal
    """Signed."""
    reason: str = ""
    other_store: str = ""


class MovementFilter(Frozen):
    """Each field that is given narrows the result. Days are inclusive."""

    skus: tuple[str, ...] | None = None
    kinds: tuple[MovementKind, ...] | None = None
    start: date | None = None
    end: date | None = None


class Demand(Frozen):
    """What a suggested order is worked out from."""

    sku: str
    sold: Decimal
    on_hand: Decimal
    in_transit: Decimal
    reorder_point: Decimal | None


class PointEdit(Frozen):
    """A reorder point as it must still be, and as it becomes."""

    sku: str
    old: Decimal | None
    new: Decimal | None
