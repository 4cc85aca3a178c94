"""The retail tables.

`import_no` names the import that last wrote a total, so that one import's lines add up while the next
import's replace them. `folded` is an id in lower case, for looking it up as typed.
"""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Date, Index, Integer, MetaData, String, text

from storeops.sql import Id, LongText, Stamp, prefixed_table
from storeops_skills.sql.portable import Money, Quantity

metadata = MetaData()

Word = String(24)
_LOW = text("on_hand <= reorder_point")


def _key(name: str) -> Column[str]:
    return Column(name, Id, primary_key=True)


def _text(name: str, kind: Any = LongText) -> Column[str]:
    return Column(name, kind, nullable=False, default="")


stores = prefixed_table(
    "retail_stores",
    metadata,
    _key("store_id"),
    _text("name"),
    _text("timezone", Id),
    _text("currency", Word),
    _text("day_ends", Word),
)

staff = prefixed_table(
    "retail_staff",
    metadata,
    _key("user_id"),
    _key("store_id"),
    _text("name"),
    _text("role", Word),
    _text("email"),
    Index("storeops_retail_staff_store", "store_id"),
)

products = prefixed_table(
    "retail_products",
    metadata,
    _key("sku"),
    _text("name"),
    Column("price", Money),
    _text("category", Id),
    _text("unit", Id),
    _text("packs"),
    Column("cost", Money),
    _text("barcode", Id),
    _text("aliases"),
    _text("owner", Id),
    _text("description"),
    _text("brand", Id),
    _text("supplier", Id),
    Column("lead_days", Integer),
    _text("plu", Id),
    Index("storeops_retail_products_category", "category", "sku"),
    Index("storeops_retail_products_brand", "brand", "sku"),
    Index("storeops_retail_products_supplier", "supplier", "sku"),
)

inventory = prefixed_table(
    "retail_inventory",
    metadata,
    _key("store_id"),
    _key("sku"),
    Column("on_hand", Quantity, nullable=False, default=0),
    Column("in_transit", Quantity, nullable=False, default=0),
    Column("reorder_point", Quantity),
    Column("listed", Boolean, nullable=False, default=True),
    Column("price", Money),
    Column("special", Money),
    Column("special_until", Date),
    Column("price_changes", Integer, nullable=False, default=0),
    _text("location", Id),
    Column("movements", Integer, nullable=False, default=0),
    Index("storeops_retail_inventory_low", "store_id", sqlite_where=_LOW, postgresql_where=_LOW),
)

# Each row is the pricing that a change replaced, its dated prices as JSON, and what that day's price became.
past_prices = prefixed_table(
    "retail_past_prices",
    metadata,
    _key("store_id"),
    _key("sku"),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("replaced_at", Stamp, nullable=False),
    Column("regular", Money),
    Column("special", Money),
    Column("until", Date),
    Column("coming", LongText),
    Column("became", Money),
    Index("storeops_retail_past_prices_replaced", "store_id", "replaced_at"),
)

dated_prices = prefixed_table(
    "retail_dated_prices",
    metadata,
    _key("store_id"),
    _key("sku"),
    Column("place", Integer, primary_key=True, autoincrement=False),
    Column("starts", Date, nullable=False),
    Column("until", Date),
    Column("price", Money),
)

batches = prefixed_table(
    "retail_batches",
    metadata,
    _key("store_id"),
    Column("expires", Date, primary_key=True),
    _key("sku"),
    Column("quantity", Quantity, nullable=False),
    Column("import_no", Integer, nullable=False),
    Index("storeops_retail_batches_sku", "store_id", "sku"),
)

# What a write, or a transfer on its way, has added to batches or taken off them, so that it can be moved back.
batch_moves = prefixed_table(
    "retail_batch_moves",
    metadata,
    _key("reference"),
    _key("sku"),
    Column("expires", Date, primary_key=True),
    Column("quantity", Quantity, nullable=False),
)

