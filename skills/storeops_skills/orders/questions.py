"""Questions about online orders."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated

from storeops import Answer, Denial, Question, Reader, Refusal, Say, read_tool, skill
from storeops.slots import Choice, Dates, Period
from storeops_skills.backends import OrderLists
from storeops_skills.language.slots import OrderId, PhoneSuffix
from storeops_skills.orders.naming import not_found, order_find_ending
from storeops_skills.orders.tools import order_get
from storeops_skills.paging import Window
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.queries import OrderPage, OrderQuery
from storeops_skills.records import OrderStatus
from storeops_skills.shop import ShopCall


@skill("order.read", tools=[order_get, order_find_ending, product_get])
def order_query(reader: Reader, order_id: OrderId, phone_suffix: Annotated[str | None, PhoneSuffix()] = None) -> Say:
    if phone_suffix is None and not reader.may("order.manage"):
        return Question("ask_phone_suffix", "phone_suffix")
    order = reader.read(order_get(order_id, phone_suffix))
    if order is None:
        return not_found(reader, order_id) if phone_suffix is None else Denial("no_such_order")
    reader.settle(order_id=order.order_id)
    reader.mention("order", {order.order_id: order.order_id})
    products = products_by_sku(reader, [line.sku for line in order.lines])
    reader.mention("product", {sku: product.name for sku, product in products.items()})
    total = sum((line.amount for line in order.lines), Decimal(0))
    lines = [dict(line) | {"name": products[line.sku].name} for line in order.lines]
    data = order.model_dump(exclude={"phone"}) | {"lines": lines, "total": total, "value": total}
    return Answer("order", data, zone=reader.store.zone)


@read_tool("order.read")
def order_find(call: ShopCall, query: OrderQuery, limit: int) -> OrderPage | None:
    """Amounts are left out for a user who may not see sales. None if the backend cannot list orders."""
    if not call.backend.offers(OrderLists):
        return None
    page = call.backend.order_lists.list_orders(call, query, limit)
    if "sales.read" in call.member.permissions:
        return page
    return OrderPage(items=[o.model_copy(update={"amount": None}) for o in page.items], total=page.total, amount=None)


@skill("order.read", tools=[order_find])
def order_list(
    reader: Reader,
    status: Annotated[OrderStatus, Choice("pending: unpaid; paid: still to pick or ship")] | None = None,
    period: Annotated[Period, Dates("the days on which they were placed")] | None = None,
) -> Say:
    def midnight(day: date) -> datetime:
        return datetime.combine(day, time(), reader.store.zone)

    query = OrderQuery(
        statuses=(status,) if status else (),
        since=midnight(period.start) if period else None,
        before=midnight(period.end + timedelta(days=1)) if period else None,
        oldest_first=status == "paid",
    )
    window = Window.of(reader)
    found = reader.read(order_find(query, window.end))
    if found is None:
        return Refusal("declined")
    shown = window.cut(found.items)
    reader.mention("order", {order.order_id: order.order_id for order in shown})
    data = {"items": [order.model_dump(exclude_none=True) for order in shown], "total": found.total}
    return Answer(
        "orders",
        data if found.amount is None else data | {"value": found.amount},
        orders=shown,
        amount=found.amount,
        status=status,
        period=period,
        place=reader.store.name,
        zone=reader.store.zone,
        window=window.note(found.total),
    )
