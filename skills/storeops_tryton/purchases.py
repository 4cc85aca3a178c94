"""Reading purchases. A confirmed line's own figures never change, so its stock moves say how it stands.

Done moves have been received, and the others are outstanding unless they are cancelled. A cancelled move that keeps
its planned date was ordered and will not come. One with none was taken off the order, and counts for nothing.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from storeops_skills.records import PurchaseLine
from storeops_tryton.catalogue import in_base_units
from storeops_tryton.models import Domain, Row, Tryton
from storeops_tryton.references import order_id
from storeops_tryton.wire import quantity

_MOVE = ("state", "internal_quantity", "planned_date", "shipment")
_FIELDS = (
    "quantity", "unit.factor", "unit_price", "delivery_date", "moves_ignored", "moves_recreated",
    "product.code", "product.default_uom.factor", *(f"moves.{field}" for field in _MOVE),
    *(f"purchase.{field}" for field in ("number", "reference", "state", "purchase_date", "currency", "party.name")),
)  # fmt: skip
_CONFIRMED = ["confirmed", "processing", "done"]


def total(moves: Iterable[Row]) -> Decimal:
    return quantity(sum(move["internal_quantity"] for move in moves))


@dataclass(frozen=True)
class Purchased:
    """One product of one purchase."""

    rows: list[Row]
    """Its lines in Tryton: one, unless the product was entered twice."""

    @property
    def purchase(self) -> Row:
        purchase: Row = self.rows[0]["purchase."]
        return purchase

    @property
    def ordered(self) -> Decimal:
        base = self.rows[0]["product."]["default_uom."]
        return sum((in_base_units(row["quantity"], row["unit."], base) for row in self.rows), Decimal(0))

    def moves(self, *states: str) -> list[Row]:
        """Leaving out the cancelled ones that others have replaced."""
        standing = (move for row in self.rows for move in row["moves."] if move["id"] not in row["moves_recreated"])
        return sorted((move for move in standing if move["state"] in states), key=lambda move: move["id"])

    @property
    def line(self) -> PurchaseLine:
        done, expected, cancelled = self.moves("done"), self.moves("draft", "staging"), self.moves("cancelled")
        dropped = [move for move in cancelled if move["planned_date"]]
        # Tryton makes the moves from a queue, so for a while there may be none.
        outstanding = self.ordered if self.purchase["state"] == "confirmed" else total(expected)
        dated = expected or dropped or done[-1:]
        return PurchaseLine(
            purchase_id=order_id(self.purchase, "PO"),
            sku=self.rows[0]["product."]["code"],
            supplier=self.purchase["party."]["name"],
            ordered=self.purchase["purchase_date"],
            due=dated[0]["planned_date"] if dated else self.rows[0]["delivery_date"],
            quantity=total(done) + (outstanding or total(dropped)),
            received=total(done),
            status="open" if outstanding else "closed",
        )


def purchased(tryton: Tryton, warehouse_id: int, where: Domain) -> list[Purchased]:
    """`where` narrows the purchase lines."""
    purchase = [("warehouse", "=", warehouse_id), ("company", "=", tryton.user.company), ("state", "in", _CONFIRMED)]
    domain = [("purchase", "where", purchase), ("quantity", ">", 0), where]
    alike: dict[tuple[int, int], list[Row]] = {}
    for row in tryton.find("purchase.line", domain, _FIELDS):
        alike.setdefault((row["purchase."]["id"], row["product."]["id"]), []).append(row)
    return [Purchased(rows) for rows in alike.values()]
