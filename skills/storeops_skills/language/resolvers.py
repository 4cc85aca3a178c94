"""Finding products, categories, promotions, quantities and order ids in a message."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from storeops import format_money
from storeops.slots import Mention, Resolver, Scene, Strength, best_of
from storeops_skills.backends import AfterSales, Ledger, Orders, Shelf
from storeops_skills.language.known import Known
from storeops_skills.language.naming import resolve_product
from storeops_skills.language.quantities import Quantities
from storeops_skills.language.tokens import tokenize_message
from storeops_skills.shop import Shop

_COUNT = re.compile(r"(?:x|top|bottom|by|qty)-?\d{1,4}")
_ANY_ID = re.compile(r"[A-Za-z\d]+(?:[-_/][A-Za-z\d]+)*")
_LONGEST_ID = 64


class CatalogueNames(Resolver):
    kinds = ("product", "quantity", "category", "brand", "supplier", "promotion")

    def find(self, scene: Scene) -> Iterator[Mention]:
        return iter(_shop(scene).known(scene.call).find(scene))

    def resolve(self, scene: Scene, kinds: Sequence[str]) -> Mention | None:
        known = _shop(scene).known(scene.call)
        readings = [names.resolve(scene, kinds) for names in known.lists]
        product = resolve_product(scene, known) if "product" in kinds else None
        if product and not _only_names_a_set(product, readings, scene, known):
            readings.append(_with_prices(product, scene, known))
        if "quantity" in kinds:
            readings.append(known.quantities.resolve(scene))
        return best_of(readings, kinds)

    def find_in_example(self, scene: Scene) -> Iterator[Mention]:
        return _usual_quantities().find(scene, frozenset())

    def guess(self, scene: Scene, start: int, end: int) -> Mention | None:
        found = resolve_product(scene.about(scene.original[start:end]), _shop(scene).known(scene.call))
        return found and found.changed(start=start, end=end, is_guess=not found.is_unknown)


class OrderIds(Resolver):
    """Any code may be an order's. Whether it is one is not told apart here, so an outsider learns nothing."""

    kinds = ("order", "case", "purchase")
    _CODE = re.compile(
        r"(?<![a-z\d.])(?:[a-z]++[-_]?(?:[a-z]++[-_]?)?\d{2}[a-z\d]*(?:[-_][a-z\d]+)*|\d{3,}(?:-\d{3,})*)(?![a-z\d]|\.\d)"
    )

    def find(self, scene: Scene) -> Iterator[Mention]:
        shop, call = _shop(scene), scene.call
        for found in self._CODE.finditer(scene.text):
            code = scene.original[found.start() : found.end()]
            if len(code) > _LONGEST_ID or _COUNT.fullmatch(found[0]):
                continue
            if code.isdigit() and len(code) < 5:
                yield scene.mention("order", *found.span(), code, label=code, strength=Strength.WEAK)
                continue
            kind, strength = "order", Strength.SHAPE
            if shop.offers(AfterSales) and any(
                c.case_id.lower() == found[0] for c in shop.aftersales.cases(call, code)
            ):
                kind, strength = "case", Strength.PARTIAL
            elif _is_purchase(code, scene):
                kind, strength = "purchase", Strength.PARTIAL
            elif code.isdigit() and shop.offers(Orders) and shop.orders.order(call, code):
                strength = Strength.EXACT  # Or it would pass for a number, a barcode or a phone number.
            yield scene.mention(kind, *found.span(), code, label=code, strength=strength)

    def resolve(self, scene: Scene, kinds: Sequence[str]) -> Mention | None:
        """The code as typed. Which order it is, perhaps by its last digits, is for a tool to say."""
        codes = _ANY_ID.findall(scene.original) or _ANY_ID.findall(scene.in_digits)
        codes = [code for code in codes if any(map(str.isdigit, code))]
        wanted = [kind for kind in kinds if kind in self.kinds]
        if not wanted or len(codes) != 1 or len(codes[0]) > _LONGEST_ID:
            return None
        is_case = "case" in wanted and any(found.kind == "case" for found in self.find(scene))
        kind = "case" if is_case else next((kind for kind in wanted if kind != "case"), "case")
        return scene.mention(kind, 0, len(scene.text), codes[0], label=codes[0], strength=Strength.PLAIN)


def _is_purchase(code: str, scene: Scene) -> bool:
    """Whether this store has an order to a supplier, or a transfer, with just that id."""
    shop, call = _shop(scene), scene.call
    may_know = shop.offers(Ledger) and "stock.read" in call.member.permissions
    return may_know and any(id_.lower() == code.lower() for id_ in shop.ledger.purchase_ids(call, code))


def _only_names_a_set(product: Mention, sets: Sequence[Mention | None], scene: Scene, known: Known) -> bool:
    """Whether the words beside a set's name are no part of the product's: "all the drinks", but not "sports drinks"."""
    if product.strength is Strength.EXACT or not any(s and s.is_resolved and not s.is_guess for s in sets):
        return False
    named = [m for names in known.lists for m in names.find(scene) if m.strength is Strength.EXACT]
    beside = (token for token in tokenize_message(scene) if not any(m.overlaps(token.start, token.end) for m in named))
    skus = {each.value for each in product.meanings}
    return bool(named) and all(skus.isdisjoint(known.products.having(token.key)) for token in beside)


def _with_prices(found: Mention, scene: Scene, known: Known) -> Mention:
    """Options with the same name also show this store's price, which staff know better than a SKU."""
    shop, call = _shop(scene), scene.call
    if not (twins := [each.value for each in found.candidates if known.products.shares_name(each.value)]):
        return found
    if not shop.offers(Shelf) or "product.read" not in call.member.permissions:
        return found
    prices = {offer.sku: offer.pricing.on(call.today) for offer in shop.shelf.offers(call, twins)}
    priced = (
        each
        if (price := prices.get(each.value)) is None
        else each.model_copy(update={"label": f"{each.label} {format_money(price, call.member.store.currency)}"})
        for each in found.candidates
    )
    return found.changed(candidates=tuple(priced))


@cache
def _usual_quantities() -> Quantities:
    return Quantities(())


def _shop(scene: Scene) -> Shop:
    shop: Shop = scene.call.backend
    return shop
