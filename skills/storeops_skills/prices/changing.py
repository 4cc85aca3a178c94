"""From a request for new prices to the lines of a change."""

from typing import Annotated, Literal

from storeops import Answer, Frozen, Question, Reader, Refusal, Say, skill
from storeops.slots import Choice, Dates, Period, Record
from storeops_skills.language.amounts import NewPrice, PriceSlot
from storeops_skills.language.slots import Chosen, Excluded, Goods, Scope, Stores
from storeops_skills.money import places_of
from storeops_skills.price_plans import StorePrice
from storeops_skills.prices.dates import Ending, Term, days_meant
from storeops_skills.prices.repricing import PriceLine, Repricing
from storeops_skills.prices.tools import (
    product_get_past_plans,
    product_has_plans,
    product_set_plans,
    product_set_pricing,
)
from storeops_skills.prices.wishes import Wish
from storeops_skills.products.tools import product_get, product_get_costs, product_get_plans, products_by_sku
from storeops_skills.sets import expand, product_expand_set
from storeops_skills.stores import stores_meant


class Priced(Frozen):
    product: Chosen
    price: NewPrice | None = None


PriceLines = Annotated[
    list[Priced],
    Record(
        "products or sets, each with its price",
        optional=["price"],
        product=Goods("a product, or a category, brand, supplier or promotion"),
        price=PriceSlot(),
    ),
]


@skill(
    "product.manage",
    tools=[
        product_get, product_expand_set, product_has_plans, product_get_plans, product_get_costs,
        product_get_past_plans, product_set_plans, product_set_pricing,
    ],
    change=Repricing,
    covers=["product_query"],
)  # fmt: skip
def product_change_price(
    reader: Reader,
    lines: PriceLines,
    starts: Annotated[Period | None, Dates("the day from which it holds", future=True)] = None,
    until: Annotated[Term | None, Ending("its last day, or for how long", instead_of="during")] = None,
    during: Annotated[Term | None, Ending("the only day or days on which it holds", instead_of="until")] = None,
    stores: Stores | None = None,
    scope: Scope | None = None,
    excluded: Excluded | None = None,
    reset: Annotated[bool, Choice("back to the chain's or the normal price, with no figure")] = False,
    back_to: Annotated[Literal["chain", "regular"] | None, Choice("only when asked which price to go back to")] = None,
) -> Say | Repricing:
    days = days_meant(reader, starts, until, during)
    if isinstance(days, Say):
        return days
    if not (reset or back_to) and any(line.price is None for line in lines):
        return Question("ask_price", "lines")
    store_ids = stores_meant(reader, stores, scope)
    wanted = _by_sku(reader, lines, excluded, store_ids)
    if isinstance(wanted, Say):
        return wanted
    skus, is_here = list(wanted), store_ids == [reader.store.id]
    reader.settle(lines=None, products=skus, product=skus[0] if len(skus) == 1 else None, during=None)
    reader.settle(starts=days[0], until=days[1])
    has_plans = reader.read(product_has_plans())
    if not has_plans and (len(skus) > 1 or not is_here or days[0] or None in wanted.values()):
        return Refusal("one_price_only")

    held, products = reader.read(product_get_plans(store_ids, skus)), products_by_sku(reader, skus)
    if any(each.currency != reader.store.currency for each in held if each.store_id != reader.store.id):
        return Refusal("other_currency")
    named = {line.product.id for line in lines if line.product.kind == "product"}
    sold, not_sold = [], []
    for each in held:
        if each.listed or (each.sku in named and (each.carried or is_here)):
            sold.append(each)
        elif each.sku in named:
            not_sold.append((each.store_id, products[each.sku].name))
    if not sold:
        return Answer("none_sold")
    if len(sold) > reader.settings.max_lines:
        return Refusal("too_many_prices", count=len(sold), most=reader.settings.max_lines)

    made, no_price = [], []
    for each in sold:
        name = products[each.sku].name
        wish = Wish(to=wanted[each.sku] or back_to or "chain", starts=days[0], until=days[1])
        if wish.price(each.plan, each.today, 0) is None and len(sold) > 1:
            no_price.append(name)
        elif doubt := _doubt(reader, wish, each, name, is_sure=back_to is not None):
            return doubt
        else:
            made.append(_line(reader, wish, each, name))
    reader.mention("product", {line.sku: line.name for line in made})
    return _change(reader, Repricing(lines=made, not_sold=not_sold, no_price=list(dict.fromkeys(no_price))))


