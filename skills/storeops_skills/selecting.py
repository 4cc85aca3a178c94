"""A selection's SKUs, inside a tool. A whole store's would be too many to hand to a skill and keep in the log."""

from collections.abc import Sequence

from storeops_skills.queries import Group, Selection
from storeops_skills.sets import Named, product_expand_set
from storeops_skills.shop import ShopCall


def selection_of(chosen: Sequence[Named] | None, excluded: Sequence[Named] | None = None) -> Selection:
    def groups(named: Sequence[Named] | None) -> tuple[Group, ...]:
        return tuple(dict.fromkeys(Group(kind=each.kind, id=each.id) for each in named or ()))

    return Selection(chosen=groups(chosen), excluded=groups(excluded))


def skus_in(call: ShopCall, selection: Selection, store_ids: list[str], listed: bool = False) -> list[str]:
    """As `sets.expand` gives them."""

    def members(group: Group, only_listed: bool) -> list[str]:
        if group.kind == "product":
            return [group.id]
        found: list[str] = product_expand_set.function(call, group.kind, group.id, store_ids, only_listed)
        return found

    left_out = {sku for group in selection.excluded for sku in members(group, False)}
    chosen = selection.chosen or (Group(kind="all", id=""),)
    return [sku for sku in dict.fromkeys(s for group in chosen for s in members(group, listed)) if sku not in left_out]
