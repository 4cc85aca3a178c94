"""The price and the facts of named products."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from storeops import Answer, Frozen, Question, Reader, Refusal, Say, read_tool, skill
from storeops.slots import Choice
from storeops_skills.backends import PricePlans, Promotions, StockLists
from storeops_skills.language.slots import SETS, Line, Lines
from storeops_skills.money import as_share, in_currency
from storeops_skills.paging import Window
from storeops_skills.price_plans import PriceStep
from storeops_skills.products.measuring import measured
from storeops_skills.products.tools import product_get, product_get_costs, product_get_offers, products_by_sku
from storeops_skills.records import Offer, Product, Promotion
from storeops_skills.sets import expand, product_expand_set
from storeops_skills.shop import ShopCall

Item = dict[str, Any]
About = Annotated[
    Literal["location", "supplier", "packs", "barcode", "promotion_price", "description"],
    Choice(
        "what is asked besides the price. location: aisle or shelf; supplier: who, and the lead time; "
        "packs: how many to a case; description: the catalogue's line about it",
        instead_of="with_cost",
    ),
]
_STEPS_SHOWN = 4


class AskedAbout(Lines):
    is_replaced = True

    def __init__(self) -> None:
        super().__init__("products, each with a quantity if its price is asked", needs_quantity=False, kinds=SETS)


class Facts(Frozen):
    location: str | None
    """None if the backend keeps no locations."""
    description: str
    promotions: list[Promotion]
    """Those that are running and that it is enrolled in here."""
    coming: list[PriceStep]


@read_tool("product.read")
def product_get_facts(call: ShopCall, skus: list[str], described: bool) -> list[Facts]:
    shop = call.backend
    places = shop.stock_lists.locations(call, skus) if shop.offers(StockLists) else None
    texts = {each.sku: each.description for each in shop.catalogue.products(call, skus)} if described else {}
    may_see = shop.offers(Promotions) and "promotion.read" in call.member.permissions
    running = [p for p in shop.promotions.promotions(call) if p.starts <= call.today <= p.ends] if may_see else []
    plans = shop.plans.price_plans(call, [call.store_id], skus) if shop.offers(PricePlans) else ()
    steps = {each.sku: each.plan.steps(each.sku) for each in plans}

    def facts(sku: str) -> Facts:
        enrolled = shop.promotions.enrolments(call, sku) if running else ()
        return Facts(
            location=None if places is None else places.get(sku, ""),
            description=texts.get(sku, ""),
            promotions=[promotion for promotion in running if promotion.promotion_id in enrolled],
            coming=[step for step in steps.get(sku, ()) if step.day > call.today][:_STEPS_SHOWN],
        )

    return list(map(facts, skus))


@read_tool("product.read")
def product_get_lead_days(call: ShopCall, supplier: str) -> list[int | None]:
    """Each lead time that any of a supplier's products has."""
    products = call.backend.known(call).products.products.values()
    return list(dict.fromkeys(product.lead_days for product in products if product.supplier == supplier))


@skill(
    "product.read",
    tools=[
        product_get,
        product_get_offers,
        product_get_facts,
        product_get_costs,
        product_get_lead_days,
        product_expand_set,
    ],
)
def product_query(
    reader: Reader,
    products: Annotated[list[Line], AskedAbout()],
    with_cost: Annotated[bool, Choice("asks for our cost, the margin or the profit", instead_of="about")] = False,
    about: About | None = None,
) -> Say:
    if about == "supplier" and all(line.product.kind == "supplier" for line in products):
        return _lead_times(reader, [line.product.id for line in products])
    lines = [(sku, line.quantity) for line in products for sku in expand(reader, [line.product], listed=True)]
    amounts = {sku: [amount for each, amount in lines if each == sku and amount] for sku in _paged(reader, lines)}
    total, skus = len({sku for sku, _ in lines}), list(amounts)
    reader.settle(products=skus)
    window = Window.of(reader).note(total)
    if not skus:
        return Answer("none", {"items": [], "total": total}, window=window)
    costs = reader.read(product_get_costs(skus)) if with_cost else None
    named = products_by_sku(reader, skus)
    offers = reader.read(product_get_offers(skus))
    facts = reader.read(product_get_facts(skus, about == "description"))
    if about == "location" and facts[0].location is None:
        return Refusal("needs_stock_lists")
    items = []
    for sku, offer, known in zip(skus, offers, facts, strict=True):
        quantities = [measured(reader, named[sku], amount, "products") for amount in amounts[sku]]
        if question := next((each for each in quantities if isinstance(each, Question)), None):
            return question
        quantity = sum(each for each in quantities if isinstance(each, Decimal)) or None
        items.append(_item(reader, named[sku], offer, known, quantity, costs))
    reader.mention("product", {sku: product.name for sku, product in named.items()})
    if about == "supplier":
        reader.mention("supplier", {each.supplier: each.supplier for each in named.values() if each.supplier})
    is_bill = total == len(items) and any("quantity" in item for item in items)
    value = _value(items, with_cost, about) if is_bill or total == 1 else None
    return Answer(
        "prices",
        {"items": items, "total": total} | ({} if value is None else {"value": value}),
        with_cost=with_cost,
        about=about,
        margins={i["sku"]: as_share(i["profit"] / i["price"]) for i in items if i.get("margin") is not None},
        place=reader.store.name,
        bill=_bill(items) if is_bill and len(items) > 1 else None,
        window=window,
    )


