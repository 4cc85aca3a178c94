"""A store's price for a product on every day from now on, and the one rule for prices that overlap.

The newest price wins on the days that it covers, and older ones keep their other days.
A price with no last day covers every day from its first.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import Self

from storeops import Frozen
from storeops_skills.records import Pricing

__all__ = ["DatedPrice", "PricePlan", "PriceStep", "Replan", "StorePrice"]

DAY = timedelta(days=1)
BEGUN = date.min
"""The first day of an offer that was already running when its plan was last written."""


class DatedPrice(Frozen):
    """An offer, to the end of `until`; or, with no `until`, the regular price from `starts` on."""

    starts: date
    until: date | None = None
    price: Decimal | None
    """None goes back to the chain's price, and is never an offer's."""


class PriceStep(Frozen):
    """A day on which a shelf price changes."""

    sku: str
    day: date
    before: Decimal | None
    after: Decimal | None


class PricePlan(Frozen):
    chain: Decimal | None = None
    own: Decimal | None = None
    """The store's regular price, until a dated one takes over. None follows the chain."""
    dated: tuple[DatedPrice, ...] = ()
    """Offers never overlap each other. One that overlaps a regular price lies on top of it."""

    @classmethod
    def of(cls, pricing: Pricing) -> Self:
        offer = [DatedPrice(starts=BEGUN, until=pricing.until, price=pricing.special)] if pricing.until else []
        return cls(own=pricing.regular, dated=tuple(offer))

    def offer_on(self, day: date) -> DatedPrice | None:
        return next((each for each in self.dated if each.until and each.starts <= day <= each.until), None)

    def own_regular_on(self, day: date) -> Decimal | None:
        begun = [each for each in self.dated if each.until is None and each.starts <= day]
        return max(begun, key=lambda each: each.starts).price if begun else self.own

    def regular_on(self, day: date) -> Decimal | None:
        own = self.own_regular_on(day)
        return self.chain if own is None else own

    def own_on(self, day: date) -> Decimal | None:
        """As exported: None where the store has no price of its own that day."""
        offer = self.offer_on(day)
        return offer.price if offer else self.own_regular_on(day)

    def on(self, day: date) -> Decimal | None:
        own = self.own_on(day)
        return self.chain if own is None else own

    def pricing(self, day: date) -> Pricing:
        """As `Shelf.offers` gives it, where an offer stays after its end until the price is next set."""
        offer = self.offer_on(day) or next((each for each in self.dated if each.starts == BEGUN), None)
        special, until = (offer.price, offer.until) if offer else (None, None)
        return Pricing(regular=self.regular_on(day), special=special, until=until)

    def turning_days(self) -> list[date]:
        """The days on which something starts, or that follow an offer's last."""
        ends = {each.until + DAY for each in self.dated if each.until and each.until < date.max}
        return sorted(({each.starts for each in self.dated} | ends) - {BEGUN})

    def steps(self, sku: str) -> list[PriceStep]:
        steps = (PriceStep(sku=sku, day=d, before=self.on(d - DAY), after=self.on(d)) for d in self.turning_days())
        return [step for step in steps if step.before != step.after]

    def as_of(self, today: date) -> Self:
        """The same prices from today on, without the past. Two plans are compared in this form."""
        left = [
            each.model_copy(update={"starts": BEGUN}) if each.starts <= today else each
            for each in self.dated
            if (each.until >= today if each.until else each.starts > today)
        ]
        left.sort(key=lambda each: (each.starts, each.until is not None))
        return self.model_copy(update={"own": self.own_regular_on(today), "dated": tuple(left)})

    def without_offers(self, starts: date, until: date | None) -> Self:
        return self.model_copy(update={"dated": tuple(self._outside(starts, until))})

    def with_price(self, new: DatedPrice) -> Self:
        kept = (e for e in self._outside(new.starts, new.until) if new.until or e.until or e.starts < new.starts)
        return self.model_copy(update={"dated": (*kept, new)})

    def _outside(self, starts: date, until: date | None) -> Iterator[DatedPrice]:
        for each in self.dated:
            if each.until is None:
                yield each
                continue
            if each.starts < starts:
                yield each.model_copy(update={"until": min(each.until, starts - DAY)})
            if until and each.until > until:
                yield each.model_copy(update={"starts": max(each.starts, until + DAY)})


class StorePrice(Frozen):
    """One store's plan for one product."""

    store_id: str
    sku: str
    plan: PricePlan
    today: date
    """In that store."""
    currency: str = ""
    listed: bool = False
    carried: bool = True
    """False if the store has no row for the product."""


class Replan(Frozen):
    store_id: str
    sku: str
    old: PricePlan
    new: PricePlan
    drop_row: bool = False
    """The row was made only to hold the old price, so it goes if it holds nothing else."""
