"""Who changed what."""

from typing import Annotated, Any, Literal

from storeops import Answer, Reader, history_search, read_tool, skill
from storeops.slots import Choice, Dates, Named, Period
from storeops_skills.language.slots import Chosen, Excluded, Products, category_among, skus_among
from storeops_skills.sets import product_expand_set
from storeops_skills.shop import ShopCall

Kind = Literal["price", "cost", "stock", "purchase", "listing", "promotion", "online_order"]

_SKILLS: dict[Kind, tuple[str, ...]] = {
    "price": ("product_change_price",),
    "cost": ("product_change_cost",),
    "stock": (
        "inventory_adjust_stock",
        "inventory_receive",
        "inventory_return",
        "inventory_transfer",
        "inventory_set_reorder_point",
    ),
    "purchase": ("inventory_replenish", "purchase_amend", "inventory_receive"),
    "listing": ("product_list", "product_delist"),
    "promotion": ("promotion_enroll", "promotion_withdraw", "promotion_reschedule"),
    "online_order": ("order_cancel", "order_update", "aftersale_open", "aftersale_decide"),
}
_KINDS = (
    "the kinds of change asked about. price: shelf prices; cost: what we pay; stock: losses, counts, receipts, "
    "returns, transfers; purchase: orders to suppliers; listing: on or off sale; online_order: after-sales too"
)
_SHARED = {"turn_id", "at", "skill", "user_id", "words", "approved_by", "revised_by"}


@read_tool(history_search.permission)
def history_expand_set(call: ShopCall, kind: str, id_: str) -> list[str]:
    """An auditor may name a set here, without the right to read products."""
    return list(product_expand_set.function(call, kind, id_, [call.store_id], False))


@skill(history_search.permission, tools=[history_search, history_expand_set])
def change_history(
    reader: Reader,
    products: Products | None = None,
    excluded: Excluded | None = None,
    period: Annotated[Period, Dates()] | None = None,
    person: Annotated[str, Named("person", description="who asked for the change", carries=False)] | None = None,
    kind: Annotated[list[Kind], Choice(_KINDS)] | None = None,
) -> Answer:
    named = skus_among(products)
    reader.settle(products=named or None, product=named[0] if len(named) == 1 else None)
    reader.settle(category=category_among(products))
    someone = reader.find_person(person) if person else None
    asked: dict[str, Any] = {"period": period, "person": someone.name if someone else person, "kinds": kind or []}
    skus = _skus(reader, products, excluded)
    if skus == []:
        return Answer("none", {"items": [], "total": 0}, narrowed=True, **asked)

    start, end = (period.start, period.end) if period else (None, None)
    size, skills = reader.settings.page_size, sorted({name for each in kind or () for name in _SKILLS[each]})
    filters = {"user_id": person, "skills": skills, "skip": reader.page * size}
    found = reader.read(history_search(skus or [], start, end, size, **{k: v for k, v in filters.items() if v}))
    items = [
        change.model_dump(include=_SHARED) | ({"revises": change.revises.turn_id} if change.revises else {})
        for change in found.items
    ]
    data = {"items": items, "total": found.total}
    return Answer("changes" if items else "none", data, changes=found.items, narrowed=bool(skus), **asked)


def _skus(reader: Reader, products: list[Chosen] | None, excluded: list[Chosen] | None) -> list[str] | None:
    """None for any change at all, also one that concerns no product."""

    def members(sets: list[Chosen]) -> list[str]:
        found = ([s.id] if s.kind == "product" else reader.read(history_expand_set(s.kind, s.id)) for s in sets)
        return [sku for skus in found for sku in skus]

    if not products and not excluded:
        return None
    wanted, left_out = (
        members(products) if products else reader.read(history_expand_set("all", "")),
        members(excluded or []),
    )
    return sorted(set(wanted) - set(left_out))
