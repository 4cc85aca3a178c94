"""Any figure of sales."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from storeops import Reader, Refusal, Say, skill
from storeops.slots import Choice
from storeops_skills.figures.answering import MOST_STORES_BROKEN_DOWN, Request, Result, evaluate
from storeops_skills.figures.asking import Asking
from storeops_skills.figures.inquiry import Row
from storeops_skills.figures.showing import Showing
from storeops_skills.figures.slots import RANKING, AgainstStore, Baseline, Compare, When, YearAgo
from storeops_skills.figures.tools import cost_get_totals, sales_get_totals, sales_rank
from storeops_skills.language.slots import Excluded, Places, Products, Scope, Stores
from storeops_skills.products.tools import product_get
from storeops_skills.queries import SalesMeasure
from storeops_skills.selecting import product_name_groups, selection_of

By = Annotated[
    SalesMeasure,
    Choice(
        "amount (the default): takings; units: how many; returns: what customers brought back; "
        "gross: takings before returns; profit: amount less cost; margin: profit as a share",
        instead_of="unsold",
    ),
]
Split = Annotated[
    Literal["day", "week", "month", "category", "brand", "store", "product"],
    Choice('a figure for each of these; with `ranking`, "which day", "which store"', instead_of="ranking places"),
]
_WEEKDAYS = {"weekends": (5, 6), "weekdays": (0, 1, 2, 3, 4), None: ()}


@skill("sales.read", tools=[sales_get_totals, sales_rank, cost_get_totals, product_get, product_name_groups])
def sales_query(
    reader: Reader,
    period: When | None = None,
    baseline: Baseline | None = None,
    products: Products | None = None,
    excluded: Excluded | None = None,
    stores: Stores | None = None,
    scope: Scope | None = None,
    against_store: AgainstStore | None = None,
    by: By = "amount",
    split: Split | None = None,
    ranking: Annotated[Literal["bottom", "top"], Choice(RANKING, instead_of="unsold")] | None = None,
    places: Places | None = None,
    compare: Compare = False,
    year_ago: YearAgo = False,
    average: Annotated[bool, Choice("the average a day")] = False,
    unsold: Annotated[bool, Choice("what did not sell at all", instead_of="by ranking places split average")] = False,
    weekdays: Annotated[Literal["weekends", "weekdays"], Choice("count only these days")] | None = None,
) -> Say:
    if unsold and split in ("day", "week", "month"):
        return Refusal("no_such_split", measure="unsold", split=split)
    asking = Asking(
        period=period,
        baseline=baseline,
        compare=compare,
        year_ago=year_ago,
        stores=stores,
        scope=scope,
        against_store=against_store,
        split=split,
        ranking=None if unsold and split in (None, "product") else ranking,
        places=places,
    )
    request = asking.request(
        reader,
        reader.store.trading_day(reader.now),
        is_average=average and not unsold and by != "margin",
        is_charted=by in ("amount", "units") and not unsold,
        measure="unsold" if unsold else by,
        products=selection_of(products, excluded),
        weekdays=_WEEKDAYS[weekdays],
    )
    result = evaluate(reader, request) if isinstance(request, Request) else request
    if not isinstance(result, Result):
        return result
    return Showing(reader, result).answer(_sold(reader, result), asking)


def _sold(reader: Reader, result: Result) -> dict[str, Any]:
    """The amount and the units: in all, and of each product, store and day."""
    inquiry, request = result.inquiry, result.request
    named = inquiry.query.products.skus
    if inquiry.query.measure == "unsold":
        unsold = result.rows if inquiry.split == "product" else []
        return {"items": [{"sku": row.key, "on_hand": row.units} for row in unsold]}

    def each(name: str, rows: list[Row]) -> list[dict[str, Any]]:
        return [{name: row.key, "amount": row.amount, "units": row.units} for row in rows]

    def rows_by(split: str) -> list[Row]:
        other = replace(inquiry, split=split)
        table = reader.read(other.step())
        return other.rows(table) if table else []

    sold = result.rows if inquiry.split == "product" else []
    if len(named) == 1 and not sold:
        sold = [result.total.model_copy(update={"key": named[0]})]
    elif named and not request.is_ranked:
        sold = sorted(sold, key=lambda row: named.index(row.key))
    data = {"amount": result.total.amount, "units": result.total.units, "items": each("sku", sold)}
    data["days"] = each("day", result.days)
    if request.is_ranked and inquiry.split == "product":
        data["total"] = min(result.count, max(result.window.end, request.places or 0))
    if 1 < len(inquiry.store_ids) <= MOST_STORES_BROKEN_DOWN and not request.is_ranked and not reader.page:
        stores = result.rows if inquiry.split == "store" else rows_by("store")
        data["stores"] = each("store_id", sorted(stores, key=lambda row: inquiry.store_ids.index(row.key)))
    return data
