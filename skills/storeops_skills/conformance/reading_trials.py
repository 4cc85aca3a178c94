"""The interfaces that only read, each set against what the first interfaces say of the same rows."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from decimal import Decimal
from typing import Any

from storeops_skills.backends import (
    AfterSales,
    Figures,
    Inventory,
    OrderLists,
    Orders,
    Reordering,
    Sales,
    Sets,
    Shelf,
    StockLists,
)
from storeops_skills.conformance.bench import Bench
from storeops_skills.conformance.findings import Finding
from storeops_skills.conformance.trials import NoSample
from storeops_skills.queries import FigureQuery, FigureTable, Group, OrderQuery, Selection, StockQuery
from storeops_skills.records import SalesFilter

Claims = Iterator[tuple[str, object, object]]
"""What is compared, what the backend gave, and what it should have."""

_DAYS = timedelta(days=3650)
_ALL = 100_000
_ORDERS_COMPARED = 20


def examine_reads(bench: Bench) -> Iterator[Finding]:
    for (interface, *others), trial in _TRIALS.items():
        if bench.shop.offers(interface, *others):
            subject = f"{interface.__name__} with {', '.join(other.__name__ for other in others)}"
            try:
                wrong = next(
                    (f"{what} is {got} and should be {due}." for what, got, due in trial(bench) if got != due), ""
                )
            except NoSample as lacking:
                yield Finding(subject=subject, check="agreement", status="untested", detail=str(lacking))
                continue
            except Exception as error:
                wrong = f"A call raised {error!r}."
            yield Finding(subject=subject, check="agreement", status="failed" if wrong else "passed", detail=wrong)


def _figures(bench: Bench, measure: str, **parts: Any) -> FigureTable:
    call = bench.call()
    query = FigureQuery(measure=measure, start=call.today - _DAYS, end=call.today, **{"limit": _ALL} | parts)
    return bench.shop.figures.figures(call, [call.store_id], query)


def _sales(bench: Bench) -> Claims:
    call, sales = bench.call(), bench.shop.sales
    where = SalesFilter(start=call.today - _DAYS, end=call.today)
    days = sales.sales_by_day(call, [call.store_id], where)
    ranked = sales.sales_by_product(call, [call.store_id], where, "amount", True, _ALL).items
    if not ranked:
        raise NoSample("It needs some sales.")
    total, skus = sum(day.amount for day in days), [item.sku for item in ranked]

    def keys(**parts: Any) -> list[str]:
        return [row.key for row in _figures(bench, "amount", split="product", **parts).rows]

    yield "The amount", _figures(bench, "amount").total.value, total
    yield "The number of units", _figures(bench, "units").total.value, sum(day.units for day in days)
    by_day = [(row.key, row.value) for row in _figures(bench, "amount", split="day").rows]
    yield "The split by day", by_day, [(day.day.isoformat(), day.amount) for day in days]
    for split in ("category", "brand", "store"):
        rows = _figures(bench, "amount", split=split).rows
        yield f"The sum of the split by {split}", sum(row.value for row in rows), total
    yield "The ranking", keys(), skus
    yield "The ranking from the least", keys(least_first=True), [i.sku for i in sorted(ranked, key=lambda i: i.amount)]
    yield "The second page of one", keys(offset=1, limit=1), skus[1:2]
    yield "The ranking of one key", keys(keys=(skus[-1],)), skus[-1:]
    page = _figures(bench, "amount", split="product", limit=1)
    yield "The total and count beside one row", (page.total.value, page.count), (total, len(skus))
    best = (Group(kind="product", id=skus[0]),)
    yield "The ranking of one product", keys(products=Selection(chosen=best)), skus[:1]
    yield "The ranking without one product", keys(products=Selection(excluded=best)), skus[1:]
    weekends = sum(day.amount for day in days if day.day.weekday() > 4)
    yield "The amount at weekends", _figures(bench, "amount", weekdays=(5, 6)).total.value, weekends


def _stock_value(bench: Bench) -> Claims:
    call, held = bench.call(), {sku: on_hand for sku, on_hand in _on_hand(bench).items() if on_hand > 0}
    costs, table = bench.shop.catalogue.costs(call, list(held)), _figures(bench, "stock_value")
    value = sum((held[sku] * cost for sku, cost in costs.items()), Decimal(0))
    yield "The stock's value", round(table.total.value, 2), round(value, 2)
    yield "The number of products with no cost", table.left_out, len(held) - len(costs)
    yield "The stock in units", _figures(bench, "stock_value", in_units=True).total.value, sum(held.values())


def _levels(bench: Bench) -> Claims:
    call, held = bench.call(), _on_hand(bench)
    listed = sorted(offer.sku for offer in bench.shop.shelf.offers(call, list(held)) if offer.listed)

    def found(level: str, **parts: Any) -> list[str]:
        query = StockQuery(level=level, since=call.today - _DAYS, **parts)
        return [item.sku for item in bench.shop.stock_lists.stock_list(call, query, _ALL).items]

    low = [item.sku for item in bench.shop.inventory.low_stock(call, None, call.today - _DAYS, _ALL).items]
    yield "What is low", found("low"), low
    others = Selection(excluded=tuple(Group(kind="product", id=sku) for sku in low[:1]))
    yield "What is low, without one product,", found("low", products=others), low[1:]
    yield "What is out", sorted(found("out")), [sku for sku in listed if held[sku] <= 0]
    yield "What is negative", sorted(found("negative")), [sku for sku in listed if held[sku] < 0]
    yield "The locations of no products", dict(bench.shop.stock_lists.locations(call, [])), {}


def _orders(bench: Bench) -> Claims:
    call, lists = bench.call(), bench.shop.order_lists
    page = lists.list_orders(call, OrderQuery(), _ALL)
    if not page.items:
        raise NoSample("It needs an order.")
    times, newest = [each.created_at for each in page.items], page.items[0]
    yield "The order of the times", times, sorted(times, reverse=True)
    taken = sum(each.amount or 0 for each in page.items if each.status not in ("pending", "cancelled"))
    yield "The amount without pending and cancelled orders", page.amount, taken
    for each in page.items[:_ORDERS_COMPARED]:
        order = bench.shop.orders.order(call, each.order_id)
        due = order and (order.status, sum(line.amount for line in order.lines))
        yield f"Order {each.order_id}, which must be this store's,", (each.status, each.amount), due
    alike = lists.list_orders(call, OrderQuery(statuses=(newest.status,)), 1).total
    yield f"The number of {newest.status} orders", alike, sum(each.status == newest.status for each in page.items)
    older = lists.list_orders(call, OrderQuery(before=newest.created_at), 1).total
    yield "The number of orders before the newest", older, sum(time < newest.created_at for time in times)
    for case in lists.open_cases(call, _ORDERS_COMPARED).items:
        statuses = [each.status for each in bench.shop.aftersales.cases(call, case.case_id)]
        yield f"The status of the listed case {case.case_id}", statuses, ["open"]


def _on_hand(bench: Bench) -> dict[str, Decimal]:
    call = bench.call()
    skus = [product.sku for product in bench.shop.catalogue.products(call)]
    return {stock.sku: stock.on_hand for stock in bench.shop.inventory.stock(call, [call.store_id], skus)}


def _sets(bench: Bench) -> Claims:
    call, shop = bench.call(), bench.shop
    products = {product.sku: product for product in shop.catalogue.products(call)}
    on_sale = sorted(offer.sku for offer in shop.shelf.offers(call, list(products)) if offer.listed)
    if not on_sale:
        raise NoSample("It needs a listed product.")
    yield "What is on sale", list(shop.sets.skus_in_set(call, [call.store_id], "all", "", True)), on_sale
    for kind in ("category", "brand", "supplier"):
        if name := getattr(products[on_sale[0]], kind):
            members = [sku for sku in on_sale if getattr(products[sku], kind) == name]
            yield f"The {kind} {name}", list(shop.sets.skus_in_set(call, [call.store_id], kind, name, True)), members


def _demand(bench: Bench) -> Claims:
    call, shop, since = bench.call(), bench.shop, bench.call().today - timedelta(days=29)
    where = SalesFilter(start=since, end=call.today)
    sold = {
        i.sku: i.units for i in shop.sales.sales_by_product(call, [call.store_id], where, "units", True, _ALL).items
    }
    demand = shop.reordering.reorder_demand(call, None, since, _DAYS.days, 0)
    if not demand:
        raise NoSample("It needs sales in the last 30 days.")
    stock = {held.sku: held for held in shop.inventory.stock(call, [call.store_id], [each.sku for each in demand])}
    for each in demand:
        yield f"What {each.sku} sold", each.sold, sold.get(each.sku, 0)
        held = stock[each.sku]
        yield f"The stock of {each.sku}", (each.on_hand, each.in_transit), (held.on_hand, held.in_transit)


_TRIALS: dict[tuple[type, ...], Callable[[Bench], Claims]] = {
    (Figures, Sales): _sales,
    (Figures, Inventory): _stock_value,
    (StockLists, Inventory, Shelf): _levels,
    (Sets, Shelf): _sets,
    (Reordering, Inventory, Sales): _demand,
    (OrderLists, Orders, AfterSales): _orders,
}
