"""Putting products on sale in a store, and taking them off."""

from storeops import Answer, Change, Moved, Proposal, Reader, Refusal, Say, Verdict, Writer, skill
from storeops_skills.inventory.tools import inventory_get_stock
from storeops_skills.language.slots import JustProducts, Product, skus_among
from storeops_skills.products.tools import (
    product_get,
    product_get_offers,
    product_is_below_cost,
    product_put_on_sale,
    product_take_off_sale,
)

_ASKING_FIRST = ["product_query"]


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


@skill(
    "product.list",
    tools=[product_get, product_get_offers, product_is_below_cost, inventory_get_stock, product_put_on_sale],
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

    def check(self, reader: Reader) -> Verdict:
        if not all(offer.listed for offer in reader.read(product_get_offers(list(self.names)))):
            return Moved()
        return Proposal("proposal", names=self.names, already_off=self.already_off, place=reader.store.name)

    def commit(self, writer: Writer) -> Answer:
        writer.write(product_take_off_sale(list(self.names)))
        return Answer("done", names=self.names.values())


@skill(
    "product.manage",
    tools=[product_get, product_get_offers, product_take_off_sale],
    change=Delisting,
    covers=_ASKING_FIRST,
)
def product_delist(reader: Reader, products: JustProducts) -> Answer | Delisting:
    products = skus_among(products)
    found = list(
        zip(reader.read(product_get(products, reader.language)), reader.read(product_get_offers(products)), strict=True)
    )
    on_sale = {product.sku: product.name for product, offer in found if offer.listed}
    already_off = [product.name for product, offer in found if not offer.listed]
    return Delisting(names=on_sale, already_off=already_off) if on_sale else Answer("already", names=already_off)
