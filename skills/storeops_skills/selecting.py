"""The products that a question is about, as a selection that is left to the backend to work out."""

from collections.abc import Sequence

from storeops import Reader, Say, read_tool
from storeops_skills.queries import Group, Selection
from storeops_skills.sets import Named, product_expand_set
from storeops_skills.shop import ShopCall

_MOST_NAMED = 6


def selection_of(chosen: Sequence[Named] | None, excluded: Sequence[Named] | None = None) -> Selection:
    def groups(named: Sequence[Named] | None) -> tuple[Group, ...]:
        return tuple(dict.fromkeys(Group(kind=each.kind, id=each.id) for each in named or ()))

    return Selection(chosen=groups(chosen), excluded=groups(excluded))


def skus_in(call: ShopCall, selection: Selection, store_ids: list[str], listed: bool = False) -> list[str]:
    """As `sets.expand` gives them, but inside a tool, so that a whole store's are not kept in the log."""

    def members(group: Group, only_listed: bool) -> list[str]:
        if group.kind == "product":
            return [group.id]
        found: list[str] = product_expand_set.function(call, group.kind, group.id, store_ids, only_listed)
        return found

    left_out = {sku for group in selection.excluded for sku in members(group, False)}
    chosen = selection.chosen or (Group(kind="all", id=""),)
    return [sku for sku in dict.fromkeys(s for group in chosen for s in members(group, listed)) if sku not in left_out]


@read_tool("product.read")
def product_name_groups(call: ShopCall, groups: list[Group], language: str) -> list[str]:
    shop = call.backend
    names: dict[tuple[str, str], str] = {}
    if skus := [group.id for group in groups if group.kind == "product"]:
        names |= {("product", each.sku): each.name_in(language) for each in shop.catalogue.products(call, skus)}
    if any(group.kind == "promotion" for group in groups):
        names |= {("promotion", each.promotion_id): each.name for each in shop.promotions.promotions(call)}
    return [names.get((group.kind, group.id), group.id) for group in groups]


def described(reader: Reader, selection: Selection) -> Say | None:
    """In words, or None for everything. It also settles the slots, and needs `product_name_groups` among the tools."""
    ids = {kind: [group.id for group in selection.chosen if group.kind == kind] for kind in ("product", "category")}
    reader.settle(products=ids["product"] or None, category=next(iter(ids["category"]), None))
    chosen, excluded = selection.chosen[:_MOST_NAMED], selection.excluded[:_MOST_NAMED]
    groups = [*chosen, *excluded]
    if not groups:
        return None
    names = [group.id for group in groups]
    if any(group.kind in ("product", "promotion") for group in groups):
        names = reader.read(product_name_groups(groups, reader.language))
    return Say(
        "selection",
        chosen=Say("some_names", names=names[: len(chosen)], total=len(selection.chosen)) if chosen else None,
        excluded=Say("some_names", names=names[len(chosen) :], total=len(selection.excluded)) if excluded else None,
    )
