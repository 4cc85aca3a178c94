"""Supplier shipments."""

from decimal import Decimal
from typing import Any, Literal

from storeops_skills.records import PurchaseLine
from storeops_tryton.connection import Refused
from storeops_tryton.models import Row, Tryton
from storeops_tryton.steps.base import Document, Item, Save, Step
from storeops_tryton.steps.expecting import bought, of_base_units, unordered_move
from storeops_tryton.warehouses import Warehouse

DELIVERY = "stock.shipment.in"
FREE = "free"


class Receive(Document):
    model = DELIVERY
    # Goods with no origin are those that the user confirmed as unordered or free.
    warnings = ("done",)
    step: Literal["receive"] = "receive"
    warehouse: Warehouse
    party: int
    ordered: list[tuple[PurchaseLine, Decimal]] = []
    unordered: list[Item] = []

    def values(self, tryton: Tryton) -> Row:
        here, moves = self.warehouse, list[Any]()
        for line, amount in self.ordered:
            found = bought(tryton, here, line, with_moves=True)
            if not (drafts := found.moves("draft")):
                raise Refused(f"{line.sku} on {line.purchase_id} has changed meanwhile")
            moves += [("add", [drafts[0]["id"]]), ("write", [drafts[0]["id"]], of_base_units(found, amount))]
        if self.unordered:
            source = tryton.get("party.party", self.party, "supplier_location")["supplier_location"]
            extra = [unordered_move(tryton, item, source, here, is_free=self.note == FREE) for item in self.unordered]
            moves.append(("create", extra))
        zones = {"warehouse": here.id, "warehouse_input": here.input, "warehouse_storage": here.storage}
        return zones | {"supplier": self.party, "incoming_moves": moves}

    def finish(self, tryton: Tryton, save: Save) -> None:
        self.press_through(tryton, {"draft": "receive", "received": "do"}, "done")


class TakeBack(Step):
    """Cancel a delivery, so that its purchase expects the goods again."""

    step: Literal["take_back"] = "take_back"
    shipment: int

    def finish(self, tryton: Tryton, save: Save) -> None:
        if self.discard(tryton):
            tryton.change(DELIVERY, "cancel", [self.shipment])
        for move in tryton.get(DELIVERY, self.shipment, "moves.origin", "moves.purchase_exception_state")["moves."]:
            model, _, id_ = (move["origin"] or "").partition(",")
            if model == "purchase.line" and not move["purchase_exception_state"]:
                tryton.change(model, "write", [int(id_)], {"moves_recreated": [("add", [move["id"]])]})

    def discard(self, tryton: Tryton) -> bool:
        return bool(tryton.get(DELIVERY, self.shipment, "state")["state"] != "cancelled")
