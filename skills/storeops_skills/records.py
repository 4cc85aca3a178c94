"""The values that pass between the retail skills and a backend. Money and quantities are decimals."""

import re
from datetime import date, datetime
from decimal import Decimal
from typing import Generic, Literal, TypeVar

from storeops import Frozen
from storeops_skills.stock_records import (
    Demand,
    Entry,
    LineEdit,
    Move,
    Movement,
    MovementFilter,
    MovementKind,
    PointEdit,
    PurchaseFilter,
    PurchaseLine,
)

__all__ = [
    "Batch", "Case", "CaseStatus", "Cover", "DaySales", "Measure", "Move", "Offer", "Order", "OrderLine",
    "OrderStatus", "Page", "Pricing", "Product", "ProductSales", "Promotion", "Receipt", "SalesFilter", "Stock",
]  # fmt: skip
__all__ += ["Progress", "Recost"]
__all__ += [
    "Demand", "Entry", "LineEdit", "Movement", "MovementFilter", "MovementKind", "PointEdit", "PurchaseFilter",
    "PurchaseLine",
]  # fmt: skip

Item = TypeVar("Item")
OrderStatus = Literal["pending", "paid", "shipped", "delivered", "cancelled"]
CaseStatus = Literal["open", "approved", "rejected", "closed"]
Measure = Literal["amount", "units"]
_SCRIPTS = {"zh": re.compile("[\u3400-\u9fff]"), "en": re.compile("^[^\u3400-\u9fff]+$")}


class Page(Frozen, Generic[Item]):
    """The first items of a long result, and how many there are in all."""

    items: list[Item]
    total: int


class Receipt(Frozen):
    """Proof of a write. `reference` is the id of what it made, if it made anything."""

    reference: str = ""


class Product(Frozen):
    sku: str
    name: str
    unit: str = ""
    category: str = ""
    packs: dict[str, Decimal] = {}
    """How many base units each kind of pack holds."""
    barcode: str = ""
    aliases: tuple[str, ...] = ()
    owner: str = ""
    description: str = ""
    brand: str = ""
    supplier: str = ""
    plu: str = ""
    lead_days: int | None = None
    """How long the supplier takes. None means the setting's default."""

    def name_in(self, language: str) -> str:
        """The name, after an alias that the user can read if the name is in the other script."""
        script = _SCRIPTS.get(language)
        if script is None or script.search(self.name):
            return self.name
        return next((f"{alias} / {self.name}" for alias in self.aliases if script.search(alias)), self.name)


class Stock(Frozen):
    store_id: str
    sku: str
    on_hand: Decimal
    in_transit: Decimal = Decimal(0)


class Cover(Frozen):
    """Stock against its rate of sale."""

    sku: str
    on_hand: Decimal
    in_transit: Decimal = Decimal(0)
    reorder_point: Decimal | None = None
    days_of_cover: Decimal | None = None
    """None when nothing was sold."""


class Batch(Frozen):
    sku: str
    quantity: Decimal
    expires: date


class Pricing(Frozen):
    """A store's regular price, and a special one that holds to the end of `until`."""

    regular: Decimal | None = None
    special: Decimal | None = None
    until: date | None = None

    def on(self, day: date) -> Decimal | None:
        return self.special if self.until is not None and day <= self.until else self.regular


class Offer(Frozen):
    """How one store sells one product."""

    sku: str
    listed: bool
    pricing: Pricing


class Recost(Frozen):
    sku: str
    old: Decimal | None
    new: Decimal | None


class SalesFilter(Frozen):
    """Inclusive days; no `skus` and no `category` mean everything."""

    start: date
    end: date
    skus: tuple[str, ...] = ()
    category: str | None = None


class DaySales(Frozen):
    day: date
    amount: Decimal
    units: Decimal


class ProductSales(Frozen):
    sku: str
    amount: Decimal
    units: Decimal


class OrderLine(Frozen):
    sku: str
    quantity: Decimal
    amount: Decimal


class Order(Frozen):
    order_id: str
    status: OrderStatus
    created_at: datetime
    lines: list[OrderLine]
    phone: str = ""
    paid_at: datetime | None = None
    carrier: str | None = None
    tracking_no: str | None = None

    @property
    def progress(self) -> "Progress":
        return Progress(status=self.status, carrier=self.carrier or "", tracking_no=self.tracking_no or "")


class Progress(Frozen):
    """How far an order has got."""

    status: OrderStatus
    carrier: str = ""
    tracking_no: str = ""


class Case(Frozen):
    case_id: str
    order_id: str
    status: CaseStatus
    reason: str = ""


class Promotion(Frozen):
    promotion_id: str
    name: str
    starts: date
    ends: date
    discount: Decimal | None = None
    threshold: Decimal | None = None
    reduction: Decimal | None = None
    min_margin: Decimal | None = None
    min_units_30d: Decimal | None = None
    categories: tuple[str, ...] = ()

    @property
    def rate(self) -> Decimal:
        """The share taken off the price. Spend 100, save 20 counts as 0.2."""
        if self.discount is None and self.threshold and self.reduction:
            return self.reduction / self.threshold
        return self.discount or Decimal(0)
