"""Telling the sizes of one product apart by "small" or "large", where no name says so."""

from collections import defaultdict
from decimal import Decimal

from storeops_skills.language.fitting import Skus
from storeops_skills.language.index import Keys, ProductIndex, is_size

IS_LARGE = dict.fromkeys(("large", "larger", "big", "bigger", "大"), True)
IS_LARGE |= dict.fromkeys(("small", "smaller", "little", "小"), False)


def of_size(index: ProductIndex, skus: Skus, *, is_large: bool) -> Skus:
    """The largest of each that comes in several sizes, or all but that one: a middle size is called small too."""
    alike: dict[Keys, dict[str, Decimal]] = defaultdict(dict)
    for sku in skus:
        for name in index.names_of[sku]:
            if size := next(filter(is_size, name), None):
                measure = size.lstrip("0123456789.")
                others = (measure, *(key for key in name if key != size))
                alike[others][sku] = Decimal(size.removesuffix(measure))
    families = [sizes for sizes in alike.values() if len(set(sizes.values())) > 1]
    ruled_out = {sku for sizes in families for sku in sizes if (sizes[sku] == max(sizes.values())) != is_large}
    return skus - ruled_out if families else frozenset()
