"""No route gives a clerk a cost or a profit, or anyone the figures of a store where they may not see them."""

import json
import re
from itertools import product

import pytest

from storeops import Member, StaticDirectory, Store
from tests.retail.figures.conftest import Asker, value

COSTS = re.compile(r"2\.37|1\.41|9\.13|0\.83|1\.63|\"(?:cost|margin|profit)\"")
BIRCH = re.compile(r"7777|4444|1111|W1004|AS2")
ROUTES = [
    {},
    {"products": "Drinks", "excluded": "Cola"},
    {"split": "store"},
    {"split": "product", "ranking": "bottom"},
    {"scope": "all"},
    {"stores": "Birch"},
    {"stores": "Birch", "scope": "here"},
    {"against_store": "Birch"},
    {"against_store": "Birch", "split": "store"},
    {"year_ago": True},
]
MEASURES = [("sales_query", {"by": by}) for by in ("amount", "returns", "gross", "profit", "margin")]
MEASURES += [("sales_query", {"unsold": True}), ("stock_report", {"measure": "stock_value", "in_units": True})]


def seen(reply):
    shown = reply.model_dump(mode="json", include={"text", "data", "slots", "options"})
    return json.dumps(shown, ensure_ascii=False)


def test_a_clerk_gets_no_figure_at_all(ask):
    for (skill, measure), route in product(MEASURES, ROUTES):
        reply = ask(skill, "clerk", **measure, **route)
        assert (reply.outcome, reply.tools) == ("denied", []), (skill, measure, route)


def test_a_manager_gets_none_of_a_store_where_they_are_a_clerk(ask):
    for (skill, measure), route in product(MEASURES, ROUTES):
        reply = ask(skill, **measure, **route)
        assert not BIRCH.search(seen(reply)), (skill, measure, route)
        assert reply.outcome == "denied" or "Birch" not in route.values()
    assert BIRCH.search(seen(ask("sales_query", "regional", split="store")))


@pytest.mark.parametrize(
    ("skill", "slots"),
    [
        ("product_query", {"products": "Drinks", "with_cost": True}),
        ("product_query", {"products": "Green tea", "store": "Birch"}),
        ("product_search", {"margin_below": "20%"}),
        ("product_search", {"margin_above": "0%", "order": "cheapest"}),
        ("inventory_query_stock", {"products": "Drinks", "scope": "all"}),
        ("inventory_query_stock", {"products": "Drinks", "stores": "Birch", "cover": True}),
        ("inventory_low_stock", {"store": "Birch"}),
        ("order_list", {"store": "Birch"}),
        ("daily_brief", {"store": "Birch"}),
    ],
)
def test_a_clerk_is_denied_a_cost_or_another_store(ask, skill, slots):
    reply = ask(skill, "clerk", **slots)
    assert reply.outcome == "denied"
    assert not COSTS.search(seen(reply)) and not BIRCH.search(seen(reply))


@pytest.mark.parametrize(
    ("skill", "slots"),
    [
        ("daily_brief", {}),
        ("order_list", {}),
        ("aftersale_query", {}),
        ("product_query", {"products": "Drinks"}),
        ("product_search", {"order": "dearest"}),
        ("promotion_query", {"product": "Green tea"}),
        ("inventory_query_stock", {"products": "Drinks", "cover": True}),
    ],
)
def test_what_a_clerk_is_told_holds_no_cost_and_no_other_store(ask, skill, slots):
    reply = ask(skill, "clerk", **slots)
    assert reply.outcome == "answered"
    assert not COSTS.search(seen(reply)) and not BIRCH.search(seen(reply))
    assert skill not in ("daily_brief", "order_list") or "£" not in reply.text


def test_the_right_to_see_sales_is_not_the_right_to_see_costs(shop_url):
    store = Store(id="A", name="Alder", timezone="Europe/London", currency="GBP")
    clerk = Member(user_id="clerk", name="Clerk", store=store, role="clerk", permissions=("sales.read",))
    ask = Asker(shop_url, directory=StaticDirectory([clerk]))
    with ask.assistant:
        assert value(ask("sales_query", "clerk", period="yesterday")) == 38
        for by in ("profit", "margin"):
            assert ask("sales_query", "clerk", by=by, ranking="top").outcome == "denied"
