"""Changing prices: sets, days, stores, overlaps and going back."""

import pytest

from storeops_skills.backends import Catalogue, Inventory, Promotions, Sales, Shelf
from storeops_skills.prices.changing import product_change_price
from storeops_skills.prices.repricing import Repricing
from storeops_skills.sql import SqlBackend
from tests.selling import BOLTS, day

PRICE = "product_change_price"


def week(shops, sku, store="S1"):
    return [shops.own_price(sku, store, days) for days in range(7)]


def test_a_set_moves_by_a_share_with_its_exceptions_and_rounds_half_up(shops):
    shops.load(products="sku,price\nT1,10.10\n")
    asked = shops.ask(PRICE, product="Teas", price="up:5%", excluded="Sencha")
    assert "Assam: ¥10.10 → ¥10.61" in asked.text
    assert asked.slots["products"] == ["T1", "T3"]
    assert shops.yes(asked).outcome == "done"
    assert shops.cell("inventory", "price", store_id="S1") == ["", "", "10.61", "22.00", "10.49", ""]


def test_a_named_product_takes_its_own_price_in_place_of_its_sets(shops):
    shops.do(PRICE, lines=[{"product": "Leafy", "price": "up:1"}, {"product": "Sencha", "price": "21"}])
    assert (shops.own_price("T1"), shops.own_price("T2")) == ("11.00", "21.00")


@pytest.mark.parametrize(
    ("when", "prices"),
    [
        ({"during": "this weekend"}, ["", "", "", "9.00", "9.00", "", ""]),
        ({"starts": "Monday"}, ["", "", "", "", "", "9.00", "9.00"]),
        ({"until": "Friday"}, ["9.00", "9.00", "9.00", "", "", "", ""]),
        ({"starts": "tomorrow", "during": "3 days"}, ["", "9.00", "9.00", "9.00", "", "", ""]),
        ({"during": "today"}, ["9.00", "", "", "", "", "", ""]),
    ],
)
def test_a_dated_price_holds_on_its_days_alone(shops, when, prices):
    assert shops.do(PRICE, product="Assam", price="down:10%", **when).outcome == "done"
    assert week(shops, "T1") == prices


def test_an_overlap_shows_what_it_replaces_and_works_from_the_regular_price(shops):
    shops.do(PRICE, product="Assam", price="down:10%", starts=day(1), until=day(5))
    asked = shops.ask(PRICE, product="Assam", price="down:20%", starts=day(3), until=day(4))
    assert f"It replaces ¥9.00 from {day(3)} through {day(4)}" in asked.text
    shops.yes(asked)
    assert week(shops, "T1") == ["", "9.00", "9.00", "8.00", "8.00", "9.00", ""]
    shops.do(PRICE, product="Assam", price="10.2", starts=day(4))
    assert week(shops, "T1") == ["", "9.00", "9.00", "8.00", "10.20", "10.20", "10.20"]


def test_all_stores_means_those_where_the_user_may_and_each_works_from_its_own_price(shops):
    asked = shops.ask(PRICE, product=["Assam", "Sencha"], price="up:1", scope="all")
    assert "Hill doesn't carry Sencha" in asked.text
    shops.yes(asked)
    assert shops.cell("inventory", "price", sku="T1") == ["11.00", "12.00", "", "155.00"]
    assert shops.cell("inventory", "store_id", sku="T2") == ["S1"]
    assert shops.ask(PRICE, product="Assam", price="11", stores="Mill").outcome == "denied"


def test_a_currency_has_its_own_decimals_and_two_are_never_mixed(shops):
    assert shops.ask(PRICE, "deputy", product="Assam", price="11", scope="all").outcome == "refused"
    assert shops.ask(PRICE, "deputy", "S4", product="Assam", price="150.5").outcome == "needs_input"
    shops.do(PRICE, user="deputy", store="S4", product="Assam", price="down:10%")
    assert float(shops.own_price("T1", "S4")) == 140


def test_going_back_asks_which_price_only_when_there_are_two(shops):
    shops.do(PRICE, product=["Assam", "Sencha"], price="down:10%", until="Friday")
    assert shops.ask(PRICE, product="Sencha", reset=True).outcome == "needs_input"
    shops.yes(shops.say("ours", "set", PRICE, back_to="regular"))
    assert shops.own_price("T2") == "22.00"
    shops.do(PRICE, product="Teas", reset=True)
    assert set(shops.cell("inventory", "price", store_id="S1")) == {""}
    assert shops.ask(PRICE, product="Teas", reset=True).outcome == "answered"


@pytest.mark.parametrize(
    ("slots", "says"),
    [
        ({"product": "Assam"}, "new price"),
        ({"product": "Assam", "price": "down:10"}, "above 0"),
        ({"product": "Assam", "price": "9.999"}, "decimals"),
        ({"product": "Chutney", "price": "up:5%"}, "no price to work from"),
        ({"product": "Assam", "price": "9", "until": day(-1)}, "passed"),
        ({"product": "Assam", "price": "9", "starts": day(-1)}, "backdated"),
        ({"product": "Assam", "price": "9", "starts": day(3), "until": day(2)}, "end before"),
        ({"product": "Assam", "price": "9", "starts": day(800)}, "730 days"),
        ({"product": ["Assam", "Assam"], "price": ["9", "8"]}, "twice"),
    ],
)
def test_what_cannot_be_a_price_is_asked_about(shops, slots, says):
    reply = shops.ask(PRICE, **slots)
    assert (reply.outcome, says in reply.text) == ("needs_input", True), reply.text


