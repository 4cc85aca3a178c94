"""Sales: totals, rankings and comparisons, and the report to the top products' owners."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal

from dateutil.relativedelta import relativedelta

from storeops import Answer, Change, Frozen, Proposal, Reader, Refusal, Say, Verdict, Writer, read_tool, skill
from storeops.slots import Choice, Dates, Period
from storeops_skills.language.slots import Category, JustProducts, Places, Scope, Stores, skus_among
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.records import DaySales, Measure, Page, ProductSales, SalesFilter
from storeops_skills.shop import ShopCall
from storeops_skills.stores import stores_meant

By = Annotated[Measure, Choice("what to rank by")]
_MOST_DAYS_CHARTED = 62
_MOST_STORES_BROKEN_DOWN = 10


class Totals(Frozen):
    amount: Decimal
    units: Decimal
    days: list[DaySales] = []


@read_tool("sales.read")
def sales_get_totals(call: ShopCall, store_ids: list[str], where: SalesFilter, daily: bool = False) -> Totals:
    days = list(call.backend.sales.sales_by_day(call, store_ids, where))
    amount, units = (sum((day.amount for day in days), Decimal(0)), sum((day.units for day in days), Decimal(0)))
    return Totals(amount=amount, units=units, days=days if daily and len(days) <= _MOST_DAYS_CHARTED else [])


@read_tool("sales.read")
def sales_rank(
    call: ShopCall, store_ids: list[str], where: SalesFilter, by: Measure, best: bool, limit: int
) -> Page[ProductSales]:
    return call.backend.sales.sales_by_product(call, store_ids, where, by, best, limit)


@skill("sales.read", tools=[sales_get_totals, sales_rank, product_get])
def sales_query(
    reader: Reader,
    period: Annotated[Period, Dates()] | None = None,
    baseline: Annotated[Period, Dates("the period to compare with")] | None = None,
    products: JustProducts | None = None,
    category: Category | None = None,
    stores: Stores | None = None,
    scope: Scope | None = None,
    ranking: Annotated[Literal["bottom", "top"], Choice("best or worst sellers")] | None = None,
    places: Places | None = None,
    by: By = "amount",
    compare: Annotated[bool, Choice("compare with the period before")] = False,
    year_ago: Annotated[bool, Choice("compare with the same days a year earlier")] = False,
) -> Answer:
    named, products = [each for each in (period, baseline) if each], skus_among(products)
    if baseline and not period and (current := _running_after(baseline, reader.today)):
        named = [current, *named]
    main, others = _periods(reader, named, compare, year_ago)
    store_ids = stores_meant(reader, stores, scope)
    where = SalesFilter(**dict(main), skus=tuple(products or ()), category=None if products else category)
    totals = reader.read(sales_get_totals(store_ids, where, daily=not ranking))
    data: dict[str, Any] = {"amount": totals.amount, "units": totals.units, "items": [], "days": totals.days}

    size = places or reader.settings.ranking_size
    reader.settle(period=main, ranking=None, places=None, baseline=None, compare=bool(others) or None)
    if ranking:
        reader.settle(**{f"{ranking}_n": size})
        ranked = reader.read(sales_rank(store_ids, where, by, ranking == "top", min(size, reader.settings.page_size)))
        data |= {"items": ranked.items, "total": min(size, ranked.total)}
    elif products:
        sold = {item.sku: item for item in reader.read(sales_rank(store_ids, where, by, True, len(products))).items}
        data["items"] = [
            sold.get(sku) or ProductSales(sku=sku, amount=Decimal(0), units=Decimal(0)) for sku in products
        ]
    if others:
        earlier = reader.gather(
            *(sales_get_totals(store_ids, where.model_copy(update=dict(other))) for other in others)
        )
        data["compared"] = [_comparison(other, then, totals) for other, then in zip(others, earlier, strict=True)]
    if 1 < len(store_ids) <= _MOST_STORES_BROKEN_DOWN and not ranking:
        each = reader.gather(*(sales_get_totals([store_id], where) for store_id in store_ids))
        data["stores"] = [
            {"store_id": s, "amount": t.amount, "units": t.units} for s, t in zip(store_ids, each, strict=True)
        ]

    return Answer(
        "ranking" if ranking else "totals",
        data,
        period=main,
        length=_length(main),
        default_days=None if period else reader.settings.sales_days,
        products=products_by_sku(reader, [item.sku for item in data["items"]]),
        places={store_id: reader.store_name(store_id) for store_id in store_ids[:_MOST_STORES_BROKEN_DOWN]},
        store_count=len(store_ids),
        category=where.category,
        ranking=ranking,
        by=by,
    )


def _periods(reader: Reader, named: list[Period], compare: bool, year_ago: bool) -> tuple[Period, list[Period]]:
    """The period asked about, and those that it is set against."""
    main, *others = sorted(named, key=lambda period: period.end, reverse=True) or [_default_period(reader)]
    if year_ago:
        year = relativedelta(years=1)
        return main, [Period(start=main.start - year, end=main.end - year)]
    return main, others or ([_before(main)] if compare else [])


def _running_after(baseline: Period, today: date) -> Period | None:
    """The days since a period ended, if they are its counterpart: this week for last week."""
    start, longest = baseline.end + timedelta(days=1), (baseline.end - baseline.start) * 1.15
    return Period(start=start, end=today) if start <= today <= start + longest else None


def _default_period(reader: Reader) -> Period:
    return Period(start=reader.today - timedelta(days=reader.settings.sales_days - 1), end=reader.today)


def _before(period: Period) -> Period:
    """The whole months before whole months, and otherwise as many days."""
    last, after = period.start - timedelta(days=1), period.end + timedelta(days=1)
    if period.start.day == after.day == 1:
        return Period(start=period.start - relativedelta(after, period.start), end=last)
    return Period(start=period.start - (after - period.start), end=last)


def _length(period: Period) -> int:
    return (period.end - period.start).days + 1


def _comparison(period: Period, then: Totals, now: Totals) -> dict[str, Any]:
    growth = round((now.amount - then.amount) / abs(then.amount), 4) if then.amount else None
    return {"period": period, "length": _length(period), "amount": then.amount, "units": then.units, "growth": growth}


class Ranked(ProductSales):
    rank: int
    name: str


class Report(Change):
    period: Period
    top_n: int
    by_owner: dict[str, list[Ranked]]
    unreached: list[Ranked]
    """Products with no owner, or one who no longer works for the chain."""

    def check(self, reader: Reader) -> Verdict:
        if not self.by_owner:
            return Refusal("nobody_to_tell", report=self)
        return Proposal("proposal", report=self, owners={id_: reader.find_person(id_) for id_ in self.by_owner})

    def commit(self, writer: Writer) -> Answer:
        owners = {user_id: writer.find_person(user_id) for user_id in self.by_owner}
        reached = [owner for owner in owners.values() if owner and writer.can_reach(owner)]
        for owner in reached:
            about = {"report": self, "items": self.by_owner[owner.user_id], "place": writer.store.name}
            writer.send(owner, Say("subject", **about), Say("message", sender=writer.member.name, **about))
        missed = [owner.name if owner else user_id for user_id, owner in owners.items() if owner not in reached]
        return Answer(
            "done", {"recipients": [owner.user_id for owner in reached]}, report=self, reached=reached, missed=missed
        )


@skill("sales.read", tools=[sales_rank, product_get], change=Report, covers=["sales_query"])
def sales_send_report(
    reader: Reader,
    top_n: Places,
    period: Annotated[Period, Dates()] | None = None,
    category: Category | None = None,
    by: By = "amount",
) -> Answer | Report:
    period = period or _default_period(reader)
    reader.settle(period=period)
    top = reader.read(
        sales_rank([reader.store.id], SalesFilter(**dict(period), category=category), by, True, top_n)
    ).items
    if not top:
        return Answer("no_sales", {"recipients": []}, period=period)
    products = products_by_sku(reader, [item.sku for item in top])
    staff = {owner for owner in sorted({p.owner for p in products.values()}) if owner and reader.find_person(owner)}
    by_owner: dict[str, list[Ranked]] = defaultdict(list)
    for rank, item in enumerate(top, 1):
        product = products[item.sku]
        by_owner[product.owner if product.owner in staff else ""].append(
            Ranked(**dict(item), rank=rank, name=product.name)
        )
    unreached = by_owner.pop("", [])
    return Report(period=period, top_n=top_n, by_owner=dict(sorted(by_owner.items())), unreached=unreached)
