"""Opening an after-sales case."""

from typing import Annotated, Self

from storeops import (
    Answer,
    Change,
    Made,
    Proposal,
    Question,
    Reader,
    Refusal,
    Say,
    Verdict,
    Writer,
    skill,
)
from storeops.slots import Text
from storeops_skills.aftersales.tools import (
    Standing,
    aftersale_can_change,
    aftersale_create,
    aftersale_get,
    aftersale_remove,
)
from storeops_skills.language.slots import OrderId
from storeops_skills.orders.naming import not_found, order_find_ending


class NewCase(Change):
    order_id: str
    reason: str

    def check(self, reader: Reader) -> Verdict:
        standing = reader.read(aftersale_get(self.order_id))
        refusal = _obstacle(standing) if standing else Refusal("no_such_order")
        return refusal or Proposal("proposal", order_id=self.order_id, reason=self.reason)

    def commit(self, writer: Writer) -> Answer:
        made = writer.write(aftersale_create(self.order_id, self.reason))
        return Answer("done", {"case_id": made.reference}, order_id=self.order_id)

    def inverse(self, reader: Reader, made: Made) -> Change | Refusal:
        if not reader.read(aftersale_can_change()):
            return Refusal("cannot_remove")
        return CaseRemoval(case_id=made.data["case_id"], order_id=self.order_id, reason=self.reason)

    def difference(self, reader: Reader, earlier: Self, made: Made) -> list[Change] | Refusal:
        standing = reader.read(aftersale_get(earlier.order_id))
        wrong = (
            next((c for c in standing.cases if (c.status, c.reason) == ("open", earlier.reason.strip())), None)
            if standing
            else None
        )
        if wrong is None or not reader.read(aftersale_can_change()):
            return Refusal("cannot_remove" if wrong else "case_decided")
        return [CaseRemoval(case_id=wrong.case_id, order_id=earlier.order_id, reason=earlier.reason), self]


class CaseRemoval(Change):
    """A case that was opened by mistake goes altogether. The history keeps that it was there."""

    case_id: str
    order_id: str
    reason: str

    def check(self, reader: Reader) -> Verdict:
        standing = reader.read(aftersale_get(self.case_id))
        if standing is None or not any((c.case_id, c.status) == (self.case_id, "open") for c in standing.cases):
            return Refusal("case_decided")
        return Proposal("remove", change=self)

    def commit(self, writer: Writer) -> Answer:
        writer.write(aftersale_remove(self.case_id))
        return Answer("removed", {"case_id": self.case_id}, order_id=self.order_id)

    def inverse(self, reader: Reader, made: Made) -> Change:
        return NewCase(order_id=self.order_id, reason=self.reason)


def _obstacle(standing: Standing) -> Refusal | None:
    if standing.status not in ("shipped", "delivered"):
        return Refusal("not_shipped", order=standing)
    already = next((case for case in standing.cases if case.status == "open"), None)
    return Refusal("already_open", case=already) if already else None


@skill(
    "aftersale.handle",
    tools=[aftersale_get, order_find_ending, aftersale_can_change, aftersale_create, aftersale_remove],
    change=NewCase,
    covers=[
        "order_query",
        "aftersale_query",
        "inventory_adjust_stock",
        "inventory_receive",
        "handoff",
        "knowledge_answer",
    ],
)
def aftersale_open(
    reader: Reader,
    order_id: OrderId,
    reason: Annotated[str | None, Text(description="why, in the user's words")] = None,
) -> Say | NewCase:
    standing = reader.read(aftersale_get(order_id))
    if standing is None:
        return not_found(reader, order_id)
    reader.settle(order_id=standing.order_id)
    # The rules come first, so that nobody is asked for a reason in vain.
    if refusal := _obstacle(standing):
        return refusal
    return NewCase(order_id=standing.order_id, reason=reason) if reason else Question("ask_reason", "reason")
