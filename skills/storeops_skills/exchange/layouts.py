"""The tables as files show them, and where each column is kept."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from sqlalchemy import Table

from storeops_skills.sql import tables

Kind = Literal[
    "id", "digits", "text", "list", "packs", "number", "size", "share", "flag", "day", "moment",
    "timezone", "role", "order_status", "case_status", "purchase_status", "movement_kind", "days", "reason",
    "day_end",
]  # fmt: skip
"""`digits` is an id that spreadsheets take for a number. A `size` is 0 or more, a `share` 0 to 1."""


@dataclass(frozen=True, eq=False)
class Part:
    """One database table that a file's rows are written to."""

    table: Table
    required: tuple[str, ...] = ()
    """What a new row needs besides its key."""
    summed: bool = False
    """Whether an import's rows with one key add up, rather than replace each other."""
    numbered: tuple[str, ...] = ()
    """The columns of its key that no file has, and that the import fills in."""
    lapsing: tuple[str, ...] = ()
    """Totals that a file without them leaves standing only where it leaves the quantity so."""

    @cached_property
    def key(self) -> tuple[str, ...]:
        return tuple(column_name(column.name) for column in self.table.primary_key if column.name not in self.numbered)


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    columns: dict[str, Kind]
    """In the order that they are exported."""
    parts: tuple[Part, ...]
    stand_ins: dict[str, Kind] = field(default_factory=dict)
    """Columns that are read in place of others, and never exported."""

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return self.columns | self.stand_ins

    @cached_property
    def needed(self) -> list[str]:
        needed = {name for part in self.parts for name in (*part.key, *part.required)}
        return [name for name in self.columns if name in needed]


def column_name(stored: str) -> str:
    return "date" if stored == "day" else stored


def stored_name(column: str) -> str:
    return "day" if column == "date" else column


STORES = Layout(
    "stores",
    {"store_id": "id", "name": "text", "timezone": "timezone", "currency": "text", "day_ends": "day_end"},
    (Part(tables.stores, ("name",)),),
)
STAFF = Layout(
    "staff",
    {"user_id": "id", "name": "text", "role": "role", "store_id": "id", "email": "text"},
    (Part(tables.staff, ("name", "role")),),
)
PRODUCTS = Layout(
    "products",
    {
        "sku": "id",
        "name": "text",
        "price": "size",
        "category": "text",
        "unit": "text",
        "packs": "packs",
        "cost": "size",
        "barcode": "digits",
        "aliases": "list",
        "owner": "id",
        "description": "text",
        "brand": "text",
        "supplier": "text",
        "lead_days": "days",
        "plu": "digits",
    },
    (Part(tables.products, ("name",)),),
    {"pack_unit": "text", "case_price": "size", "case_cost": "size"},
)
INVENTORY = Layout(
    "inventory",
    {
        "store_id": "id",
        "sku": "id",
        "on_hand": "number",
        "in_transit": "size",
        "reorder_point": "size",
        "listed": "flag",
        "price": "size",
        "location": "text",
    },
    (Part(tables.inventory, ("on_hand",)),),
    {"barcode": "digits", "store_price": "size", "unit": "text"},
)
BATCHES = Layout(
    "batches",
    {"store_id": "id", "sku": "id", "quantity": "size", "expires": "day"},
    (Part(tables.batches, ("quantity",), summed=True),),
    {"barcode": "digits", "unit": "text"},
)
SALES = Layout(
    "sales",
    {
        "date": "day",
        "store_id": "id",
        "sku": "id",
        "quantity": "number",
        "amount": "number",
        "cost": "number",
        "returned_quantity": "number",
        "returned_amount": "number",
    },
    (Part(tables.sales, ("quantity", "amount"), summed=True, lapsing=("cost",)),),
    {
        "barcode": "digits",
        "unit_price": "number",
        "unit_cost": "number",
        "unit": "text",
        "line_kind": "text",
        "discount_amount": "number",
    },
)
ORDERS = Layout(
    "orders",
    {
        "order_id": "id",
        "store_id": "id",
        "status": "order_status",
        "created_at": "moment",
        "sku": "id",
        "quantity": "number",
        "amount": "number",
        "phone": "digits",
        "paid_at": "moment",
        "carrier": "text",
        "tracking_no": "id",
    },
    (
        Part(tables.orders, ("store_id", "status", "created_at")),
        Part(tables.order_lines, ("quantity", "amount"), summed=True),
    ),
    {"barcode": "digits", "unit": "text"},
)
AFTERSALES = Layout(
    "aftersales",
    {"case_id": "id", "order_id": "id", "status": "case_status", "reason": "text"},
    (Part(tables.aftersales, ("order_id", "status")),),
)
PROMOTIONS = Layout(
    "promotions",
    {
        "promotion_id": "id",
        "name": "text",
        "starts": "day",
        "ends": "day",
        "discount": "share",
        "threshold": "size",
        "reduction": "size",
        "min_margin": "share",
        "min_units_30d": "size",
        "categories": "list",
    },
    (Part(tables.promotions, ("name", "starts", "ends")),),
)
ENROLMENTS = Layout(
    "enrolments",
    {"store_id": "id", "promotion_id": "id", "sku": "id"},
    (Part(tables.enrolments),),
    {"barcode": "digits"},
)
PURCHASES = Layout(
    "purchases",
    {
        "purchase_id": "id",
        "store_id": "id",
        "sku": "id",
        "supplier": "text",
        "from_store": "id",
        "ordered": "day",
        "due": "day",
        "quantity": "size",
        "received": "size",
        "status": "purchase_status",
    },
    (Part(tables.purchases, ("ordered", "quantity")),),
    {"barcode": "digits", "unit": "text"},
)
MOVEMENTS = Layout(
    "movements",
    {
        "date": "day",
        "store_id": "id",
        "sku": "id",
        "kind": "movement_kind",
        "quantity": "number",
        "reason": "reason",
        "user_id": "id",
    },
    (Part(tables.movements, ("quantity",), numbered=("imported", "seq")),),
    {"barcode": "digits", "unit": "text"},
)

# Each comes after those that it refers to.
LAYOUTS = {
    layout.name: layout
    for layout in (
        STORES, STAFF, PRODUCTS, INVENTORY, BATCHES, SALES, ORDERS, AFTERSALES, PROMOTIONS, ENROLMENTS,
        PURCHASES, MOVEMENTS,
    )
}  # fmt: skip
