"""New purchases."""

from datetime import date
from decimal import Decimal
from typing import Any, Literal

from storeops_tryton.connection import Refused
from storeops_tryton.models import Row, Tryton
from storeops_tryton.steps.base import Document, Item, Save
from storeops_tryton.wire import money


class Ordered(Item):
    sku: str
    due: date | None


class Order(Document):
    model = "purchase.purchase"
    unfinished = ("draft", "quotation")
    step: Literal["order"] = "order"
    warehouse: int
    party: int
    day: date
    items: list[Ordered]

    def prepare(self, tryton: Tryton) -> None:
        if not self.found(tryton):
            self.created(tryton)

    def finish(self, tryton: Tryton, save: Save) -> None:
        # `process` makes the moves. Tryton would get to it from a queue, but a delivery may come first.
        self.press_through(
            tryton, {"draft": "quote", "quotation": "confirm", "confirmed": "process"}, "processing", "done"
        )

    def discard(self, tryton: Tryton) -> bool:
        if (purchase := self.found(tryton)) and purchase["state"] == "confirmed":
            self.press(tryton, purchase["id"], "draft")
        return super().discard(tryton)

    def values(self, tryton: Tryton) -> Row:
        """`create` fills nothing in, so Tryton is asked what its own form would: terms, prices and taxes."""
        head = {
            "company": tryton.user.company,
            "party": self.party,
            "warehouse": self.warehouse,
            "purchase_date": self.day,
        }
        terms = tryton.ask(self.model, "on_change_party", head)
        head |= {name: terms.get(name) for name in ("currency", "invoice_address", "payment_term")}
        if not head["invoice_address"]:
            raise Refused("the supplier has no address in Tryton")
        lines = [_line(tryton, head, item) for item in self.items]
        # An invoice on order would stay as it is through a short delivery or an undo.
        return head | {"invoice_method": "fulfillment", "lines": [("create", lines)]}


def _line(tryton: Tryton, head: Row, item: Ordered) -> Row:
    line: dict[str, Any] = item.model_dump(include=set(Item.model_fields)) | {"type": "line"}
    filled = tryton.ask("purchase.line", "on_change_product", line | {"purchase": head})
    price = filled.get("unit_price")
    return line | {
        "unit_price": money(_cost(tryton, head["currency"], item) if price is None else price),
        "product_supplier": filled.get("product_supplier"),
        "taxes": [("add", filled.get("taxes") or [])],
        "delivery_date_edit": True,
        "delivery_date_store": item.due,
    }


def _cost(tryton: Tryton, currency: int, item: Ordered) -> Decimal:
    cost: Decimal | None = tryton.get("product.product", item.product, "cost_price")["cost_price"]
    if not cost or currency != tryton.get("company.company", tryton.user.company, "currency")["currency"]:
        raise Refused(f"Tryton has no purchase price for {item.sku}")
    return cost
