"""Products: Tryton's goods that have a code, which is their SKU."""

import math
from collections.abc import Collection, Sequence
from decimal import Decimal

from storeops_skills.records import Product
from storeops_tryton.models import Row, Tryton
from storeops_tryton.wire import quantity

_OFFER = ("party.name", "lead_time", "company", "product")
_FIELDS = (
    "name", "description", "identifiers.type", "identifiers.code", "template.categories.name",
    "default_uom.symbol", "default_uom.factor", "purchase_uom.symbol", "purchase_uom.factor",
    *(f"template.product_suppliers.{field}" for field in _OFFER),
)  # fmt: skip
_PLAIN_UNIT = "u"


def is_product(prefix: str = "", skus: Collection[str] | None = None) -> list[object]:
    """The conditions on a product or, with the prefix `product.`, on what has one."""
    code = (f"{prefix}code", "not in", [None, ""]) if skus is None else (f"{prefix}code", "in", list(skus))
    return [(f"{prefix}type", "=", "goods"), code]


def product_rows(tryton: Tryton, skus: Collection[str] | None, fields: Sequence[str], **context: object) -> list[Row]:
    """One for each code. An archived product is found only by its SKU, since old sales and orders still name it."""
    archived_too = [] if skus is None else [("active", "in", [True, False])]
    rows = tryton.find(
        "product.product", [is_product(skus=skus), *archived_too], ["code", "active", *fields], **context
    )
    return list({row["code"]: row for row in sorted(rows, key=lambda row: bool(row["active"]))}.values())


def products(tryton: Tryton, skus: Collection[str] | None) -> list[Product]:
    rows = product_rows(tryton, skus, _FIELDS)
    return sorted((_product(row, tryton.user.company) for row in rows), key=lambda product: product.sku)


def costs(tryton: Tryton, skus: Collection[str]) -> dict[str, Decimal]:
    rows = product_rows(tryton, skus, ["cost_price"])
    return {row["code"]: row["cost_price"] for row in rows if row["cost_price"]}


def in_base_units(amount: Decimal, unit: Row, base: Row) -> Decimal:
    """Given each unit's `factor`."""
    return quantity(Decimal(amount) * unit["factor"] / base["factor"])


def _product(row: Row, company: int) -> Product:
    template, unit, pack = row["template."], row["default_uom."], row["purchase_uom."]
    offers = [
        o for o in template["product_suppliers."] if o["company"] == company and o["product"] in (None, row["id"])
    ]
    offer = min(offers, key=lambda each: each["product"] is None, default=None)
    lead_time = offer["lead_time"] if offer else None
    return Product(
        sku=row["code"],
        name=row["name"],
        unit="" if unit["symbol"] == _PLAIN_UNIT else unit["symbol"],
        category=next((category["name"] for category in template["categories."]), ""),
        packs={pack["symbol"]: in_base_units(Decimal(1), pack, unit)} if pack and pack["id"] != unit["id"] else {},
        barcode=next((each["code"] for each in row["identifiers."] if each["type"] == "ean"), ""),
        description=row["description"] or "",
        supplier=offer["party."]["name"] if offer else "",
        lead_days=None if lead_time is None else math.ceil(lead_time.total_seconds() / 86400),
    )
