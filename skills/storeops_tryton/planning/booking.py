"""One write's entries, beside what Tryton holds of their products and orders."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property

from storeops_skills.records import Entry, LineEdit, Move, MovementKind, PurchaseLine
from storeops_tryton.catalogue import product_rows
from storeops_tryton.connection import Refused
from storeops_tryton.models import Row, Tryton
from storeops_tryton.orders import on_no_order, on_orders
from storeops_tryton.purchases import Purchased, total
from storeops_tryton.steps.base import Item
from storeops_tryton.stock import on_hand
from storeops_tryton.transfers import Transferred
from storeops_tryton.warehouses import warehouse_of

Key = tuple[str, str]
"""An order's id and a SKU."""


def key_of(line: PurchaseLine) -> Key:
    return line.purchase_id, line.sku


def net(entries: Iterable[Entry]) -> dict[str, Decimal]:
    """What they add to each product's stock, leaving out those that stay as they are."""
    totals: defaultdict[str, Decimal] = defaultdict(Decimal)
    for entry in entries:
        totals[entry.sku] += entry.on_hand
    return {sku: amount for sku, amount in totals.items() if amount}


class Booking:
    def __init__(self, tryton: Tryton, store_id: str, moves: Sequence[Move]) -> None:
        self.tryton, self.warehouse = tryton, warehouse_of(tryton, store_id)
        self.entries = [move if isinstance(move, Entry) else Entry(**dict(move)) for move in moves]
        if any(entry.expires for entry in self.entries):
            raise Refused("dates are not kept in Tryton, so say it again without the date")
        if self.moving("customer_return", "supplier_return"):
            raise Refused("returns are made in Tryton itself")
        skus = {entry.sku for entry in self.entries}
        rows = product_rows(tryton, skus, ["default_uom.digits"])
        self._products = {row["code"]: row for row in rows}
        if unknown := skus - self._products.keys():
            raise Refused(f"Tryton has no product {min(unknown)}")
        self.edits: dict[Key, LineEdit] = {}
        for edit in (edit for entry in self.entries for edit in entry.edits):
            if line := edit.old or edit.new:
                self.edits[key_of(line)] = LineEdit(old=self.edits.get(key_of(line), edit).old, new=edit.new)
        found = on_orders(tryton, self.warehouse, {id_ for id_, _ in self.edits})
        self.stored: dict[Key, Purchased | Transferred] = {key_of(each.line): each for each in found}

    def check(self) -> None:
        """The conditions of `Inventory.move_stock` and `Ledger`."""
        if taken := {sku: -amount for sku, amount in net(self.entries).items() if amount < 0}:
            held = on_hand(self.tryton, self.warehouse, taken)
            if short := [sku for sku in taken if held[sku] < taken[sku]]:
                raise Refused(f"there is not enough of {short[0]} in {self.warehouse.code}")
        for (id_, sku), edit in self.edits.items():
            if self.line(id_, sku) != edit.old:
                raise Refused(f"{sku} on {id_} has changed meanwhile")
        for sku, (moves, amount) in self.off_orders.items():
            if total(moves) + amount < 0:
                raise Refused(f"what is on the way of {sku} has changed meanwhile")

    def line(self, purchase_id: str, sku: str) -> PurchaseLine | None:
        found = self.stored.get((purchase_id, sku))
        return found.line if found and found.line.quantity else None

    def changes(self, *, of_transfers: bool) -> list[tuple[PurchaseLine | None, PurchaseLine]]:
        """Each edited line as it stands, and as it becomes. One that goes becomes a closed line of nothing."""
        gone = {"quantity": Decimal(0), "received": Decimal(0), "status": "closed"}
        pairs = [(self.line(*key), edit.new) for key, edit in self.edits.items()]
        whole = [(old, line) for old, new in pairs if (line := new or (old and old.model_copy(update=gone)))]
        return [(old, new) for old, new in whole if bool(new.from_store) == of_transfers]

    @cached_property
    def off_orders(self) -> dict[str, tuple[list[Row], Decimal]]:
        """For each product whose `in_transit` moves by more than its lines do: its moves on no order, and that rest."""
        rest: defaultdict[str, Decimal] = defaultdict(Decimal)
        for entry in self.entries:
            rest[entry.sku] += entry.in_transit
        for (_, sku), edit in self.edits.items():
            rest[sku] += (edit.old.outstanding if edit.old else 0) - (edit.new.outstanding if edit.new else 0)
        skus = [sku for sku, amount in rest.items() if amount]
        moves = on_no_order(self.tryton, self.warehouse, skus) if skus else {}
        return {sku: (moves.get(sku, []), rest[sku]) for sku in skus}

    def moving(self, *kinds: MovementKind | None) -> list[Entry]:
        return [entry for entry in self.entries if entry.on_hand and entry.kind in kinds]

    def item(self, sku: str, amount: Decimal) -> Item:
        product = self._products[sku]
        if amount != round(amount, product["default_uom."]["digits"]):
            raise Refused(f"Tryton does not count {sku} in parts as small as that")
        return Item(product=product["id"], unit=product["default_uom."]["id"], quantity=amount)
