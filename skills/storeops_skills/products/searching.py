"""What the store sells in a set, a range of prices or a range of margins."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from storeops import Answer, Frozen, Reader, read_tool, skill
from storeops.slots import Choice, Mention, Slot
from storeops_skills.language.slots import Chosen, Excluded, Goods, Places
from storeops_skills.money import as_share
from storeops_skills.paging import Window
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.queries import Selection
from storeops_skills.records import Page
from storeops_skills.selecting import described, product_name_groups, selection_of, skus_in
from storeops_skills.shop import ShopCall

_SKUS_A_READ = 5000


class Share(Slot):
    """15% and 15 are alike."""

    def __init__(self, description: str) -> None:
        super().__init__("percent", "number", description=description)

    def value(self, held: list[Mention]) -> Any:
        if held[0].kind == "percent":
            return held[0].value["rate"]
        figure = Decimal(held[0].value)
        return figure if abs(figure) < 1 else figure / 100


class Search(Frozen):
    """Prices are inclusive, and margins are not."""

    products: Selection
    min_price: Decimal | None
    max_price: Decimal | None
    order: str | None


class Found(Frozen):
    sku: str
    price: Decimal | None
    margin: Decimal | None = None


class Finds(Page[Found]):
    left_out: int = 0
    """Products that could not be judged, for want of a price or a cost."""


@read_tool("product.read")
def product_find_by_price(call: ShopCall, search: Search, limit: int) -> Finds:
    found, unpriced = _in_range(call, search)
    return Finds(items=found[:limit], total=len(found), left_out=unpriced)


@read_tool("cost.read")
def product_find_by_margin(
    call: ShopCall, search: Search, above: Decimal | None, below: Decimal | None, limit: int
) -> Finds:
    priced, unpriced = _in_range(call, search)
    costs: dict[str, Decimal] = {}
    for skus in _chunks([each.sku for each in priced]):
        costs.update(call.backend.catalogue.costs(call, skus))
    margins = [(each, 1 - costs[each.sku] / each.price) for each in priced if each.price and each.sku in costs]
    kept = [(each, m) for each, m in margins if (above is None or m > above) and (below is None or m < below)]
    if not search.order:
        kept.sort(key=lambda pair: (-pair[1] if below is None else pair[1], pair[0].sku))
    items = [Found(sku=each.sku, price=each.price, margin=round(margin, 10)) for each, margin in kept[:limit]]
    return Finds(items=items, total=len(kept), left_out=unpriced + len(priced) - len(margins))


def _in_range(call: ShopCall, search: Search) -> tuple[list[Found], int]:
    """The listed products in order, and how many were left out for having no price."""
    skus = skus_in(call, search.products, [call.store_id], listed=True)
    offers = (offer for some in _chunks(skus) for offer in call.backend.shelf.offers(call, some))
    prices = {offer.sku: offer.pricing.on(call.today) for offer in offers if offer.listed}
    low, high = search.min_price, search.max_price
    if low is None and high is None and not search.order:
        return [Found(sku=sku, price=prices[sku]) for sku in skus if sku in prices], 0
    known = {sku: price for sku, price in prices.items() if price is not None}
    kept = [sku for sku, price in known.items() if (low is None or price >= low) and (high is None or price <= high)]
    kept.sort(key=lambda sku: (-known[sku] if search.order == "dearest" else known[sku], sku))
    return [Found(sku=sku, price=known[sku]) for sku in kept], len(prices) - len(known)


def _chunks(skus: list[str]) -> list[list[str]]:
    return [skus[at : at + _SKUS_A_READ] for at in range(0, len(skus), _SKUS_A_READ)]


@skill("product.read", tools=[product_find_by_price, product_find_by_margin, product_get, product_name_groups])
def product_search(
    reader: Reader,
    products: Annotated[list[Chosen], Goods("the kind of product", takes_all=True, instead_of="excluded")]
    | None = None,
    excluded: Excluded | None = None,
    min_price: Annotated[Decimal, Slot("money", "number", description="the lowest price")] | None = None,
    max_price: Annotated[Decimal, Slot("money", "number", description="the highest price")] | None = None,
    order: Annotated[Literal["cheapest", "dearest"], Choice("which come first")] | None = None,
    places: Places | None = None,
    margin_above: Annotated[Decimal, Share("only those with a margin over this")] | None = None,
    margin_below: Annotated[Decimal, Share("only those with a margin under this")] | None = None,
) -> Answer:
    if min_price is not None and max_price is not None and min_price > max_price:
        min_price, max_price = max_price, min_price
    search = Search(products=selection_of(products, excluded), min_price=min_price, max_price=max_price, order=order)
    window, by_margin = Window.of(reader, places), margin_above is not None or margin_below is not None
    if by_margin:
        finds = reader.read(product_find_by_margin(search, margin_above, margin_below, window.end))
    else:
        finds = reader.read(product_find_by_price(search, window.end))
    shown = window.cut(finds.items)
    named = products_by_sku(reader, [each.sku for each in shown])
    reader.mention("product", {sku: product.name for sku, product in named.items()})
    items = [each.model_dump(exclude=None if by_margin else {"margin"}) for each in shown]
    return Answer(
        "found",
        {"items": items, "total": finds.total} | ({"value": finds.items[0].price} if order and finds.items else {}),
        search=search,
        what=described(reader, search.products),
        place=reader.store.name,
        above=margin_above,
        below=margin_below,
        by_margin=by_margin,
        margins={each.sku: as_share(each.margin) for each in shown if each.margin is not None},
        left_out=finds.left_out,
        products=named,
        window=window.note(finds.total),
    )