@pytest.mark.parametrize("first", [{}, {"price": "down:10"}])
def test_the_answer_to_that_question_is_the_price(shops, first):
    shops.ask(PRICE, product="Assam", **first)
    assert "¥10.00 → ¥9.50" in shops.say("to 9.50", "set", PRICE, price="to:9.50").text


def test_a_lasting_cut_that_would_raise_an_offer_is_asked_about(shops):
    shops.do(PRICE, product="Assam", price="8", until="Friday")
    assert shops.ask(PRICE, product="Assam", price="down:0.5").outcome == "needs_input"


def test_a_set_names_what_has_no_price_and_a_long_one_is_refused(shops):
    assert "with no price to work from: Chutney" in shops.ask(PRICE, product="Preserves", price="up:5%").text
    shops.load(**BOLTS)
    assert shops.ask(PRICE, product=["Bolts", "Assam"], price="up:1", scope="all").outcome == "refused"


def test_a_price_that_moved_before_the_yes_is_shown_again(shops):
    asked = shops.ask(PRICE, product="Leafy", price="up:1")
    shops.load(products="sku,price\nT1,12\n")
    again = shops.yes(asked)
    assert again.outcome == "needs_confirmation"
    assert "¥12.00 → ¥13.00" in again.text


def first_release(database):
    """A backend with only the interfaces of 0.1.0."""
    whole, names = (
        SqlBackend(database),
        (n for kind in (Catalogue, Inventory, Shelf, Sales, Promotions) for n in dir(kind)),
    )
    return type("Host", (), {name: staticmethod(getattr(whole, name)) for name in names if not name.startswith("_")})()


def test_a_backend_without_plans_keeps_what_it_did_and_is_told_the_rest(open_shops):
    shops = open_shops(first_release)
    assert shops.do(PRICE, product="Assam", price="9", until="tomorrow").outcome == "done"
    assert week(shops, "T1")[:3] == ["9.00", "9.00", ""]
    shops.wait(days=3)
    assert shops.do(PRICE, product="Assam", price="12").outcome == "done"
    assert shops.do(PRICE, product="Assam", price="14").outcome == "awaiting_approval"
    for more in {"product": "Teas"}, {"starts": "Monday"}, {"scope": "all"}:
        assert "takes only a figure" in shops.ask(PRICE, **{"product": "Assam", "price": "11"} | more).text
    assert shops.do("promotion_enroll", products="Assam", promotion="PR2").outcome == "done"
    assert "one product at a time" in shops.ask("promotion_withdraw", products="Teas", promotion="PR2").text


def test_a_cost_is_the_chains_and_a_managers_waits(shops):
    asked = shops.ask("product_change_cost", product=["Assam", "Marmalade"], cost=["up:7", "1.125"])
    assert "below that cost: Assam" in asked.text
    waiting = shops.yes(asked)
    assert shops.cell("products", "cost", sku="T1") == ["4.00"]
    assert shops.approve(waiting).outcome == "done"
    assert shops.cell("products", "cost", sku="T1") + shops.cell("products", "cost", sku="J1") == ["11.00", "1.125"]
    assert shops.do("product_change_cost", user="regional", product="Sencha", cost="up:10%").outcome == "done"
    assert shops.ask("product_change_cost", "clerk", product="Sencha", cost="9").outcome == "denied"


def test_a_set_is_delisted_with_its_exceptions(shops):
    shops.do("product_delist", products="Teas", excluded="Oolong")
    assert shops.cell("inventory", "sku", store_id="S1", listed="true") == ["J1", "J2", "T3"]
    assert shops.ask("product_delist", products="Leafy").outcome == "answered"


def test_a_change_as_the_first_release_stored_it_is_still_made(shops, monkeypatch):
    stored = {"sku": "T1", "name": "Assam", "old": {"regular": "10"}, "was": "10", "price": "5", "until": day(1)}
    assert product_change_price.model  # Read from the function before it is replaced.
    monkeypatch.setattr(product_change_price, "prepare", lambda reader, **_: Repricing.model_validate(stored))
    assert shops.approve(shops.do(PRICE, product="Assam", price="5")).outcome == "done"
    assert week(shops, "T1")[:3] == ["5.00", "5.00", ""]


def test_a_subclass_that_sends_prices_to_its_tills_is_never_passed_by(open_shops):
    sent = []

    class Tills(SqlBackend):
        def set_pricing(self, call, sku, old, new):
            sent.append(sku)
            return super().set_pricing(call, sku, old, new)

    shops = open_shops(Tills)
    assert shops.do(PRICE, product="Assam", price="11").outcome == "done"
    assert shops.ask(PRICE, product="Teas", price="up:1").outcome == "refused"
    assert sent == ["T1"]


def test_below_cost_goes_by_the_cost_as_it_stands_and_the_limit_on_a_move_still_holds(shops):
    def regional_asks(price):
        return shops.ask(PRICE, "regional", product="Oolong", price=price).data["needs_approval"]

    assert regional_asks("8")
    assert shops.do("product_change_cost", user="regional", product="Oolong", cost="1").outcome == "done"
    assert (regional_asks("8"), regional_asks("6")) == (False, True)
