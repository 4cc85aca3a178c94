"""What an answer is about, in words, so that a misreading shows."""

from collections.abc import Sequence

from storeops import Reader, Say
from storeops_skills.language.slots import Chosen
from storeops_skills.products.tools import products_by_sku

_MOST_NAMES = 5


def subject_of(reader: Reader, chosen: Sequence[Chosen] | None, excluded: Sequence[Chosen] | None) -> Say | None:
    if not chosen and not excluded:
        return None
    named, left_out = list(chosen or ()), list(excluded or ())
    shown = named[:_MOST_NAMES] + left_out[:_MOST_NAMES]
    products = products_by_sku(reader, [each.id for each in shown if each.kind == "product"])

    def names(sets: list[Chosen]) -> list[str]:
        first = [products[each.id].name if each.kind == "product" else each.id for each in sets[:_MOST_NAMES]]
        return [*first, "…"] if len(sets) > _MOST_NAMES else first

    return Say("stock_subject", names=names(named), left_out=names(left_out))
