"""An order may be named by the last four or more digits of its id."""

from storeops import Denial, Option, Question, Reader, read_tool
from storeops_skills.backends import Fulfilment
from storeops_skills.records import Order
from storeops_skills.shop import ShopCall

_FEWEST_DIGITS = 4
_OPTIONS = 10


def find_order(call: ShopCall, typed: str) -> Order | None:
    """A whole id wins over an ending, and an ending must fit just one of this store's orders."""
    orders = call.backend.orders
    if order := orders.order(call, typed):
        return order
    fitting = _ending_in(call, typed)
    return orders.order(call, fitting[0]) if len(fitting) == 1 else None


def _ending_in(call: ShopCall, typed: str) -> list[str]:
    is_ending = len(typed) >= _FEWEST_DIGITS and typed.isascii() and typed.isdigit()
    if not is_ending or not call.backend.offers(Fulfilment):
        return []
    return list(call.backend.fulfilment.orders_ending(call, typed, _OPTIONS))


@read_tool("order.read")
def order_find_ending(call: ShopCall, typed: str) -> list[str]:
    return _ending_in(call, typed)


def not_found(reader: Reader, typed: str, slot: str = "order_id") -> Question | Denial:
    """For a skill that needs no phone digits. It needs `order_find_ending` among its tools."""
    fitting = reader.read(order_find_ending(typed))
    if len(fitting) < 2:
        return Denial("no_such_order")
    return Question("which_order", slot, [Option(id=id_, label=id_) for id_ in fitting], typed=typed, ids=fitting)
