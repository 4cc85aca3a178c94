"""Enrolling, withdrawing and moving a last day."""

import pytest

from tests.selling import day


def enrolled(shops, promotion_id, store="S1"):
    return shops.cell("enrolments", "sku", promotion_id=promotion_id, store_id=store)


def test_products_that_fail_a_check_are_named_and_left_out(shops):
    asked = shops.ask("promotion_enroll", products=["Teas", "Marmalade"], promotion="Brew Week")
    assert "Left out: Oolong, as it needs a margin of 20%" in asked.text
    assert "Left out: Marmalade, as it is only for Teas" in asked.text
    shops.yes(asked)
    assert enrolled(shops, "PR1") == ["T1", "T2"]
    assert shops.ask("promotion_enroll", products="Leafy", promotion="PR1").outcome == "answered"
    assert shops.ask("promotion_enroll", products="Oolong", promotion="PR1").outcome == "refused"
    assert shops.ask("promotion_enroll", products="Teas", promotion="PR3").outcome == "refused"


def test_a_product_leaves_its_only_promotion_in_this_store_alone(shops):
    assert shops.do("promotion_withdraw", products="Teas").outcome == "done"
    assert (enrolled(shops, "PR2"), enrolled(shops, "PR2", "S2")) == (["J1"], ["T3"])
    assert shops.ask("promotion_withdraw", products="Oolong").outcome == "answered"
    assert "Oolong" in shops.ask("promotion_withdraw", products="Oolong", promotion="PR2").text


def test_a_product_in_two_promotions_is_asked_about(shops):
    for promotion in "PR1", "PR2":
        shops.do("promotion_enroll", products="Assam", promotion=promotion)
    assert "Brew Week or Pantry Days" in shops.ask("promotion_withdraw", products="Assam").text


@pytest.mark.parametrize(("skill", "slots"), [("promotion_reschedule", {"stop": True}), ("promotion_withdraw", {})])
@pytest.mark.parametrize(("button", "says"), [(0, "Assam: in it → not in it"), (1, f"{day(4)} → {day(0)}")])
def test_stopping_asks_whether_here_or_everywhere(shops, skill, slots, button, says):
    shops.do("promotion_enroll", products="Assam", promotion="PR1")
    asked = shops.ask(skill, promotion="PR1", **slots)
    assert asked.outcome == "needs_input"
    assert says in shops.press(asked.options[button]).text


@pytest.mark.parametrize(("ends", "ahead"), [("later:a week", 11), ("sooner:2 days", 2), ("June 30", 13)])
def test_a_managers_new_last_day_waits_for_approval(shops, ends, ahead):
    waiting = shops.do("promotion_reschedule", promotion="PR1", ends=ends)
    assert shops.cell("promotions", "ends", promotion_id="PR1") == [day(4)]
    shops.approve(waiting)
    assert shops.cell("promotions", "ends", promotion_id="PR1") == [day(ahead)]


@pytest.mark.parametrize(("promotion", "ends"), [("PR1", day(-1)), ("PR2", day(2)), ("PR3", "later:a week")])
def test_a_last_day_is_neither_past_nor_before_the_first(shops, promotion, ends):
    assert shops.ask("promotion_reschedule", "regional", promotion=promotion, ends=ends).outcome == "refused"
