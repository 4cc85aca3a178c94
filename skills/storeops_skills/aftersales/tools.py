"""The after-sales tools."""

from storeops import (
    Frozen,
    Step,
    read_tool,
    write_tool,
)
from storeops_skills.backends import CaseDecisions
from storeops_skills.orders.naming import find_order
from storeops_skills.records import Case, CaseStatus, OrderStatus, Receipt
from storeops_skills.shop import ShopCall, receipt


class Standing(Frozen):
    """An order's after-sales cases, with no more of the order than its status."""

    order_id: str
    status: OrderStatus
    cases: list[Case]


@read_tool("aftersale.handle")
def aftersale_get(call: ShopCall, reference: str) -> Standing | None:
    """By the id of an order or of a case, or by the end of an order's."""
    cases = list(call.backend.aftersales.cases(call, reference))
    order = find_order(call, cases[0].order_id if cases else reference)
    if order is None:
        return None
    if not cases and order.order_id.lower() != reference.lower():
        cases = list(call.backend.aftersales.cases(call, order.order_id))
    return Standing(order_id=order.order_id, status=order.status, cases=cases)


@read_tool("aftersale.handle")
def aftersale_can_change(call: ShopCall) -> bool:
    return call.backend.offers(CaseDecisions)


@write_tool("aftersale.handle", verify=receipt, undo=None)
def aftersale_create(call: ShopCall, order_id: str, reason: str) -> Receipt:
    return call.backend.aftersales.open_case(call, order_id, reason)


@write_tool("aftersale.handle", verify=receipt, undo=None)
def aftersale_remove(call: ShopCall, case_id: str) -> Receipt:
    return call.backend.decisions.set_case_status(call, case_id, "open", None)


def _restore_status(_: Receipt, case_id: str, old: CaseStatus, new: CaseStatus) -> Step[Receipt]:
    return aftersale_set_status(case_id, new, old)


@write_tool("order.manage", verify=receipt, undo=_restore_status)
def aftersale_set_status(call: ShopCall, case_id: str, old: CaseStatus, new: CaseStatus) -> Receipt:
    return call.backend.decisions.set_case_status(call, case_id, old, new)
