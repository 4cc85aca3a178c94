"""How the embedded interpreter cuts up a message and weighs it, in whole turns on the demo store."""

from functools import partial

import pytest

from storeops import Outcome, Settings
from storeops.understanding.embedded.sentence import Sentence, Thing
from tests.stores import open_store, talk


def test_the_unit_that_a_price_is_for_stays_in_the_pattern():
    def pattern(amount):
        text = f"pears 3.20 {amount}"
        things = [Thing(0, 5, ("product",), True), Thing(6, 10, ("money",)), Thing(11, len(text), ("quantity",))]
        return Sentence(text, things).pattern

    assert (pattern("a kilo"), pattern("3 kilos")) == ("{product} {money} a kilo", "{product} {money} {quantity}")


@pytest.mark.parametrize(
    "text",
    ["order\n1. lemon soda 12\n2. whole milk 24\n3. sea salt 6", "订货 1、柠檬汽水12瓶 2、纯牛奶24盒 3、海盐6袋"],
)
def test_a_lists_numbering_is_neither_a_quantity_nor_left_over(assistant, text):
    reply = talk(assistant, text)
    assert (reply.outcome, reply.unused) == (Outcome.NEEDS_CONFIRMATION, [])
    assert [line["quantity"] for line in reply.slots["lines"]] == ["12", "24", "6"]


def test_a_question_about_one_product_is_not_lost_beside_a_change_to_another(assistant):
    reply = talk(assistant, "how many wet wipes are left, and order 2 cases of lemon soda")
    assert reply.outcome is Outcome.NEEDS_CONFIRMATION
    assert "Wet Wipes" in reply.text and "Lemon Soda" in reply.text


@pytest.mark.parametrize(
    ("question", "answer"), [("price of yogurt", "not the strawberry"), ("酸奶多少钱", "不要草莓的")]
)
def test_an_option_that_is_ruled_out_is_not_picked(assistant, question, answer):
    say = partial(talk, assistant)
    assert say(question).outcome is Outcome.NEEDS_INPUT
    reply = say(answer)
    assert reply.outcome is Outcome.ANSWERED
    assert "Strawberry" not in reply.text and "草莓" not in reply.text


@pytest.fixture
def unsure(demo_url):
    with open_store(demo_url, settings=Settings(embedded={"sure_from": 1})) as assistant:
        yield partial(talk, assistant)


def test_a_doubtful_reading_names_its_choices(unsure):
    assert unsure("profit by category last month").options[0].label == "Check sales: last month (profit, by category)"


def test_the_figure_that_a_doubtful_reading_lacks_goes_on_with_it(unsure, assistant):
    assert unsure("send some lemon soda over to Maple Bridge").skill is None
    reply = talk(assistant, "12 bottles")
    assert (reply.outcome, reply.skill) == (Outcome.NEEDS_CONFIRMATION, "inventory_transfer")


@pytest.mark.parametrize(
    ("text", "skill"), [("what is on PO3104", "purchase_query"), ("PO3104全到了 入库", "inventory_receive")]
)
def test_an_id_of_the_stores_own_purchase_is_not_taken_for_a_customers_order(assistant, text, skill):
    reply = talk(assistant, text)
    assert (reply.skill, reply.slots["purchase_id"], reply.unused) == (skill, "PO3104", [])


@pytest.mark.parametrize(("words", "count"), [("the lemon one", 1), ("those two", 2), ("them", 2)])
def test_words_that_point_back_may_name_one_of_those_shown(assistant, words, count):
    talk(assistant, "", skill="inventory_query_stock", slots={"products": ["lemon soda", "whole milk"]})
    reply = talk(assistant, "", skill="inventory_query_stock", slots={"products": [f"earlier:{words}"]})
    assert reply.slots["products"] == ["D004", "D013"][:count]
