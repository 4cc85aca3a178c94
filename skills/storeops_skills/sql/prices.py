"""Each store's prices over time.

The inventory row holds the regular price and the offer that was running when they were last set. `dated_prices`
holds what was still to come then, and takes effect by being read. `past_prices` holds each plan that was replaced.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter
from sqlalchemy import BindParameter, Connection, bindparam, delete, func, insert, select, true, update

from storeops import Call, Rejected
from storeops.sql import Prepared, stamp
from storeops_skills.price_plans import BEGUN, DatedPrice, PricePlan, PriceStep, Replan, StorePrice
from storeops_skills.records import Pricing, Receipt
from storeops_skills.sql.base import SqlDomain
from storeops_skills.sql.portable import AnyRow, upsert
from storeops_skills.sql.tables import dated_prices, inventory, past_prices, products, stores

_COMING = TypeAdapter(tuple[DatedPrice, ...])
_SKUS: BindParameter[list[str]] = bindparam("skus", expanding=True)
_STORES: BindParameter[list[str]] = bindparam("store_ids", expanding=True)

# One statement, so that a plan is never read half before a change and half after it.
_ALL = select(
    *stores.c["store_id", "timezone", "currency"],
    products.c.sku,
    products.c.price.label("chain"),
    *inventory.c["listed", "special", "special_until"],
    inventory.c.price.label("own"),
    *dated_prices.c["starts", "until", "price"],
).select_from(
    stores.join(products, true())
    .outerjoin(inventory, (inventory.c.store_id == stores.c.store_id) & (inventory.c.sku == products.c.sku))
    .outerjoin(dated_prices, (dated_prices.c.store_id == stores.c.store_id) & (dated_prices.c.sku == products.c.sku))
)
_NAMED = _ALL.where(stores.c.store_id.in_(_STORES), products.c.sku.in_(_SKUS))
_PREPARED = Prepared(_NAMED)
_PAST = select(past_prices).where(past_prices.c.store_id.in_(_STORES), past_prices.c.replaced_at > bindparam("since"))
_PAST = _PAST.order_by(past_prices.c.seq)


class SqlPrices(SqlDomain):
    def price_plans(self, call: Call, store_ids: Sequence[str], skus: Sequence[str]) -> Sequence[StorePrice]:
        return _store_prices(self._read(call, _PREPARED, store_ids=list(store_ids), skus=list(skus)), call.now)

    def price_plans_at(
        self, call: Call, store_ids: Sequence[str], skus: Sequence[str], moment: datetime
    ) -> Sequence[StorePrice]:
        named = {"store_ids": list(store_ids), "skus": list(skus)}
        # Now is read before the past, so that a change made in between is found there.
        current = _store_prices(self._read(call, _PREPARED, **named), moment)
        since = self._read(call, _PAST.where(past_prices.c.sku.in_(_SKUS)), since=stamp(moment), **named)
        first = {(row.store_id, row.sku): row for row in reversed(since)}
        return [
            each.model_copy(update={"plan": _past(row)}) if (row := first.get((each.store_id, each.sku))) else each
            for each in current
        ]

    def price_steps(self, call: Call, start: date, end: date) -> Sequence[PriceStep]:
        zone = call.member.store.zone
        since = stamp(datetime.combine(date.fromordinal(max(start.toordinal() - 1, 2)), time.max, zone))
        past = defaultdict(list)
        for row in self._read(call, _PAST, store_ids=[call.store_id], since=since):
            past[row.sku].append(row)
        touched = (
            select(past_prices.c.sku)
            .where(past_prices.c.store_id == call.store_id, past_prices.c.replaced_at > since)
            .union(
                select(dated_prices.c.sku).filter_by(store_id=call.store_id),
                select(inventory.c.sku).filter_by(store_id=call.store_id).where(inventory.c.special_until.is_not(None)),
            )
        )
        rows = self._read(call, _ALL.where(stores.c.store_id == call.store_id, products.c.sku.in_(touched)))
        steps = []
        for current in _store_prices(rows, call.now):
            sku, replaced = current.sku, past[current.sku]
            plans = [*map(_past, replaced), current.plan]
            for row, plan, following in zip(replaced, plans, plans[1:], strict=False):
                day = datetime.fromisoformat(row.replaced_at).astimezone(zone).date()
                steps += [step for step in plan.steps(sku) if step.day <= day]
                became = following.on(day) if row.became is None else row.became
                steps.append(PriceStep(sku=sku, day=day, before=plan.on(day), after=became))
            steps += current.plan.steps(sku)
        wanted = (step for step in steps if start <= step.day <= end and step.before != step.after)
        return sorted(wanted, key=lambda step: (step.day, step.sku))

    def set_price_plans(self, call: Call, changes: Sequence[Replan]) -> Receipt:
        def apply(connection: Connection) -> None:
            in_order = sorted(changes, key=lambda change: (change.store_id, change.sku))
            # All before the first read, because on MySQL that read fixes what every later one sees.
            _lock(connection, [(change.store_id, change.sku) for change in in_order])
            for store_id, group in groupby(in_order, key=lambda change: change.store_id):
                wanted = {change.sku: change for change in group}
                held = _held(connection, store_id, list(wanted), call.now)
                for each in held:
                    if each.plan.as_of(each.today) != wanted[each.sku].old.as_of(each.today):
                        raise Rejected(f"The price of {each.sku} in {store_id} has changed meanwhile.")
                replace_plans(connection, [(each, wanted[each.sku].new.as_of(each.today)) for each in held], call.now)
                _drop_empty_rows(connection, store_id, [sku for sku, change in wanted.items() if change.drop_row])

        return self._write(call, apply)


def dated_plans(connection: Connection, now: datetime) -> dict[tuple[str, str], StorePrice]:
    """Every plan in the chain that is more than the inventory row's price, by store and SKU."""
    queries = (_ALL.where(dated_prices.c.sku.is_not(None)), _ALL.where(inventory.c.special_until.is_not(None)))
    found = (each for query in queries for each in _store_prices(connection.execute(query).all(), now))
    return {(each.store_id, each.sku): each for each in found}