# A line is on its way while it is open and `received` is short of `quantity`. A transfer has a `from_store`.
purchases = prefixed_table(
    "retail_purchases",
    metadata,
    _key("store_id"),
    _key("purchase_id"),
    _key("sku"),
    _text("supplier", Id),
    _text("from_store", Id),
    Column("ordered", Date, nullable=False),
    Column("due", Date),
    Column("quantity", Quantity, nullable=False),
    Column("received", Quantity, nullable=False, default=0),
    Column("status", Word, nullable=False, default="open"),
    Index("storeops_retail_purchases_status", "store_id", "status", "sku"),
    Index("storeops_retail_purchases_sku", "store_id", "sku", "ordered"),
    Index("storeops_retail_purchases_supplier", "store_id", "supplier", "ordered"),
    Index("storeops_retail_purchases_sender", "from_store", "sku", "ordered"),
)

# An undone movement is followed by its opposite, of the same kind and reason, so totals are sums of signed rows.
# A confirmed change takes `seq` from `inventory.movements`. An import numbers its own.
movements = prefixed_table(
    "retail_movements",
    metadata,
    _key("store_id"),
    Column("day", Date, primary_key=True),
    _key("sku"),
    Column("kind", Word, primary_key=True),
    Column("imported", Boolean, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("quantity", Quantity, nullable=False),
    _text("reason", Id),
    _text("user_id", Id),
    _text("other_store", Id),
    Index("storeops_retail_movements_sku", "store_id", "sku", "day"),
)

# A store's period is one range of the key. The totals are net of returns, which are null where they are unknown.
sales = prefixed_table(
    "retail_sales",
    metadata,
    _key("store_id"),
    Column("day", Date, primary_key=True),
    _key("sku"),
    Column("quantity", Quantity, nullable=False),
    Column("amount", Money, nullable=False),
    Column("import_no", Integer, nullable=False),
    Column("cost", Money),
    Column("returned_quantity", Quantity),
    Column("returned_amount", Money),
)

orders = prefixed_table(
    "retail_orders",
    metadata,
    _key("order_id"),
    _text("folded", Id),
    _text("store_id", Id),
    _text("status", Word),
    _text("created_at", Stamp),
    _text("phone", Id),
    Column("paid_at", Stamp),
    _text("carrier"),
    _text("tracking_no", Id),
    Index("storeops_retail_orders_folded", "folded"),
    Index("storeops_retail_orders_store", "store_id", "status", "created_at"),
)

order_lines = prefixed_table(
    "retail_order_lines",
    metadata,
    _key("order_id"),
    _key("sku"),
    Column("quantity", Quantity, nullable=False, default=0),
    Column("amount", Money, nullable=False, default=0),
    Column("import_no", Integer, nullable=False),
)

aftersales = prefixed_table(
    "retail_aftersales",
    metadata,
    _key("case_id"),
    _text("folded", Id),
    _text("order_id", Id),
    _text("status", Word),
    _text("reason"),
    Index("storeops_retail_aftersales_folded", "folded"),
    Index("storeops_retail_aftersales_order", "order_id"),
)

promotions = prefixed_table(
    "retail_promotions",
    metadata,
    _key("promotion_id"),
    _text("name"),
    Column("starts", Date, nullable=False),
    Column("ends", Date, nullable=False),
    Column("discount", Quantity),
    Column("threshold", Quantity),
    Column("reduction", Quantity),
    Column("min_margin", Quantity),
    Column("min_units_30d", Quantity),
    _text("categories"),
)

enrolments = prefixed_table("retail_enrolments", metadata, _key("store_id"), _key("sku"), _key("promotion_id"))

receipts = prefixed_table(
    "retail_receipts", metadata, _key("write_key"), _text("reference", Id), Column("at", Stamp, nullable=False)
)

counters = prefixed_table("retail_counters", metadata, _key("name"), Column("value", BigInteger, nullable=False))

IMPORTS = "imports"
"""The counter of imports."""
CATALOGUE = "catalogue"
"""The counter of those that brought products or promotions. When it moves, each worker indexes the names again."""
