"""What is on hand, and what is on the way."""

from collections.abc import Collection
from decimal import Decimal

from storeops_skills.records import Stock
from storeops_tryton.catalogue import product_rows
from storeops_tryton.models import Tryton
from storeops_tryton.orders import all_lines
from storeops_tryton.warehouses import Warehouse
from storeops_tryton.wire import quantity


def on_hand(tryton: Tryton, warehouse: Warehouse, skus: Collection[str] | None) -> dict[str, Decimal]:
    """In the storage zone alone: what is in the output zone has been picked for a customer."""
    rows = product_rows(tryton, skus, ["quantity"], locations=[warehouse.storage])
    return {row["code"]: quantity(row["quantity"]) for row in rows}


def stock(tryton: Tryton, warehouse: Warehouse, skus: Collection[str] | None) -> list[Stock]:
    held = on_hand(tryton, warehouse, skus)
    coming = dict.fromkeys(held, Decimal(0))
    for line in all_lines(tryton, warehouse, skus):
        if line.sku in coming:
            coming[line.sku] += line.outstanding
    return [Stock(store_id=warehouse.code, sku=sku, on_hand=held[sku], in_transit=coming[sku]) for sku in held]
