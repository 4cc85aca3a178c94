"""Totals of stock and its movements, at cost."""

from typing import Annotated, Literal

from storeops import Question, Reader, Refusal, Say, skill
from storeops.slots import Choice
from storeops_skills.figures.answering import Request, Result, evaluate
from storeops_skills.figures.asking import Asking
from storeops_skills.figures.showing import Showing
from storeops_skills.figures.slots import RANKING, AgainstStore, Baseline, Compare, When, YearAgo
from storeops_skills.figures.tools import cost_get_totals
from storeops_skills.language.slots import Excluded, Places, Products, Scope, Stores
from storeops_skills.products.tools import product_get
from storeops_skills.queries import StockMeasure
from storeops_skills.selecting import product_name_groups, selection_of

Measure = Annotated[
    StockMeasure,
    Choice(
        "loss: written off; purchases: goods received; supplier_returns: sent back; "
        "stock_value: what is on hand now; count_variance: what counts found over or short",
        instead_of="reason",
    ),
]
Split = Annotated[
    Literal["day", "week", "month", "category", "brand", "supplier", "store", "product", "reason"],
    Choice('a figure for each of these; with `ranking`, "which day", "which store"', instead_of="ranking places"),
]
Reason = Annotated[Literal["expired", "damaged", "stolen", "own_use"], Choice("only what went for this reason")]


@skill("cost.read", tools=[cost_get_totals, product_get, product_name_groups])
def stock_report(
    reader: Reader,
    measure: Measure | None = None,
    in_units: Annotated[bool, Choice("how many, in place of what they cost")] = False,
    reason: Reason | None = None,
    period: When | None = None,
    baseline: Baseline | None = None,
    products: Products | None = None,
    excluded: Excluded | None = None,
    stores: Stores | None = None,
    scope: Scope | None = None,
    against_store: AgainstStore | None = None,
    split: Split | None = None,
    ranking: Annotated[Literal["bottom", "top"], Choice(RANKING)] | None = None,
    places: Places | None = None,
    compare: Compare = False,
    year_ago: YearAgo = False,
) -> Say:
    measure = measure or ("loss" if reason or split == "reason" else None)
    if measure is None:
        return Question("ask_measure", "measure")
    reader.settle(measure=measure)
    if measure == "stock_value":
        is_past = period is not None and not period.start <= reader.today <= period.end
        if is_past or baseline or year_ago or (compare and not against_store) or split in ("day", "week", "month"):
            return Refusal("only_now")
        if reason or split == "reason":
            return Refusal("no_such_split", measure=measure, split="reason")
    asking = Asking(
        period=period,
        baseline=baseline,
        compare=compare,
        year_ago=year_ago,
        stores=stores,
        scope=scope,
        against_store=against_store,
        split=split,
        ranking=ranking,
        places=places,
    )
    selection = selection_of(products, excluded)
    request = asking.request(
        reader, reader.today, measure=measure, products=selection, reason=reason, in_units=in_units
    )
    result = evaluate(reader, request) if isinstance(request, Request) else request
    if not isinstance(result, Result):
        return result
    if measure == "stock_value":
        reader.settle(period=None)
    return Showing(reader, result).answer({}, asking)
