"""Counts. An inventory has no reference, so its id is made durable before it is confirmed."""

from typing import Literal

from storeops_tryton.connection import Refused
from storeops_tryton.models import Row, Tryton
from storeops_tryton.steps.base import Item, Save, Step
from storeops_tryton.wire import quantity

_MODEL = "stock.inventory"


class Count(Step):
    step: Literal["count"] = "count"
    location: int
    differences: list[Item]
    is_begun: bool = False
    inventory: int | None = None

    def finish(self, tryton: Tryton, save: Save) -> None:
        # A draft from an earlier attempt expects the stock of that moment, so it is made again.
        if self.is_begun and not self.discard(tryton):
            return
        self.is_begun, self.inventory = True, None
        save()
        lines = [{"product": item.product} for item in self.differences]
        values = {"location": self.location, "company": tryton.user.company, "lines": [("create", lines)]}
        self.inventory = tryton.create(_MODEL, values)
        save()
        # Tryton books the count less what it expected. So the confirmed difference holds, whatever is sold meanwhile.
        differences, counts = {item.product: item.quantity for item in self.differences}, []
        for line in tryton.get(_MODEL, self.inventory, "lines.product", "lines.expected_quantity")["lines."]:
            counted = quantity(line["expected_quantity"]) + differences[line["product"]]
            if counted < 0:
                raise Refused("some of that stock lies in other locations, so count it in Tryton")
            counts += [[line["id"]], {"quantity": counted}]
        tryton.change("stock.inventory.line", "write", *counts)
        tryton.change(_MODEL, "confirm", [self.inventory])
        if not self._is_done(tryton):
            raise Refused("Tryton keeps the count as a draft")

    def discard(self, tryton: Tryton) -> bool:
        if self._is_done(tryton):
            return False
        # By their products, since a crash may have come between making one and noting its id.
        own = [("create_uid", "=", tryton.user.id), ("location", "=", self.location), ("state", "=", "draft")]
        if drafts := [draft["id"] for draft in tryton.find(_MODEL, own, ["lines.product"]) if self._is_like(draft)]:
            tryton.change(_MODEL, "delete", drafts)
        return True

    def _is_done(self, tryton: Tryton) -> bool:
        done = [("id", "=", self.inventory), ("state", "=", "done")]
        return self.inventory is not None and bool(tryton.find(_MODEL, done, ["state"]))

    def _is_like(self, draft: Row) -> bool:
        return {line["product"] for line in draft["lines."]} == {item.product for item in self.differences}
