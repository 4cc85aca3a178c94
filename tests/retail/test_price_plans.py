"""Dated prices against a model that keeps a price for every day."""

from datetime import timedelta
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from storeops_skills.price_plans import DAY, DatedPrice, PricePlan, Replan
from tests.retail.test_sql_backend import TODAY, backend, call_in, opened, writing  # noqa: F401
from tests.stores import DEMO_NOW

CHAIN = Decimal("3.5")
DAYS = [TODAY + n * DAY for n in range(40)]
# Days that pass first, days until it starts, how many it lasts (0: for good), and the price.
CHANGES = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5), st.integers(0, 4), st.integers(1, 9)), max_size=8)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(CHANGES)
def test_the_newest_price_wins_on_the_days_that_it_covers(changes):
    plan, model, today = PricePlan(chain=CHAIN), dict.fromkeys(DAYS, CHAIN), TODAY
    for waited, ahead, length, price in changes:
        today += waited * DAY
        starts = today + ahead * DAY
        until = starts + (length - 1) * DAY if length else None
        plan = plan.with_price(DatedPrice(starts=starts, until=until, price=price)).as_of(today)
        model |= {day: price for day in DAYS if starts <= day <= (until or day)}
        assert [plan.on(day) for day in DAYS if day >= today] == [model[day] for day in DAYS if day >= today]
        assert plan.as_of(today) == plan
        assert [step.day for step in plan.steps("a")] == [d for d in DAYS if d > today and model[d] != model[d - DAY]]


def reprice(backend, on, price, starts, until=None):  # noqa: F811
    call = writing(now=DEMO_NOW + on * DAY)
    (held,) = backend.price_plans(call, ["S1"], ["a"])
    new = DatedPrice(starts=DAYS[starts], until=until and DAYS[until], price=price)
    backend.set_price_plans(call, [Replan(store_id="S1", sku="a", old=held.plan, new=held.plan.with_price(new))])


def test_prices_start_and_end_with_no_job_and_their_past_is_kept(backend):  # noqa: F811
    reprice(backend, 0, 4, starts=0)
    reprice(backend, 0, 3, starts=2, until=3)
    assert backend.offers(call_in(now=DEMO_NOW + 3 * DAY), ["a"])[0].pricing.on(DAYS[3]) == 3
    reprice(backend, 3, 5, starts=6)
    reprice(backend, 7, None, starts=9)

    moments = [DEMO_NOW + n * DAY - timedelta(hours=1) for n in range(10)]
    assert [backend.price_at(call_in(), "a", moment) for moment in moments] == [CHAIN, 4, 3, 3, 4, 4, 5, 5, 5, CHAIN]
    steps = [(0, CHAIN, 4), (2, 4, 3), (4, 3, 4), (6, 4, 5), (9, 5, CHAIN)]
    for first, last in (0, 20), (1, 3), (3, 6), (8, 8):
        found = backend.price_steps(call_in(now=DEMO_NOW + 8 * DAY), DAYS[first], DAYS[last])
        assert [(DAYS.index(s.day), s.before, s.after) for s in found] == [s for s in steps if first <= s[0] <= last]
    assert backend.price_steps(call_in("S2"), DAYS[0], DAYS[20]) == []
