"""Money in its currency's decimals, units that hold a figure, and products with one name."""

from decimal import Decimal

import pytest

from storeops import format_money


@pytest.mark.parametrize(
    ("amount", "currency", "shown"),
    [
        ("428.00", "JPY", "¥428"),
        ("1200", "krw", "₩1200"),
        ("0.75", "KWD", "0.750 KWD"),
        ("-3.5", "USD", "-$3.50"),
        ("0.125", "USD", "$0.125"),
        ("168.3", "JPY", "¥168.3"),
        ("3", "RMB", "¥3.00"),
        ("3", "", "3.00"),
    ],
)
def test_money_has_its_currencys_decimals_and_hides_none(amount, currency, shown):
    assert format_money(Decimal(amount), currency) == shown


@pytest.fixture
def ask(chain):
    chain.load("stores.csv", "store_id,currency\nS1,USD\n")
    chain.load("staff.csv", "user_id,name,role,store_id\nm,M,manager,S1\n")
    chain.load(
        "goods.csv",
        "sku,name,price,unit,on_hand\nF,Flour,9,5kg/袋,3\nG,面粉,9,5kg/袋,3\nH,Ham,20,kg,3\nA,Soap,1.5,,1\nB,Soap,4,,1\n",
        store="S1",
    )
    return lambda text: chain.assistant.handle(text, user_id="m", store_id="S1")


@pytest.mark.parametrize("question", ["how many Flour do we have?", "面粉还有多少"])
def test_a_unit_with_a_figure_does_not_run_into_the_amount(ask, question):
    assert "3 × 5kg/袋" in ask(question).text


def test_options_with_one_name_show_their_prices(ask):
    reply = ask("delist Soap")
    assert "Soap (A) $1.50" in reply.text and "Soap (B) $4.00" in reply.text


def test_gross_sales_come_with_their_returns_and_the_net(ask, chain):
    chain.load("sales.csv", "date,sku,qty,amount\n2026-06-16,B,5,20\n2026-06-16,B,1,-4\n", store="S1")
    reply = ask("gross sales yesterday")
    assert reply.data["value"] == "20.00" and "$20.00 (returned $4.00, net $16.00)" in reply.text


def test_three_decimals_are_a_price_in_dinars_and_two_may_be_a_count(ask, chain):
    assert "2.85" in (count := ask("counted 2.85 Ham")).text and count.skill == "inventory_adjust_stock"
    chain.load("stores.csv", "store_id,currency\nS1,KWD\n")
    assert "9.000 KWD → 8.125 KWD" in ask("set Flour to 8.125").text
