"""Questions about online orders."""

from typing import Annotated

from storeops import (
    Answer,
    Denial,
    Question,
    Reader,
    Say,
    skill,
)
from storeops_skills.language.slots import OrderId, PhoneSuffix
from storeops_skills.orders.tools import order_get
from storeops_skills.products.tools import product_get, products_by_sku


@skill("order.read", tools=[order_get, product_get])
def order_query(
    reader: Reader,
    order_id: OrderId,
    phone_suffix: Annotated[str | None, PhoneSuffix()] = None,
) -> Say:
    if phone_suffix is None and not reader.may("order.manage"):
        return Question("ask_phone_suffix", "phone_suffix")
    order = reader.read(order_get(order_id, phone_suffix))
    if order is None:
        return Denial("no_such_order")
    reader.settle(order_id=order.order_id)
    return Answer(
        "order",
        order.model_dump(exclude={"phone"}),
        zone=reader.store.zone,
        products=products_by_sku(reader, [line.sku for line in order.lines]),
    )