def lock_plans(connection: Connection, store_id: str, skus: Sequence[str], now: datetime) -> list[StorePrice]:
    _lock(connection, [(store_id, sku) for sku in skus])
    return _held(connection, store_id, skus, now)


def _lock(connection: Connection, keys: Sequence[tuple[str, str]]) -> None:
    """In key order, making unlisted rows where there are none."""
    rows = [{"store_id": store_id, "sku": sku, "listed": False} for store_id, sku in sorted(keys)]
    if rows:
        connection.execute(upsert(connection, inventory, lambda _: {}), rows)


def _held(connection: Connection, store_id: str, skus: Sequence[str], now: datetime) -> list[StorePrice]:
    held = _store_prices(connection.execute(_NAMED, {"store_ids": [store_id], "skus": list(skus)}).all(), now)
    if missing := set(skus) - {each.sku for each in held}:
        raise Rejected(f"There is no sku {min(missing)}, or no store_id {store_id}.")
    return held


def replace_plans(connection: Connection, changes: Sequence[tuple[StorePrice, PricePlan]], now: datetime) -> None:
    """Write new plans over one store's locked ones, and keep those."""
    store_id, skus = changes[0][0].store_id, [held.sku for held, _ in changes]
    counts = select(past_prices.c.sku, func.max(past_prices.c.seq)).filter_by(store_id=store_id)
    last = dict(connection.execute(counts.where(past_prices.c.sku.in_(skus)).group_by(past_prices.c.sku)).all())
    rows, coming, past = [], [], []
    for held, new in changes:
        key, seq = {"store_id": store_id, "sku": held.sku}, last.get(held.sku, -1) + 1
        special, until, later = _parts(new)
        rows.append({"of": held.sku, "price": new.own, "special": special, "special_until": until})
        rows[-1]["price_changes"] = seq + 1
        coming += [key | {"place": place} | each.model_dump() for place, each in enumerate(later)]
        past.append(key | _kept(held.plan) | {"seq": seq, "replaced_at": stamp(now), "became": new.on(held.today)})
    connection.execute(update(inventory).filter_by(store_id=store_id, sku=bindparam("of")), rows)
    connection.execute(delete(dated_prices).filter_by(store_id=store_id).where(dated_prices.c.sku.in_(skus)))
    if coming:
        connection.execute(insert(dated_prices), coming)
    connection.execute(insert(past_prices), past)


def _drop_empty_rows(connection: Connection, store_id: str, skus: Sequence[str]) -> None:
    if skus:
        blank = dict.fromkeys(("reorder_point", "price", "special_until")) | {"location": "", "movements": 0}
        empty = delete(inventory).filter_by(store_id=store_id, on_hand=0, in_transit=0, listed=False, **blank)
        connection.execute(empty.where(inventory.c.sku.in_(skus)))


def _parts(plan: PricePlan) -> tuple[Decimal | None, date | None, list[DatedPrice]]:
    """The running offer's price and last day, and the rest."""
    running = next((each for each in plan.dated if each.starts == BEGUN), None)
    later = [each for each in plan.dated if each is not running]
    return (running.price, running.until, later) if running else (None, None, later)


def _kept(plan: PricePlan) -> dict[str, Any]:
    """With the chain's price spelled out, since that may change."""
    special, until, later = _parts(plan)
    spelled = tuple(each.model_copy(update={"price": plan.chain}) if each.price is None else each for each in later)
    regular = plan.chain if plan.own is None else plan.own
    return {"regular": regular, "special": special, "until": until, "coming": _COMING.dump_json(spelled).decode()}


def _past(row: AnyRow) -> PricePlan:
    plan = PricePlan.of(Pricing(regular=row.regular, special=row.special, until=row.until))
    return plan.model_copy(update={"dated": plan.dated + _COMING.validate_json(row.coming or "[]")})


def _store_prices(rows: Iterable[AnyRow], now: datetime) -> list[StorePrice]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.store_id, row.sku].append(row)
    return [_store_price(group, now) for group in grouped.values()]


def _store_price(rows: Sequence[AnyRow], now: datetime) -> StorePrice:
    head = rows[0]
    dated = [DatedPrice(starts=row.starts, until=row.until, price=row.price) for row in rows if row.starts]
    if head.special_until:
        dated.append(DatedPrice(starts=BEGUN, until=head.special_until, price=head.special))
    dated.sort(key=lambda each: (each.starts, each.until is not None))
    return StorePrice(
        store_id=head.store_id,
        sku=head.sku,
        plan=PricePlan(chain=head.chain, own=head.own, dated=tuple(dated)),
        today=now.astimezone(ZoneInfo(head.timezone) if head.timezone else UTC).date(),
        currency=head.currency,
        listed=bool(head.listed),
        carried=head.listed is not None,
    )