def _paged(reader: Reader, lines: list[tuple[str, Any]]) -> list[str]:
    return Window.of(reader).cut(list(dict.fromkeys(sku for sku, _ in lines)))


def _item(
    reader: Reader,
    product: Product,
    offer: Offer,
    facts: Facts,
    quantity: Decimal | None,
    costs: dict[str, Decimal] | None,
) -> Item:
    currency, today = reader.store.currency, reader.today
    price, until = offer.pricing.on(today), offer.pricing.until

    def times(each: Decimal | None) -> Decimal | None:
        return None if each is None else each if quantity is None else in_currency(each * quantity, currency)

    promoted = [(p, in_currency(price * (1 - p.rate), currency)) for p in facts.promotions if price is not None]
    item = product.model_dump(include={"sku", "name", "unit", "packs", "barcode", "supplier"}) | {
        "price": price,
        "amount": times(price),
        "listed": offer.listed,
        "location": facts.location or "",
        "lead_days": _lead_days(reader, product.lead_days),
        "description": facts.description,
        "promotions": [{"promotion": p, "price": each, "amount": times(each)} for p, each in promoted],
        "coming": [{"date": step.day, "price": step.after} for step in facts.coming],
    }
    if quantity:
        item["quantity"] = quantity
    if until and today <= until:
        item |= {"until": until, "regular_price": offer.pricing.regular}
    if costs is not None:
        cost = costs.get(product.sku)
        profit = None if price is None or cost is None else price - cost
        margin = round(profit / price, 4) if price and profit is not None else None
        item |= {"cost": cost, "margin": margin, "profit": profit, "profit_in_all": times(profit)}
    return item


def _value(items: list[Item], with_cost: bool, about: str | None) -> Decimal | None:
    if with_cost:
        return _added([item["profit_in_all"] for item in items])
    if about == "supplier" and len(items) == 1:
        return Decimal(items[0]["lead_days"])
    return {None: _bill(items)["amount"], "promotion_price": _bill(items)["promoted"]}.get(about)


def _bill(items: list[Item]) -> dict[str, Decimal | None]:
    """At shelf prices, and with each product's best promotion."""
    lowest = [min((each["amount"] for each in item["promotions"]), default=item["amount"]) for item in items]
    return {"amount": _added([item["amount"] for item in items]), "promoted": _added(lowest)}


def _added(amounts: list[Decimal | None]) -> Decimal | None:
    return None if None in amounts else sum(filter(None, amounts), Decimal(0))


def _lead_days(reader: Reader, own: int | None) -> int:
    usual: int = reader.settings.lead_days
    return usual if own is None else own


def _lead_times(reader: Reader, suppliers: list[str]) -> Answer:
    found = {name: reader.read(product_get_lead_days(name)) or [None] for name in suppliers}
    days = {name: sorted({_lead_days(reader, own) for own in each}) for name, each in found.items()}
    reader.settle(products=None, supplier=suppliers[0])
    return Answer("lead_times", {"items": [], "value": max(each[-1] for each in days.values())}, suppliers=days)
