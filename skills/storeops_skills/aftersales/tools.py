"""The after-sales tools."""

from storeops import (
    Frozen,
    read_tool,
    write_tool,
)
from storeops_skills.records import Case, OrderStatus, Receipt
from storeops_skills.shop import ShopCall, receipt


class Standing(Frozen):
    """An order's after-sales cases, with no more of the order than its status."""

    order_id: str
    status: OrderStatus
    cases: list[Case]


@read_tool("aftersale.handle")
def aftersale_get(call: ShopCall, reference: str) -> Standing | None:
    """By the id of an order or of a case."""
    cases = list(call.backend.aftersales.cases(call, reference))
    order = call.backend.orders.order(call, cases[0].order_id if cases else reference)
    return Standing(order_id=order.order_id, status=order.status, cases=cases) if order else None


@write_tool("aftersale.handle", verify=receipt, undo=None)
def aftersale_create(call: ShopCall, order_id: str, reason: str) -> Receipt:
    return call.backend.aftersales.open_case(call, order_id, reason)
