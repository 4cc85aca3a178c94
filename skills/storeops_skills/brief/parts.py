"""The day's brief. Each part is left out if the user may not see it or the backend cannot give it."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Any, NamedTuple

from storeops import Answer, Reader, Refusal, Say, approval_waiting, approvals_awaiting, read_tool, skill
from storeops.slots import Dates, Period
from storeops_skills.aftersales.questions import aftersale_find_open
from storeops_skills.backends import Ledger, Promotions
from storeops_skills.figures.tools import sales_get_totals
from storeops_skills.inventory.lists import inventory_find_expiring, inventory_find_low
from storeops_skills.inventory.questions import cover_since
from storeops_skills.money import in_currency
from storeops_skills.orders.questions import order_find
from storeops_skills.products.price_changes import product_find_price_changes
from storeops_skills.queries import FigureQuery, Group, OrderQuery, Selection, StockQuery
from storeops_skills.records import Promotion, PurchaseFilter
from storeops_skills.selecting import product_name_groups
from storeops_skills.shop import ShopCall

_NAMED = 3


class Part(NamedTuple):
    """`skill` and `slots` are the request that its button makes."""

    name: str
    size: int
    skill: str
    slots: Mapping[str, Any] = {}
    skus: list[str] = []
    labels: list[str] = []


class Delivery(NamedTuple):
    purchase_id: str
    supplier: str
    from_store: str
    is_late: bool


@read_tool("stock.read")
def purchase_find_due(call: ShopCall) -> list[Delivery] | None:
    """The orders and transfers with something due by today. None if the backend keeps none."""
    if not call.backend.offers(Ledger):
        return None
    lines = call.backend.ledger.purchase_lines(call, call.store_id, PurchaseFilter(due_by=call.today))
    return sorted({Delivery(e.purchase_id, e.supplier, e.from_store, e.due < call.today) for e in lines if e.due})


@read_tool("promotion.read")
def promotion_find_turning(call: ShopCall) -> list[Promotion] | None:
    """Those whose first or last day is today."""
    if not call.backend.offers(Promotions):
        return None
    return [each for each in call.backend.promotions.promotions(call) if call.today in (each.starts, each.ends)]


@skill(
    "stock.read",
    tools=[
        inventory_find_low,
        inventory_find_expiring,
        purchase_find_due,
        order_find,
        aftersale_find_open,
        approval_waiting,
        product_find_price_changes,
        promotion_find_turning,
        sales_get_totals,
        product_name_groups,
    ],
)
def daily_brief(reader: Reader, day: Annotated[Period, Dates("the day, if one is named")] | None = None) -> Say:
    if day and not day.start <= reader.today <= day.end:
        return Refusal("only_today")
    parts = [*_stock(reader), *_deliveries(reader), *_customers(reader), *_approvals(reader), *_prices(reader)]
    skus = list(dict.fromkeys(sku for part in parts for sku in part.skus))
    groups = [Group(kind="product", id=sku) for sku in skus]
    names = dict(zip(skus, reader.read(product_name_groups(groups, reader.language)) if skus else [], strict=True))
    to_do = [part for part in parts if part.size]
    for part in to_do:
        reader.offer(Say("button", name=part.name, count=part.size), part.skill, **part.slots)
    data: dict[str, Any] = {"parts": {part.name: part.size for part in parts}}
    sales = _sales(reader)
    return Answer(
        "brief",
        data | ({"value": sales.values["amount"]} if sales else {}),
        place=reader.store.name,
        today=reader.today,
        lines=[(part, _some_of(part, names)) for part in to_do],
        days=reader.settings.expiring_days,
        sales=sales,
    )


def _some_of(part: Part, names: Mapping[str, str]) -> Say:
    labels = part.labels[:_NAMED] or [names[sku] for sku in part.skus]
    distinct = list(dict.fromkeys(labels))  # A product may have several batches.
    return Say("some_names", names=distinct, total=part.size - len(labels) + len(distinct))


def _stock(reader: Reader) -> Iterator[Part]:
    for level in ("out", "low"):
        if found := reader.read(inventory_find_low(StockQuery(level=level, since=cover_since(reader)), _NAMED)):
            slots = {"level": "out"} if level == "out" else {}
            yield Part(level, found.total, "inventory_low_stock", slots, [item.sku for item in found.items])
    for name, days in (("expired", -1), ("expiring", reader.settings.expiring_days)):
        by, slots = reader.today + timedelta(days=days), {"expired": "true"} if days < 0 else {}
        if batches := reader.read(inventory_find_expiring(by, Selection(), _NAMED)):
            yield Part(name, batches.total, "inventory_expiring", slots, [batch.sku for batch in batches.items])


def _deliveries(reader: Reader) -> Iterator[Part]:
    found = reader.read(purchase_find_due())
    for name, slots in (("late", {"overdue": "true"}), ("due", {"due": reader.today})) if found is not None else ():
        some = {each.purchase_id: each for each in found or () if each.is_late == (name == "late")}
        labels = [
            f"{id_} {reader.store_name(each.from_store) if each.from_store else each.supplier}".strip()
            for id_, each in list(some.items())[:_NAMED]
        ]
        yield Part(name, len(some), "purchase_query", slots, labels=labels)


def _customers(reader: Reader) -> Iterator[Part]:
    to_ship = OrderQuery(statuses=("paid",), oldest_first=True)
    if reader.may("order.read") and (orders := reader.read(order_find(to_ship, _NAMED))):
        ids = [order.order_id for order in orders.items]
        yield Part("to_ship", orders.total, "order_list", {"status": "paid"}, labels=ids)
    if reader.may("aftersale.handle") and (cases := reader.read(aftersale_find_open(_NAMED))):
        yield Part("cases", cases.total, "aftersale_query", labels=[case.case_id for case in cases.items])


def _approvals(reader: Reader) -> Iterator[Part]:
    if reader.may("approval.list"):
        to_decide, asked = approvals_awaiting(reader)
        yield Part("to_approve", len(to_decide), "approval_list", labels=[each.id for each in to_decide])
        yield Part("awaited", len(asked), "approval_list", {"mine": "true"}, labels=[each.id for each in asked])


def _prices(reader: Reader) -> Iterator[Part]:
    """An offer whose last day is today changes tomorrow's price."""
    for name, days in (("prices", 0), ("prices_tomorrow", 1)) if reader.may("product.read") else ():
        day = reader.today + timedelta(days=days)
        steps = reader.read(product_find_price_changes(Period(start=day, end=day), Selection()))
        if steps is not None:
            skus = [step.sku for step in steps[:_NAMED]]
            yield Part(name, len(steps), "product_price_changes", {"period": day}, skus)
    turning = reader.read(promotion_find_turning()) if reader.may("promotion.read") else None
    for name, field in (("promotions_start", "starts"), ("promotions_end", "ends")) if turning is not None else ():
        labels = [each.name for each in turning or () if getattr(each, field) == reader.today]
        yield Part(name, len(labels), "promotion_query", labels=labels)


def _sales(reader: Reader) -> Say | None:
    """Yesterday's, beside those of the same day a week before."""
    if not reader.may("sales.read"):
        return None
    day = reader.store.trading_day(reader.now) - timedelta(days=1)
    before = day - timedelta(weeks=1)
    query = FigureQuery(measure="amount", start=before, end=day, weekdays=(day.weekday(),), split="day")
    table = reader.read(sales_get_totals([reader.store.id], query))
    if table is None:
        return None
    amounts = {row.key: in_currency(row.amount, reader.store.currency) for row in table.rows}
    reader.offer(Say("button", name="sales", count=None), "sales_query", period=day)
    amount = amounts.get(day.isoformat())
    return Say(
        "sales", day=day, amount=amount or Decimal(0), is_in=amount is not None, before=amounts.get(before.isoformat())
    )