def _by_sku(
    reader: Reader, lines: list[Priced], excluded: list[Chosen] | None, store_ids: list[str]
) -> dict[str, NewPrice | None] | Say:
    """A product that is named takes its own price, in place of its set's."""
    left_out = set(expand(reader, excluded, stores=store_ids)) if excluded else set()
    own: dict[str, NewPrice | None] = {}
    of_sets: dict[str, NewPrice | None] = {}
    for line in sorted(lines, key=lambda line: line.product.kind != "product"):
        is_set = line.product.kind != "product"
        for sku in expand(reader, [line.product], listed=True, stores=store_ids):
            if sku in left_out or (is_set and sku in own):
                continue
            if (of_sets if is_set else own).setdefault(sku, line.price) != line.price:
                return Question("two_prices", "lines", name=products_by_sku(reader, [sku])[sku].name)
    wanted = own | of_sets
    if len(wanted) > reader.settings.max_lines:
        return Refusal("too_many_prices", count=len(wanted), most=reader.settings.max_lines)
    return wanted or Answer("none_sold")


def _doubt(reader: Reader, wish: Wish, held: StorePrice, name: str, *, is_sure: bool) -> Say | None:
    plan, day, places = held.plan, wish.first_day(held.today), places_of(reader.store.currency)
    most, offer, regular = reader.settings.max_price, plan.offer_on(day), plan.regular_on(day)
    if not isinstance(wish.to, NewPrice):
        if offer and regular != plan.chain and not is_sure:
            return Question("which_price_back", "back_to", name=name, regular=regular, chain=plan.chain)
        return Refusal("no_chain_price", name=name) if wish.price(plan, held.today, places) is None else None
    price = wish.price(plan, held.today, places) if abs(wish.to.figure) <= most else wish.to.figure
    if price is None:
        return Question("no_current_price", "lines", name=name)
    if not 0 < price <= most or price != round(price, places):
        return Question("price_out_of_range", "lines", name=name, most=most, decimals=places)
    if offer and wish.to.way != "set" and not wish.until and (offer.price or 0) <= price < (regular or 0):
        return Question("cut_from_which", "lines", name=name, offer=offer, regular=regular)
    return None


def _line(reader: Reader, wish: Wish, held: StorePrice, name: str) -> PriceLine:
    return PriceLine(
        store_id=held.store_id,
        sku=held.sku,
        name=name,
        old=held.plan.as_of(held.today),
        new=wish.applied_to(held.plan, held.today, places_of(reader.store.currency)),
        today=held.today,
        wish=wish,
        makes_row=not held.carried,
    )


def _change(reader: Reader, change: Repricing) -> Say | Repricing:
    if not change.lines:
        return Question("no_current_price", "lines", name=change.no_price[0])
    prices = {line.name: line.new.on(line.wish.first_day(line.today)) for line in change.lines if line.wish}
    if len(set(prices.values())) == 1:
        reader.settle(price=next(iter(prices.values())))
    if not reader.is_correction and not any(line.changes for line in change.lines):
        return Answer("already", prices=prices, wish=change.lines[0].wish)
    line, *others = change.lines
    if others or line.wish is None:
        return change
    day = line.wish.first_day(line.today)
    alone = {"old": line.old.pricing(day), "was": line.old.on(day), "price": line.new.on(day), "until": line.wish.until}
    return change.model_copy(update={"sku": line.sku, "name": line.name} | alone)
