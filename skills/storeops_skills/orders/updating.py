"""Marking an online order as shipped or delivered. Nothing of the customer or the goods is read."""

from typing import Annotated, Literal, Self

from pydantic import Field

from storeops import (
    Answer,
    Change,
    Frozen,
    Made,
    Moved,
    Proposal,
    Question,
    Reader,
    Refusal,
    Say,
    Step,
    Verdict,
    Writer,
    read_tool,
    skill,
    write_tool,
)
from storeops.slots import Choice, Words
from storeops.sql import ID_LENGTH
from storeops_skills.backends import AfterSales
from storeops_skills.language.slots import OrderId
from storeops_skills.orders.naming import find_order, not_found, order_find_ending
from storeops_skills.records import Progress, Receipt
from storeops_skills.shop import ShopCall, receipt

_STEPS = {("paid", "shipped"), ("paid", "delivered"), ("shipped", "delivered")}
_SENT = ("shipped", "delivered")


class Tracked(Frozen):
    order_id: str
    progress: Progress
    has_open_case: bool


@read_tool("order.update")
def order_get_progress(call: ShopCall, order_id: str) -> Tracked | None:
    order, shop = find_order(call, order_id), call.backend
    if order is None:
        return None
    cases = shop.aftersales.cases(call, order.order_id) if shop.offers(AfterSales) else []
    return Tracked(
        order_id=order.order_id, progress=order.progress, has_open_case=any(c.status == "open" for c in cases)
    )


def _restore(_: Receipt, order_id: str, old: Progress, new: Progress) -> Step[Receipt]:
    return order_set_progress(order_id, new, old)


@write_tool("order.update", verify=receipt, undo=_restore)
def order_set_progress(call: ShopCall, order_id: str, old: Progress, new: Progress) -> Receipt:
    return call.backend.fulfilment.set_progress(call, order_id, old, new)


class Dispatch(Change):
    order_id: str
    old: dict[str, str]
    new: dict[str, str]
    """The status, and only those other fields of `Progress` that were given."""
    restoring: bool = False

    def check(self, reader: Reader) -> Verdict:
        found = reader.read(order_get_progress(self.order_id))
        if found is None or found.progress != found.progress.model_copy(update=self.old):
            return Moved()
        was, status = self.old["status"], self.new["status"]
        if not self.restoring and was != status and (was, status) not in _STEPS:
            return Refusal("wrong_step", order_id=self.order_id, was=was, status=status)
        if status not in _SENT and found.has_open_case:
            return Refusal("has_case", order_id=self.order_id)
        return Proposal("proposal", change=self)

    def commit(self, writer: Writer) -> Answer:
        found = writer.read(order_get_progress(self.order_id))
        held = found.progress.model_dump() if found else {}
        old, new = (Progress.model_validate(held | fields) for fields in (self.old, self.new))
        writer.write(order_set_progress(self.order_id, old, new))
        return Answer("done", {"order_id": self.order_id, **self.new}, new=self.new)

    def inverse(self, reader: Reader, made: Made) -> Change:
        return Dispatch(order_id=self.order_id, old=self.new, new=self.old, restoring=True)

    def difference(self, reader: Reader, earlier: Self, made: Made) -> list[Change]:
        if earlier.order_id != self.order_id:
            return [earlier.inverse(reader, made), self]
        # Only a step that this user's own change took may be taken back.
        is_own = self.old["status"] == earlier.new["status"] != earlier.old["status"]
        return [self.model_copy(update={"restoring": is_own})]


_Typed = Annotated[str, Field(min_length=1, max_length=ID_LENGTH)]


@skill(
    "order.update",
    tools=[order_get_progress, order_find_ending, order_set_progress],
    change=Dispatch,
    covers=["order_query"],
)
def order_update(
    reader: Reader,
    order_id: OrderId,
    status: Annotated[Literal["shipped", "delivered"] | None, Choice("delivered includes collected")] = None,
    carrier: Annotated[_Typed | None, Words(description="the carrier's name")] = None,
    tracking_no: Annotated[_Typed | None, Words(description="the tracking number")] = None,
) -> Say | Dispatch:
    found = reader.read(order_get_progress(order_id))
    if found is None:
        return not_found(reader, order_id)
    reader.settle(order_id=found.order_id)
    held = found.progress.model_dump()
    given = {name: text.strip() for name, text in (("carrier", carrier), ("tracking_no", tracking_no)) if text}
    if status is None and not given:
        return Question("ask_status", "status", order_id=found.order_id)
    new = {"status": status or (held["status"] if held["status"] in _SENT else "shipped")} | given
    old = {name: held[name] for name in new}
    if old == new:
        return Answer("already", {"order_id": found.order_id, "status": new["status"]})
    # Showing what it replaces would give a tracking number away without the customer's phone digits.
    if old.get("tracking_no", "") not in ("", new.get("tracking_no")) and not reader.may("order.manage"):
        return Refusal("has_tracking", order_id=found.order_id)
    return Dispatch(order_id=found.order_id, old=old, new=new)
