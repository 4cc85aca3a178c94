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
        "sku,name,price,unit,on_hand\nF,Flour,9,5kg/袋,3\nG,面粉,9,5kg/袋,3\nA,Soap,1.5,,1\nB,Soap,4,,1\n",
        store="S1",
    )
    return lambda text: chain.assistant.handle(text, user_id="m", store_id="S1")


@pytest.mark.parametrize("question", ["how many Flour do we have?", "面粉还有多少"])
def test_a_unit_with_a_figure_does_not_run_into_the_amount(ask, question):
    assert "3 × 5kg/袋" in ask(question).text


def test_options_with_one_name_show_their_prices(ask):
    reply = ask("delist Soap")
    assert "Soap (A) $1.50" in reply.text and "Soap (B) $4.00" in reply.text
