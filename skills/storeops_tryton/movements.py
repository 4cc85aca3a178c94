"""The done moves into and out of a warehouse, sales aside."""

from typing import get_args

from storeops_skills.records import Movement, MovementFilter, MovementKind, Page
from storeops_tryton.catalogue import is_product
from storeops_tryton.models import Row, Tryton
from storeops_tryton.references import note_of
from storeops_tryton.transfers import SHIPMENT
from storeops_tryton.warehouses import Warehouse, store_id_of
from storeops_tryton.wire import quantity

_COUNTED = "stock.inventory.line,"
_FIELDS = (
    "effective_date", "product.code", "internal_quantity", "origin", "from_location.type", "to_location.type",
    "shipment", "shipment.reference",
)  # fmt: skip
_NEWEST_FIRST = [("effective_date", "DESC"), ("id", "DESC")]


def movements(tryton: Tryton, warehouse: Warehouse, where: MovementFilter, limit: int) -> Page[Movement]:
    kinds = get_args(MovementKind) if where.kinds is None else where.kinds
    if not kinds:
        return Page(items=[], total=0)
    inside = tryton.ask(
        "stock.location", "search", [warehouse.holds("parent"), ("type", "=", "storage")], 0, None, None
    )
    domain = [
        [("state", "=", "done"), ("quantity", ">", 0), ("company", "=", tryton.user.company)],
        is_product("product.", where.skus),
        ["OR", *(_conditions(inside)[kind] for kind in kinds)],
        [("effective_date", ">=", where.start)] if where.start else [],
        [("effective_date", "<=", where.end)] if where.end else [],
    ]
    rows = tryton.ask("stock.move", "search_read", domain, 0, limit, _NEWEST_FIRST, _FIELDS) if limit else []
    items = [_movement(tryton, row, warehouse, row["to_location."]["id"] in inside) for row in rows]
    return Page(items=items, total=tryton.ask("stock.move", "search_count", domain, 0, None))


def _conditions(inside: list[int]) -> dict[MovementKind, list[object]]:
    def into(kind: str) -> list[object]:
        return [("to_location", "in", inside), ("from_location", "not in", inside), ("from_location.type", "=", kind)]

    def out_to(kind: str) -> list[object]:
        return [("from_location", "in", inside), ("to_location", "not in", inside), ("to_location.type", "=", kind)]

    lost_or_found = ["OR", into("lost_found"), out_to("lost_found")]
    return {
        "loss": [lost_or_found, ["OR", ("origin", "=", None), ("origin", "not like", f"{_COUNTED}%")]],
        "count": [lost_or_found, ("origin", "like", f"{_COUNTED}%")],
        "receipt": into("supplier"),
        "supplier_return": out_to("supplier"),
        "customer_return": into("customer"),
        "transfer_in": into("storage"),
        "transfer_out": out_to("storage"),
    }


def _movement(tryton: Tryton, row: Row, warehouse: Warehouse, is_in: bool) -> Movement:
    kinds: dict[str, MovementKind] = {
        "lost_found": "count" if (row["origin"] or "").startswith(_COUNTED) else "loss",
        "supplier": "receipt" if is_in else "supplier_return",
        "customer": "customer_return",
        "storage": "transfer_in" if is_in else "transfer_out",
    }
    other_end = row["from_location." if is_in else "to_location."]["type"]
    is_transfer = other_end == "storage"
    return Movement(
        date=row["effective_date"],
        sku=row["product."]["code"],
        kind=kinds[other_end],
        quantity=quantity(row["internal_quantity"]) * (1 if is_in else -1),
        reason=note_of(row["shipment."]["reference"]) if row["shipment"] and not is_transfer else "",
        other_store=_other_store(tryton, row, warehouse) if is_transfer else "",
    )


def _other_store(tryton: Tryton, move: Row, warehouse: Warehouse) -> str:
    if (move["origin"] or "").startswith("stock.move,"):  # A part of a transfer, whose shipment names both ends.
        move = tryton.get("stock.move", int(move["origin"].partition(",")[2]), "shipment")
    model, _, id_ = (move["shipment"] or "").partition(",")
    if model != SHIPMENT:
        return ""
    ends = tryton.get(model, int(id_), "warehouse.code", "warehouse.name", "to_warehouse.code", "to_warehouse.name")
    stores = store_id_of(ends["warehouse."]), store_id_of(ends["to_warehouse."])
    return next((store for store in stores if store != warehouse.code), "")
