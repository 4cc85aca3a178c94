"""Every shape of answer is written in both languages, and comes out the same when its turn is replayed."""

import re

import pytest

from storeops import Settings
from tests.retail.figures.conftest import Asker

REQUESTS = [
    ("daily_brief", {}),
    ("sales_query", {"by": "margin", "split": "category", "compare": True, "period": "this month"}),
    ("sales_query", {"by": "profit", "products": ["Cigars", "Ham"], "against_store": "Birch"}),
    ("sales_query", {"by": "units", "average": True, "weekdays": "weekends", "split": "week", "ranking": "bottom"}),
    ("sales_query", {"by": "returns", "split": "brand", "products": "Tea week", "excluded": "Cola"}),
    ("sales_query", {"split": "day", "period": "last week", "baseline": "March", "scope": "all"}),
    ("sales_query", {"unsold": True, "period": "today", "split": "store"}),
    ("sales_query", {"period": "2020-01-01", "ranking": "top"}),
    ("stock_report", {"measure": "stock_value", "split": "supplier"}),
    ("stock_report", {"measure": "loss", "reason": "expired", "in_units": True, "split": "reason"}),
    ("product_query", {"product": ["Green tea", "Ham"], "quantity": ["2", "1 kg"], "with_cost": True}),
    *(("product_query", {"products": "Drinks", "about": about}) for about in ("location", "supplier", "description")),
    ("product_query", {"supplier": "Hill Traders", "about": "supplier"}),
    ("product_search", {"min_price": "1", "max_price": "50", "margin_above": "1%", "order": "dearest"}),
    ("product_search", {"min_price": "100"}),
    ("product_price_changes", {"products": "Drinks"}),
    ("inventory_query_stock", {"products": "Leaf", "scope": "all", "cover": True, "wanted": "11"}),
    ("inventory_query_stock", {"products": "Green tea", "cover": True, "wanted": "11"}),
    ("inventory_low_stock", {"level": "negative", "products": "Drinks"}),
    ("inventory_expiring", {"products": "Green tea"}),
    ("inventory_overstock_risk", {}),
    ("promotion_query", {}),
    ("promotion_query", {"product": "Green tea"}),
    ("order_list", {"period": "today"}),
    ("order_query", {"order_id": "W1001"}),
    ("aftersale_query", {}),
]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_is_answered_replayed_and_can_be_asked_for_more(shop_url, language):
    ask = Asker(shop_url, settings=Settings(dialogue={"language": language}))
    with ask.assistant:
        for skill, slots in REQUESTS:
            for reply in (ask(skill, "regional", **slots), ask.say("+", "more", user="regional")):
                assert reply.outcome == "answered", (skill, slots, reply.text)
                assert bool(re.search("[\u4e00-\u9fff]", reply.text)) == (language == "zh"), reply.text
                assert not re.search(r"None(?! has| of)|¦|[{}]", reply.text), reply.text
                assert ask.assistant.audit.replay(reply.turn_id).same, (skill, slots)
