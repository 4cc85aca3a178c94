"""The figure tools. What is made of costs has a tool of its own, so that it takes the right to see them."""

from storeops import Step, ToolError, read_tool
from storeops_skills.backends import Figures
from storeops_skills.figures.basic import basic_figures
from storeops_skills.queries import FigureQuery, FigureTable
from storeops_skills.shop import ShopCall

_WITHOUT_COSTS = ("amount", "units", "returns", "gross", "unsold")


@read_tool("sales.read")
def sales_get_totals(call: ShopCall, store_ids: list[str], query: FigureQuery) -> FigureTable | None:
    """None if the backend cannot evaluate the query."""
    return _of_sales(call, store_ids, query)


@read_tool("sales.read")
def sales_rank(call: ShopCall, store_ids: list[str], query: FigureQuery) -> FigureTable | None:
    """The same by product, which is slower, and so has limits and a name in the log of its own."""
    return _of_sales(call, store_ids, query)


def _of_sales(call: ShopCall, store_ids: list[str], query: FigureQuery) -> FigureTable | None:
    if query.measure not in _WITHOUT_COSTS:
        raise ToolError(f"{query.measure} needs the right to see costs", retry=False)
    if call.backend.offers(Figures):
        return call.backend.figures.figures(call, store_ids, query)
    return basic_figures(call, store_ids, query)


@read_tool("cost.read")
def cost_get_totals(call: ShopCall, store_ids: list[str], query: FigureQuery) -> FigureTable | None:
    return call.backend.figures.figures(call, store_ids, query) if call.backend.offers(Figures) else None


def get_totals(store_ids: list[str], query: FigureQuery) -> Step[FigureTable | None]:
    if query.measure not in _WITHOUT_COSTS:
        return cost_get_totals(store_ids, query)
    return (sales_rank if query.split == "product" else sales_get_totals)(store_ids, query)
