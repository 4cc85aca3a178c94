"""Changing one store's price."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated

from storeops import Answer, Change, Moved, Proposal, Question, Reader, Refusal, Say, Verdict, Writer, skill
from storeops_skills.language.amounts import NewPrice, PriceSlot
from storeops_skills.language.slots import LastDay, Product
from storeops_skills.products.tools import (
    product_get,
    product_get_costs,
    product_get_offers,
    product_get_past_price,
    product_set_pricing,
)
from storeops_skills.records import Pricing


class Repricing(Change):
    sku: str
    name: str
    old: Pricing
    was: Decimal | None
    price: Decimal
    until: date | None

    def check(self, reader: Reader) -> Verdict:
        (offer,) = reader.read(product_get_offers([self.sku]))
        if offer.pricing != self.old or offer.pricing.on(reader.today) != self.was:
            return Moved()
        if self.until and self.until < reader.today:
            return Refusal("already_over", until=self.until)
        return Proposal("proposal", self._approval(reader), change=self, place=reader.store.name)

    def commit(self, writer: Writer) -> Answer:
        special = Pricing(regular=self.old.regular, special=self.price, until=self.until)
        writer.write(product_set_pricing(self.sku, self.old, special if self.until else Pricing(regular=self.price)))
        return Answer("done", change=self)

    def _approval(self, reader: Reader) -> Say | None:
        cost = reader.read(product_get_costs([self.sku])).get(self.sku)
        if cost is None or self.price < cost:
            return Say("no_cost" if cost is None else "below_cost", cost=cost)
        # Measured from a day ago, so that several small steps cannot add up to a large one.
        hours, share = reader.settings.price_window_hours, reader.settings.price_approval_share
        earlier = reader.read(product_get_past_price(self.sku, reader.now - timedelta(hours=hours)))
        if earlier is not None and abs(self.price - earlier) > earlier * share:
            return Say("large_move", earlier=earlier, hours=hours, share=share)
        return None


@skill(
    "product.manage",
    tools=[product_get, product_get_offers, product_get_costs, product_get_past_price, product_set_pricing],
    change=Repricing,
    covers=["product_query"],
)
def product_change_price(
    reader: Reader,
    product: Product,
    price: Annotated[NewPrice, PriceSlot()],
    until: Annotated[date | None, LastDay("the last day of a temporary price")] = None,
) -> Say | Repricing:
    (found,), (offer,) = (
        reader.read(product_get([product], reader.language)),
        reader.read(product_get_offers([product])),
    )
    was, most = offer.pricing.on(reader.today), reader.settings.max_price
    new = price.applied_to(was) if abs(price.figure) <= most else price.figure
    reader.settle(price=new)
    if new is None:
        return Question("no_current_price", "price", name=found.name)
    if not 0 < new <= most or new != round(new, 2):
        return Question("price_out_of_range", "price", most=most)
    if until and until < reader.today:
        return Question("until_is_past", "until", until=until)
    is_special = offer.pricing.until is not None and reader.today <= offer.pricing.until
    if new == was and (until == offer.pricing.until if is_special else until is None):
        return Answer("already", name=found.name, price=new)
    return Repricing(sku=product, name=found.name, old=offer.pricing, was=was, price=new, until=until)
