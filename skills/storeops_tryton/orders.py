"""All that a store has ordered: purchases, transfers, and supplier's moves that are on no purchase."""

import re
from collections.abc import Collection

from storeops_skills.records import PurchaseFilter, PurchaseLine
from storeops_tryton.catalogue import is_product, products
from storeops_tryton.models import Row, Tryton
from storeops_tryton.purchases import Purchased, purchased, total
from storeops_tryton.references import with_id_ending
from storeops_tryton.transfers import Transferred, transferred
from storeops_tryton.warehouses import Warehouse

_MOST_IDS = 20


def on_orders(tryton: Tryton, warehouse: Warehouse, ids: Collection[str]) -> list[Purchased | Transferred]:
    """What is on the orders whose ids may end like these."""
    if not ids:
        return []
    named = ["OR", *map(with_id_ending, ids)]
    bought = purchased(tryton, warehouse.id, [("purchase", "where", named), is_product("product.")])
    return [*bought, *transferred(tryton, warehouse, named)]


def on_no_order(tryton: Tryton, warehouse: Warehouse, skus: Collection[str] | None) -> dict[str, list[Row]]:
    """The moves, by SKU."""
    expected = [("state", "=", "draft"), ("origin", "=", None), ("from_location.type", "=", "supplier")]
    here = [warehouse.holds("to_location"), ("company", "=", tryton.user.company), is_product("product.", skus)]
    moves: dict[str, list[Row]] = {}
    fields = ["product.code", "product.default_uom", "internal_quantity", "shipment"]
    for move in tryton.find("stock.move", [expected, here, ("quantity", ">", 0)], fields):
        moves.setdefault(move["product."]["code"], []).append(move)
    return moves


def all_lines(
    tryton: Tryton, warehouse: Warehouse, skus: Collection[str] | None, *, only_open: bool = True
) -> list[PurchaseLine]:
    """With `only_open`, closed lines are few but not none."""
    unfinished = [
        "OR",
        ("purchase.state", "=", "confirmed"),
        ("moves", "where", [("state", "in", ["draft", "staging"])]),
    ]
    bought = purchased(tryton, warehouse.id, [is_product("product.", skus), unfinished if only_open else []])
    holding = ("moves", "where", is_product("product.", skus))
    sent = transferred(tryton, warehouse, [holding, [("state", "=", "shipped")] if only_open else []])
    lines = [each.line for each in bought] + [each.line for each in sent]
    if loose := on_no_order(tryton, warehouse, skus):
        lines += [
            PurchaseLine(sku=product.sku, supplier=product.supplier, quantity=total(loose[product.sku]))
            for product in products(tryton, loose)
        ]
    return lines


def purchase_lines(tryton: Tryton, warehouse: Warehouse, where: PurchaseFilter) -> list[PurchaseLine]:
    if where.purchase_ids is None:
        lines = all_lines(tryton, warehouse, where.skus, only_open=where.only_open)
    else:
        lines = [each.line for each in on_orders(tryton, warehouse, where.purchase_ids)]
    return [line for line in lines if line.quantity and _fits(line, where)]


def purchase_ids(tryton: Tryton, warehouse: Warehouse, typed: str) -> list[str]:
    ids = {each.line.purchase_id for each in on_orders(tryton, warehouse, [typed]) if each.line.quantity}
    if typed in ids:
        return [typed]
    is_ending = re.fullmatch(r"[0-9]{4,}", typed)
    return sorted(id_ for id_ in ids if (id_.endswith(typed) if is_ending else id_.lower() == typed.lower()))[
        :_MOST_IDS
    ]


def last_purchases(
    tryton: Tryton, warehouse: Warehouse, skus: Collection[str] | None, supplier: str | None
) -> list[PurchaseLine]:
    theirs = [] if supplier is None else [("purchase.party.name", "=", supplier)]
    bought = purchased(tryton, warehouse.id, [is_product("product.", skus), theirs])
    lines = (each.line for each in sorted(bought, key=lambda e: (e.purchase["purchase_date"], e.purchase["id"])))
    return list({line.sku: line for line in lines if line.outstanding or line.received}.values())


def _fits(line: PurchaseLine, where: PurchaseFilter) -> bool:
    return (
        (where.skus is None or line.sku in where.skus)
        and (where.purchase_ids is None or line.purchase_id in where.purchase_ids)
        and where.supplier in (None, line.supplier)
        and where.from_store in (None, line.from_store)
        and (not where.only_open or line.outstanding > 0)
        and (where.due_from is None or (line.due is not None and line.due >= where.due_from))
        and (where.due_by is None or (line.due is not None and line.due <= where.due_by))
    )
