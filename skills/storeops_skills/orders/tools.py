"""The order tools. A wrong phone suffix, another store's order and an unknown one all get the same denial."""

import hmac

from storeops import (
    Step,
    read_tool,
    write_tool,
)
from storeops_skills.orders.naming import find_order
from storeops_skills.records import Order, OrderStatus, Receipt
from storeops_skills.shop import ShopCall, receipt


@read_tool("order.read")
def order_get(call: ShopCall, order_id: str, phone_suffix: str | None = None) -> Order | None:
    """The phone number is only compared, and never leaves this tool."""
    order = find_order(call, order_id)
    if order is None or (phone_suffix is None and "order.manage" not in call.member.permissions):
        return None
    last_four = "".join(filter(str.isdigit, order.phone))[-4:]
    if phone_suffix is not None and not hmac.compare_digest(last_four.encode(), phone_suffix.encode()):
        return None
    return order.model_copy(update={"phone": ""})


def _restore_status(_: Receipt, order_id: str, old: OrderStatus, new: OrderStatus) -> Step[Receipt]:
    return order_set_status(order_id, new, old)


@write_tool("order.manage", verify=receipt, undo=_restore_status)
def order_set_status(call: ShopCall, order_id: str, old: OrderStatus, new: OrderStatus) -> Receipt:
    return call.backend.orders.set_order_status(call, order_id, old, new)
