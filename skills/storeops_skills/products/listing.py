"""Putting products on sale in a store, and taking them off."""

from typing import Self

from storeops import (
    Answer,
    Change,
    Made,
    Moved,
    Proposal,
    ProposedLine,
    ProposedLines,
    Reader,
    Refusal,
    Say,
    Verdict,
    Writer,
    skill,
)
from storeops_skills.inventory.tools import inventory_get_stock
from storeops_skills.language.slots import Excluded, Product, Products
from storeops_skills.products.tools import (
    product_get,
    product_get_offers,
    product_is_below_cost,
    product_put_on_sale,
    product_take_back_listing,
    product_take_off_sale,
)
from storeops_skills.sets import expand, product_expand_set

_ASKING_FIRST = ["product_query"]


class Relisting(Change):
    """Takes back a listing or a delisting. The products are as they were, so a listing's checks do not apply."""

    names: dict[str, str]
    listed: bool

    def check(self, reader: Reader) -> Verdict:
        if any(offer.listed == self.listed for offer in reader.read(product_get_offers(list(self.names)))):
            return Moved()
        return Proposal("relisting", names=self.names, listed=self.listed, place=reader.store.name)

    def commit(self, writer: Writer) -> Answer:
        writer.write((product_put_on_sale if self.listed else product_take_back_listing)(list(self.names)))
        return Answer("relisted", names=self.names, listed=self.listed)

    def inverse(self, reader: Reader, made: Made) -> Change:
        return Relisting(names=self.names, listed=not self.listed)


class Listing(Change):
    sku: str
    name: str

    def check(self, reader: Reader) -> Verdict:
        (product,), (offer,), (stock,) = reader.gather(
            product_get([self.sku], reader.language),
            product_get_offers([self.sku]),
            inventory_get_stock([reader.store.id], [self.sku]),
        )
        price = offer.pricing.on(reader.today)
        if offer.listed:
            return Moved()
        broken = {
            "no_stock": stock.on_hand <= 0,
            "no_category": not product.category,
            "no_price": price is None,
            "below_cost": price is not None and reader.read(product_is_below_cost(self.sku, price)),
        }
        if rules := [Say(rule) for rule, is_broken in broken.items() if is_broken]:
            return Refusal("not_ready", name=self.name, rules=rules)
        return Proposal("proposal", Say("always_approved"), product=product, price=price, stock=stock)

    def commit(self, writer: Writer) -> Answer:
        writer.write(product_put_on_sale([self.sku]))
        return Answer("done", name=self.name)

    def inverse(self, reader: Reader, made: Made) -> Change:
        return Relisting(names={self.sku: self.name}, listed=False)


@skill(
    "product.list",
    tools=[
        product_get,
        product_get_offers,
        product_is_below_cost,
        inventory_get_stock,
        product_put_on_sale,
        product_take_back_listing,
    ],
    change=Listing,
    covers=[*_ASKING_FIRST, "inventory_query_stock"],
)
def product_list(reader: Reader, product: Product) -> Answer | Listing:
    (found,), (offer,) = (
        reader.read(product_get([product], reader.language)),
        reader.read(product_get_offers([product])),
    )
    return Answer("already", name=found.name) if offer.listed else Listing(sku=product, name=found.name)


class Delisting(Change):
    names: dict[str, str]
    """By SKU."""
    already_off: list[str]
    off_skus: list[str] = []
    """Those of `already_off`, which a correction must leave off."""

    def as_lines(self) -> ProposedLines:
        lines = [ProposedLine(name, sku) for sku, name in self.names.items()]
        return ProposedLines("products", lines, others={"excluded": None})

    def check(self, reader: Reader) -> Verdict:
        if not self.names:
            return Refusal("so_already")
        if not all(offer.listed for offer in reader.read(product_get_offers(list(self.names)))):
            return Moved()
        return Proposal("proposal", names=self.names, already_off=self.already_off, place=reader.store.name)

    def commit(self, writer: Writer) -> Answer:
        writer.write(product_take_off_sale(list(self.names)))
        return Answer("done", {"products": list(self.names)}, names=self.names.values())

    def inverse(self, reader: Reader, made: Made) -> Change:
        return Relisting(names=self.names, listed=True)

    def difference(self, reader: Reader, earlier: Self, made: Made) -> list[Change]:
        kept = dict(zip(earlier.off_skus, earlier.already_off, strict=False))
        taken = earlier.names | {sku: name for sku, name in kept.items() if sku in made.data.get("products", ())}
        wrong = {sku: name for sku, name in taken.items() if sku not in self.off_skus}
        return [part for part in (Relisting(names=wrong, listed=True), self) if part.names]


@skill(
    "product.manage",
    tools=[
        product_get, product_expand_set, product_get_offers, product_take_off_sale, product_put_on_sale,
        product_take_back_listing,
    ],
    change=Delisting,
    covers=_ASKING_FIRST,
)  # fmt: skip
def product_delist(reader: Reader, products: Products, excluded: Excluded | None = None) -> Say | Delisting:
    skus, most = expand(reader, products, excluded, listed=not reader.is_correction), reader.settings.max_lines
    if not skus:
        return Answer("none_sold")
    if len(skus) > most:
        return Refusal("too_many_products", count=len(skus), most=most)
    found, offers = reader.gather(product_get(skus, reader.language), product_get_offers(skus))
    names = {product.sku: product.name for product in found}
    reader.settle(products=skus)
    reader.mention("product", names)
    off = {offer.sku: names.pop(offer.sku) for offer in offers if not offer.listed}
    if not names and not reader.is_correction:
        return Answer("already", names=list(off.values()))
    return Delisting(names=names, already_off=list(off.values()), off_skus=list(off))
