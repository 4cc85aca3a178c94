"""Internal shipments: losses, and goods between stores."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from storeops_tryton.connection import Refused
from storeops_tryton.models import Row, Tryton
from storeops_tryton.steps.base import Document, Item, Save, Step
from storeops_tryton.transfers import SHIPMENT
from storeops_tryton.wire import quantity


class Shifted(Item):
    origin: str | None = None


class Shift(Document):
    """Goods from one location to another."""

    model = SHIPMENT
    unfinished = ("draft", "waiting", "assigned", "packed")
    step: Literal["shift"] = "shift"
    source: int
    target: int
    items: list[Shifted]
    is_transfer: bool = False
    """It is then left on the way."""

    def values(self, tryton: Tryton) -> Row:
        ends = {"from_location": self.source, "to_location": self.target}
        moves = [item.model_dump() | ends | {"company": tryton.user.company} for item in self.items]
        return ends | {"moves": [("create", moves)]}

    def finish(self, tryton: Tryton, save: Save) -> None:
        buttons = {"draft": "wait", "waiting": "assign_try", "assigned": "do"}
        if self.is_transfer:
            self.press_through(tryton, buttons | {"assigned": "pack", "packed": "ship"}, "shipped", "done")
        else:
            self.press_through(tryton, buttons, "done")

    def stuck_at(self, state: str) -> str:
        return "Tryton has not enough that is free: some is reserved" if state == "waiting" else super().stuck_at(state)


class Incoming(BaseModel):
    """A transfer's incoming move, as it was and as it becomes."""

    id: int
    unit: int
    was: Decimal
    quantity: Decimal
    due: date | None


class Settle(Step):
    """A change to a transfer that is on the way. With `is_over`, what its incoming moves then hold arrives."""

    step: Literal["settle"] = "settle"
    shipment: int
    moves: list[Incoming]
    reference: str | None = None
    is_over: bool = False

    def finish(self, tryton: Tryton, save: Save) -> None:
        state, held = self._found(tryton)
        if state == "shipped" and all(held[move.id] in (move.was, move.quantity) for move in self.moves):
            edits = [
                ("write", [move.id], {"unit": move.unit, "quantity": move.quantity, "planned_date": move.due})
                for move in self.moves
            ]
            named = {"reference": self.reference} if self.reference else {}
            tryton.change(SHIPMENT, "write", [self.shipment], {"incoming_moves": edits} | named)
            if self.is_over:  # Less may arrive than left, and the user has confirmed that.
                tryton.change(SHIPMENT, "do", [self.shipment], accepting=["check_quantity_product"])
        elif state != "done" or any(held[move.id] != move.quantity for move in self.moves):
            raise Refused("the transfer has changed meanwhile")

    def discard(self, tryton: Tryton) -> bool:
        state, held = self._found(tryton)
        return state == "shipped" and all(held[move.id] == move.was for move in self.moves)

    def _found(self, tryton: Tryton) -> tuple[str, dict[int, Decimal]]:
        shipment = tryton.get(SHIPMENT, self.shipment, "state", "moves.internal_quantity")
        return shipment["state"], {move["id"]: quantity(move["internal_quantity"]) for move in shipment["moves."]}
