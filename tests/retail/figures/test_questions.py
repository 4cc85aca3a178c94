"""The questions about products, stock, promotions and orders."""

from datetime import timedelta

import pytest

from tests.retail.figures.conftest import NOW, load, rows, skus, value


@pytest.mark.parametrize(
    ("slots", "figure", "said"),
    [
        ({"product": "Green tea", "quantity": "1 case"}, 48, "£48.00 for 12 boxes"),
        ({"product": "Ham", "quantity": "333g"}, 5.33, "for 0.333 kg"),
        ({"product": ["Cola", "Green tea"], "quantity": ["3", "2"]}, 12.5, "Total: £12.50, or £11.30 with"),
        ({"product": "Green tea", "about": "promotion_price"}, 3.4, "Tea week"),
        ({"product": "Cola", "about": "promotion_price"}, 1.5, "in no running promotion"),
        ({"product": "Cola", "with_cost": True}, 0.09, "margin 6.0%"),
        ({"product": "Ham", "about": "supplier"}, 2, "from Valley Meats"),
        ({"supplier": "Hill Traders", "about": "supplier"}, 3, "takes 1 to 3 days"),
    ],
)
def test_a_products_figure(ask, slots, figure, said):
    reply = ask("product_query", **slots)
    assert value(reply) == figure and said in reply.text


@pytest.mark.parametrize(
    ("name", "about", "said"),
    [
        ("Green tea", "location", "at Aisle 3"),
        ("Cola", "location", "no location"),
        ("Green tea", "description", "Leaves and nothing else"),
        ("Cola", "barcode", "no barcode"),
    ],
)
def test_a_products_fact_or_that_there_is_none(ask, name, about, said):
    assert said in ask("product_query", "clerk", products=name, about=about).text


def test_a_pack_that_a_product_lacks_is_asked_about(ask):
    assert ask("product_query", product="Cola", quantity="1 case").outcome == "needs_input"


@pytest.mark.parametrize(
    ("slots", "found"),
    [
        ({"max_price": "4"}, ["COLA", "SOAP", "TEA"]),
        ({"products": "Leaf", "min_price": "3"}, ["TEA"]),
        ({"order": "dearest", "excluded": "Tobacco", "places": 2}, ["HAM", "TEA"]),
        ({"margin_below": "41"}, ["COLA", "TEA"]),
        ({"margin_above": "50%"}, ["SOAP"]),
    ],
)
def test_searching(ask, slots, found):
    reply = ask("product_search", **slots)
    assert skus(reply) == found
    assert ("leaves out 1" in reply.text) == any(name.startswith("margin") for name in slots)


def test_those_are_what_was_just_listed(ask):
    ask("product_search", order="cheapest")
    reply = ask.say("stock of the first two", "start", "inventory_query_stock", products="earlier:the first two")
    assert skus(reply) == ["COLA", "SOAP"]


def test_price_changes_made_and_to_come(ask):
    for slots in ({"product": "Cola", "price": "1.6"}, {"product": "Soap", "price": "1.8", "during": "tomorrow"}):
        ask("product_change_price", **slots)
        assert ask.say("yes").outcome == "done"
    today = ask("product_price_changes", "clerk")
    assert (skus(today), float(today.data["items"][0]["price"])) == (["COLA"], 1.6) and "Manager" not in today.text
    assert skus(ask("product_price_changes", period="this week", excluded="Drinks")) == ["SOAP"]
    assert skus(ask("product_price_changes", period="friday")) == ["SOAP"]
    assert "then £1.80 from 2026-05-21, then £2.00 from 2026-05-22" in ask("product_query", products="Soap").text
    parts = ask("daily_brief", now=NOW + timedelta(days=1)).data["parts"]
    assert (parts["prices"], parts["prices_tomorrow"]) == (1, 1)


