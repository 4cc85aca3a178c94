"""Opening an after-sales case."""

from typing import Annotated

from storeops import (
    Answer,
    Change,
    Denial,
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
from storeops_skills.aftersales.tools import Standing, aftersale_create, aftersale_get
from storeops_skills.language.slots import OrderId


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


def _obstacle(standing: Standing) -> Refusal | None:
    if standing.status not in ("shipped", "delivered"):
        return Refusal("not_shipped", order=standing)
    already = next((case for case in standing.cases if case.status == "open"), None)
    return Refusal("already_open", case=already) if already else None


@skill(
    "aftersale.handle",
    tools=[aftersale_get, aftersale_create],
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
        return Denial("no_such_order")
    reader.settle(order_id=standing.order_id)
    # The rules come first, so that nobody is asked for a reason in vain.
    if refusal := _obstacle(standing):
        return refusal
    return NewCase(order_id=standing.order_id, reason=reason) if reason else Question("ask_reason", "reason")
