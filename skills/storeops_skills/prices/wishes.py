"""What a request for a price does to one store's plan for one product."""

from datetime import date
from decimal import Decimal
from typing import Literal

from storeops import Frozen
from storeops_skills.language.amounts import NewPrice
from storeops_skills.price_plans import DAY, DatedPrice, PricePlan


class Wish(Frozen):
    to: NewPrice | Literal["chain", "regular"]
    starts: date | None = None
    """None is at once."""
    until: date | None = None

    def first_day(self, today: date) -> date:
        return max(self.starts or today, today)

    def price(self, plan: PricePlan, today: date, places: int) -> Decimal | None:
        """A rise or a cut works from the regular price, so that a second discount replaces the first."""
        regular = plan.regular_on(self.first_day(today))
        if isinstance(self.to, NewPrice):
            return self.to.applied_to(regular, places)
        return plan.chain if self.to == "chain" else regular

    def applied_to(self, plan: PricePlan, today: date, places: int) -> PricePlan:
        starts, price = self.first_day(today), self.price(plan, today, places)
        if self.until and self.until < starts:
            return plan.as_of(today)
        bare = plan.without_offers(starts, self.until)
        if self.to == "regular" or (self.until and _holds(bare, price, starts, self.until)):
            return bare.as_of(today)
        # A store that follows the chain goes on doing so when it is given the chain's own figure.
        follows = self.to == "chain" or (price == plan.chain and plan.own_regular_on(starts) is None)
        new = DatedPrice(starts=starts, until=self.until, price=None if follows and not self.until else price)
        return _without_idle(plan.with_price(new), starts).as_of(today)


class Stretch(Frozen):
    """Days on which two plans differ in one way."""

    starts: date
    until: date | None
    before: Decimal | None
    after: Decimal | None


def stretches(old: PricePlan, new: PricePlan, today: date) -> list[Stretch]:
    found: list[Stretch] = []
    for day in sorted({today, *(day for day in old.turning_days() + new.turning_days() if day > today)}):
        if found and (found[-1].before, found[-1].after) == (old.on(day), new.on(day)):
            continue
        if found:
            found[-1] = found[-1].model_copy(update={"until": day - DAY})
        found.append(Stretch(starts=day, until=None, before=old.on(day), after=new.on(day)))
    return [each for each in found if each.before != each.after]


def replaced(old: PricePlan, new: PricePlan, wish: Wish, today: date) -> list[DatedPrice]:
    """The days that other dated prices lose."""
    starts, until = wish.first_day(today), wish.until or date.max
    lost = [each for each in old.as_of(today).dated if each not in new.as_of(today).dated]
    cut = [
        each.model_copy(update={"starts": max(each.starts, starts), "until": each.until and min(each.until, until)})
        for each in lost
    ]
    return [each for each in cut if each.until is None or each.starts <= each.until]


def _holds(plan: PricePlan, price: Decimal | None, starts: date, until: date) -> bool:
    return all(plan.on(day) == price for day in (starts, *plan.turning_days()) if starts <= day <= until)


def _without_idle(plan: PricePlan, day: date) -> PricePlan:
    """Without a regular price from that day that only repeats the one before it."""
    if plan.own_regular_on(day) != plan.own_regular_on(day - DAY):
        return plan
    return plan.model_copy(update={"dated": tuple(e for e in plan.dated if e.until or e.starts != day)})
