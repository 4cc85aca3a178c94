"""Reading transfers: internal shipments that have left another warehouse for this one.

Goods on the way lie in Tryton's transit location. A shipment is done all at once, so a part that arrives early or
goes back is a shipment of its own, whose moves have the incoming move as their origin.
"""

from dataclasses import dataclass

from storeops_skills.records import PurchaseLine
from storeops_tryton.models import Domain, Row, Tryton
from storeops_tryton.purchases import total
from storeops_tryton.references import order_id
from storeops_tryton.warehouses import Warehouse, store_id_of

SHIPMENT = "stock.shipment.internal"
_MOVE = ("state", "internal_quantity", "from_location", "to_location")
_FIELDS = (
    "number", "reference", "state", "effective_start_date", "from_location", "to_location", "transit_location",
    "warehouse.code", "warehouse.name", "moves.planned_date", "moves.product.code", "moves.product.default_uom",
    "moves.product.type", *(f"moves.{field}" for field in _MOVE),
    *(f"moves.outcome_moves.{field}" for field in _MOVE),
)  # fmt: skip


@dataclass(frozen=True)
class Transferred:
    """One product of one shipment."""

    shipment: Row
    sku: str

    @property
    def incoming(self) -> list[Row]:
        return self._moves("from_location")

    @property
    def line(self) -> PurchaseLine:
        place = self.shipment["to_location"]
        early = [part for move in self.incoming for part in move["outcome_moves."] if part["to_location"] == place]
        received = total(move for move in (*self.incoming, *early) if move["state"] == "done")
        outstanding = total(move for move in self.incoming if move["state"] != "done")
        return PurchaseLine(
            purchase_id=order_id(self.shipment, "TR"),
            sku=self.sku,
            from_store=store_id_of(self.shipment["warehouse."]),
            ordered=self.shipment["effective_start_date"],
            due=self.incoming[0]["planned_date"],
            quantity=received + outstanding if outstanding else total(self._moves("to_location")),
            received=received,
            status="open" if outstanding else "closed",
        )

    def _moves(self, end_in_transit: str) -> list[Row]:
        own = (move for move in self.shipment["moves."] if move["product."]["code"] == self.sku)
        transit = self.shipment["transit_location"]
        return [move for move in own if move[end_in_transit] == transit and move["state"] != "cancelled"]


def transferred(tryton: Tryton, to: Warehouse, where: Domain) -> list[Transferred]:
    """`where` narrows the shipments."""
    has_left = [("state", "in", ["shipped", "done"]), ("internal_transit_location", "!=", None)]
    domain = [to.holds("to_location"), ("company", "=", tryton.user.company), has_left, where]
    return [
        each
        for shipment in tryton.find(SHIPMENT, domain, _FIELDS)
        for sku in dict.fromkeys(m["product."]["code"] for m in shipment["moves."] if m["product."]["type"] == "goods")
        if sku and (each := Transferred(shipment, sku)).incoming
    ]
