"""Approving, rejecting or closing an after-sales case. No money moves."""

from typing import Annotated, Literal, Self

from storeops import (
    Answer,
    Change,
    Made,
    Moved,
    Option,
    Proposal,
    Question,
    Reader,
    Refusal,
    Say,
    Verdict,
    Writer,
    skill,
)
from storeops.slots import Choice, Slot
from storeops_skills.aftersales.tools import aftersale_get, aftersale_set_status
from storeops_skills.orders.naming import not_found, order_find_ending
from storeops_skills.records import CaseStatus

_RESULTS: dict[str, CaseStatus] = {"approve": "approved", "reject": "rejected", "close": "closed"}


class CaseDecision(Change):
    case_id: str
    old: CaseStatus
    new: CaseStatus
    restoring: bool = False

    def check(self, reader: Reader) -> Verdict:
        standing = reader.read(aftersale_get(self.case_id))
        case = next((each for each in standing.cases if each.case_id == self.case_id), None) if standing else None
        if case is None or case.status != self.old:
            return Moved()
        if not self.restoring and self.old != "open" and self.new != "closed":
            return Refusal("decided", case=case)
        of_order = reader.read(aftersale_get(case.order_id)) if self.new == "open" else None
        if of_order and (other := next((each for each in of_order.cases if each.status == "open"), None)):
            return Refusal("another_open", case=other)
        return Proposal("proposal", case=case, status=self.new)

    def commit(self, writer: Writer) -> Answer:
        writer.write(aftersale_set_status(self.case_id, self.old, self.new))
        return Answer("done", {"case_id": self.case_id, "status": self.new})

    def inverse(self, reader: Reader, made: Made) -> Change:
        return CaseDecision(case_id=self.case_id, old=self.new, new=self.old, restoring=True)

    def difference(self, reader: Reader, earlier: Self, made: Made) -> list[Change]:
        if earlier.case_id != self.case_id:
            return [earlier.inverse(reader, made), self]
        return [self.model_copy(update={"old": earlier.new, "restoring": earlier.old == "open"})]


@skill(
    "order.manage",
    tools=[aftersale_get, order_find_ending, aftersale_set_status],
    change=CaseDecision,
    covers=["aftersale_query"],
)
def aftersale_decide(
    reader: Reader,
    reference: Annotated[str, Slot("order", "case", description="an order's or a case's id", carries=True)],
    decision: Annotated[Literal["approve", "reject", "close"] | None, Choice("what to do with the case")] = None,
) -> Say | CaseDecision:
    standing = reader.read(aftersale_get(reference))
    if standing is None:
        return not_found(reader, reference, "reference")
    if not standing.cases:
        return Refusal("no_case", order_id=standing.order_id)
    cases = standing.cases
    cases = [c for c in cases if c.status == "open"] or [c for c in cases if c.status != "closed"] or cases
    if len(cases) > 1:
        options = [Option(id=case.case_id, label=case.case_id) for case in cases]
        return Question("which_case", "reference", options, cases=cases)
    (case,) = cases
    reader.settle(reference=None, case_id=case.case_id, order_id=case.order_id)
    if decision is None:
        return Question("ask_decision", "decision", case=case)
    if case.status == _RESULTS[decision]:
        return Answer("already", {"case_id": case.case_id, "status": case.status})
    return CaseDecision(case_id=case.case_id, old=case.status, new=_RESULTS[decision])
