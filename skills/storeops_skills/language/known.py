"""Everything in the catalogue that a message may name, ready to be searched."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from typing import TYPE_CHECKING

from cachetools import LRUCache

from storeops.slots import Mention, Names, Scene, Strength
from storeops_skills.language.guessing import Guesser
from storeops_skills.language.index import ProductIndex
from storeops_skills.language.matching import ProductMatcher
from storeops_skills.language.quantities import Quantities
from storeops_skills.language.tokens import plain
from storeops_skills.records import Product, Promotion

if TYPE_CHECKING:
    from storeops.search import TextIndex

_TEXTS_KEPT, _LONGEST_KEPT = 512, 200


class Known:
    def __init__(self, products: Sequence[Product], promotions: Sequence[Promotion]) -> None:
        self.products = ProductIndex(products)
        self.guesser = Guesser(self.products)
        categories = {p.category: p.category for p in products if p.category}
        self.categories = Names("category", categories, aliases=_other_names(categories))
        self.brands = Names("brand", {p.brand: p.brand for p in products if p.brand})
        self.suppliers = Names("supplier", {p.supplier: p.supplier for p in products if p.supplier})
        self.promotions = Names("promotion", {promotion.promotion_id: promotion.name for promotion in promotions})
        self.lists = self.categories, self.brands, self.suppliers, self.promotions
        own_units = {unit for product in products for unit in (product.unit, *product.packs)}
        self.quantities = Quantities(map(plain, own_units))
        self._described = [product for product in products if product.description]
        self._found: LRUCache[tuple[object, ...], tuple[Mention, ...]] = LRUCache(_TEXTS_KEPT)
        self._lock = threading.Lock()

    def find(self, scene: Scene) -> Sequence[Mention]:
        """What is found depends on no user, store or time, so it is kept for recent texts."""
        key = scene.original, scene.most or scene.max_options, scene.vocabulary()
        with self._lock:
            found = self._found.get(key)
        if found is None:
            found = tuple(self._find(scene))
            if len(scene.original) <= _LONGEST_KEPT:
                with self._lock:
                    self._found[key] = found
        return found

    def _find(self, scene: Scene) -> Iterator[Mention]:
        products = list(ProductMatcher(self.products, scene, self.quantities.measured(scene)).find())
        yield from products
        sure = (product for product in products if product.strength > Strength.WEAK and not product.is_unknown)
        named = {at for product in sure for at in range(product.start, product.end)}
        yield from self.quantities.find(scene, named)
        for names in self.lists:
            yield from names.find(scene)

    def suiting(self, need: str, limit: int) -> list[str]:
        """The products whose descriptions meet a need, best first."""
        return [self._described[match.position].sku for match in self._descriptions.best_matches(need, limit)]

    @cached_property
    def _descriptions(self) -> "TextIndex":
        from storeops.search import TextIndex

        return TextIndex([" ".join([p.name, *p.aliases, p.description]) for p in self._described])


def _other_names(categories: Iterable[str]) -> dict[str, str]:
    lines = files("storeops_prompts").joinpath("retail", "categories.txt").read_text("utf-8").splitlines()
    groups = {name: line.split("|") for line in lines if not line.startswith("#") for name in line.split("|")}
    return {name: category for category in sorted(categories) for name in groups.get(plain(category), ())}
