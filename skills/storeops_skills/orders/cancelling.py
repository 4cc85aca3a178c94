"""Cancelling an online order."""

from typing import Self

from storeops import (
    Answer,
    Change,
    Made,
    Moved,
    Proposal,
    Reader,
    Refusal,
    Say,
    Verdict,
    Writer,
    skill,
)
from storeops_skills.language.slots import OrderId
from storeops_skills.orders.naming import not_found, order_find_ending
from storeops_skills.orders.tools import order_get, order_set_status
from storeops_skills.records import OrderStatus

_CANCELLABLE = ("pending", "paid")


class Cancellation(Change):
    order_id: str
    status: OrderStatus

    def check(self, reader: Reader) -> Verdict:
        order = reader.read(order_get(self.order_id))
        if order is None or order.status != self.status:
            return Moved()
        return Proposal("proposal", order=order) if order.status in _CANCELLABLE else Refusal("too_late", order=order)

    def commit(self, writer: Writer) -> Answer:
        writer.write(order_set_status(self.order_id, self.status, "cancelled"))
        return Answer("done", {"order_id": self.order_id, "status": "cancelled"}, was=self.status)

    def inverse(self, reader: Reader, made: Made) -> Change:
        return Reinstatement(order_id=self.order_id, status=self.status)

    def difference(self, reader: Reader, earlier: Self, made: Made) -> list[Change]:
        return [earlier.inverse(reader, made), self]


class Reinstatement(Change):
    order_id: str
    status: OrderStatus

    def check(self, reader: Reader) -> Verdict:
        order = reader.read(order_get(self.order_id))
        if order is None or order.status != "cancelled":
            return Moved()
        return Proposal("reinstate", None, Say("maybe_refunded") if self.status == "paid" else None, change=self)

    def commit(self, writer: Writer) -> Answer:
        writer.write(order_set_status(self.order_id, "cancelled", self.status))
        return Answer("reinstated", {"order_id": self.order_id, "status": self.status})

    def inverse(self, reader: Reader, made: Made) -> Change:
        return Cancellation(order_id=self.order_id, status=self.status)


@skill(
    "order.manage", tools=[order_get, order_find_ending, order_set_status], change=Cancellation, covers=["order_query"]
)
def order_cancel(reader: Reader, order_id: OrderId) -> Say | Cancellation:
    order = reader.read(order_get(order_id))
    if order is None:
        return not_found(reader, order_id)
    reader.settle(order_id=order.order_id)
    if order.status == "cancelled":
        return Answer("already", {"order_id": order.order_id, "status": order.status})
    return Cancellation(order_id=order.order_id, status=order.status)