def test_stock_of_a_set_its_cover_and_whether_it_is_enough(ask):
    assert skus(ask("inventory_query_stock", products="Hill Traders")) == ["COLA", "TEA"]
    assert value(ask("inventory_query_stock", products="Green tea", cover=True)) == 4.6
    assert value(ask("inventory_query_stock", products="Soap", cover=True)) is None
    assert "2 short of 12" in ask("inventory_query_stock", products="Green tea", wanted="1 case").text
    assert rows(ask("inventory_query_stock", products="Green tea", scope="all")) == {"B": 7777, "A": 10}


@pytest.mark.parametrize(
    ("skill", "slots", "found"),
    [
        ("inventory_low_stock", {}, ["COLA", "TEA"]),
        ("inventory_low_stock", {"products": "Leaf"}, ["TEA"]),
        ("inventory_low_stock", {"level": "out"}, ["CIG", "COLA"]),
        ("inventory_low_stock", {"level": "out", "excluded": "Tobacco"}, ["COLA"]),
        ("inventory_low_stock", {"level": "negative"}, ["CIG"]),
        ("inventory_overstock_risk", {"products": "Leaf"}, ["SOAP"]),
        ("inventory_expiring", {"products": "Valley Meats"}, ["HAM", "HAM"]),
        ("inventory_expiring", {"expired": True}, ["HAM"]),
        ("inventory_expiring", {"excluded": "Deli"}, []),
    ],
)
def test_lists_of_stock(ask, skill, slots, found):
    assert skus(ask(skill, **slots)) == found


def test_a_named_product_that_does_not_expire_soon_gets_its_date(ask):
    assert "2026-12-01" in ask("inventory_expiring", products="Green tea").text


def test_a_promotions_products_are_this_stores(ask):
    reply = ask("promotion_query", "clerk", promotion="Tea week")
    assert reply.data["products"] == ["TEA"] and "Green tea" in reply.text and "last day" in reply.text


def test_orders_are_listed_by_the_stores_own_days(ask):
    def ids(reply):
        return [item["order_id"] for item in reply.data["items"]]

    today = ask("order_list", period="today")
    assert (ids(today), value(today)) == (["W1003", "W1002"], 16)
    to_ship = ask("order_list", "clerk", status="paid")
    assert ids(to_ship) == ["W1001"] and "value" not in to_ship.data and "0111" not in to_ship.text


def test_an_order_has_its_lines_and_its_total(ask):
    reply = ask("order_query", "clerk", order_id="1001", phone_suffix="0111")
    assert value(reply) == 9.5 and [line["name"] for line in reply.data["lines"]] == ["Cola", "Green tea"]


def test_phone_digits_hold_for_that_order_and_no_other(ask):
    ask("order_query", "clerk", order_id="W1001", phone_suffix="0111")
    assert value(ask.say("what is in it", "start", "order_query", "clerk", order_id="earlier:it")) == 9.5
    assert ask.say("and W1003", "set", "order_query", "clerk", order_id="W1003").outcome == "needs_input"


def test_with_no_id_the_open_cases(ask):
    assert [case["case_id"] for case in ask("aftersale_query").model_dump()["data"]["items"]] == ["AS1"]


def test_a_follow_up_about_another_product_is_about_that_one_alone(ask):
    ask("product_query", product=["Cola", "Green tea"], quantity=["3", "2"])
    assert value(ask.say("make it 4 cola", "set", "product_query", product="cola", quantity="4")) == 14
    assert skus(ask.say("and the soap", "set", "product_query", product="soap")) == ["SOAP"]


def test_what_the_tills_have_sold_of_a_batch_does_not_expire(ask, tmp_path):
    load(ask.assistant, tmp_path / "sold", {"inventory": "store_id,sku,on_hand\nA,HAM,0.75"})
    (batch,) = ask("inventory_expiring").model_dump(mode="json")["data"]["items"]
    assert (batch["quantity"], batch["expires"]) == ("0.75", "2026-05-20")
