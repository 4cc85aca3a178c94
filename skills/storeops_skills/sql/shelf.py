"""What a store lists, and at what price today."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from sqlalchemy import Connection, update

from storeops import Call, Rejected
from storeops_skills.price_plans import BEGUN, DatedPrice, PricePlan
from storeops_skills.records import Offer, Pricing, Receipt
from storeops_skills.sql.prices import SqlPrices, lock_plans, replace_plans
from storeops_skills.sql.tables import inventory


class SqlShelf(SqlPrices):
    def offers(self, call: Call, skus: Sequence[str]) -> Sequence[Offer]:
        found = {
            each.sku: Offer(sku=each.sku, listed=each.listed, pricing=each.plan.pricing(call.today))
            for each in self.price_plans(call, [call.store_id], skus)
        }
        return [found[sku] for sku in skus if sku in found]

    def price_at(self, call: Call, sku: str, moment: datetime) -> Decimal | None:
        day = moment.astimezone(call.member.store.zone).date()
        return next((then.plan.on(day) for then in self.price_plans_at(call, [call.store_id], [sku], moment)), None)

    def set_listed(self, call: Call, skus: Sequence[str], listed: bool) -> Receipt:
        def apply(connection: Connection) -> None:
            for held in lock_plans(connection, call.store_id, list(set(skus)), call.now):
                if held.listed == listed:
                    raise Rejected(f"{held.sku} is {'on' if listed else 'off'} sale already.")
            here = update(inventory).filter_by(store_id=call.store_id)
            connection.execute(here.where(inventory.c.sku.in_(skus)).values(listed=listed))

        return self._write(call, apply)

    def set_pricing(self, call: Call, sku: str, old: Pricing, new: Pricing) -> Receipt:
        def apply(connection: Connection) -> None:
            (held,) = lock_plans(connection, call.store_id, [sku], call.now)
            if old != held.plan.pricing(call.today):
                raise Rejected(f"The price of {sku} has changed meanwhile.")
            plan = held.plan.as_of(call.today)
            own = plan.own if new.regular == old.regular else new.regular
            plan = PricePlan(chain=plan.chain, own=own, dated=tuple(e for e in plan.dated if e.starts != BEGUN))
            if new.until:
                plan = plan.with_price(DatedPrice(starts=BEGUN, until=new.until, price=new.special))
            replace_plans(connection, [(held, plan)], call.now)

        return self._write(call, apply)
