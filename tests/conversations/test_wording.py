"""Replies that would mislead or read badly if they were worded mechanically."""

import pytest

from tests.shop_floor import set_stock
from tests.stores import talk


@pytest.mark.parametrize("text", ["sales this week vs last week", "本周和上周比销售额"])
def test_an_unfinished_period_is_compared_with_the_like_days(say, text):
    assert say(text).data["compared"][0]["period"] == {"start": "2026-06-08", "end": "2026-06-10"}


def test_a_comparison_of_equal_periods_needs_no_remark(say):
    reply = say("compare yesterday's sales with the day before yesterday")
    assert " on 2026-06-15" in reply.text
    assert "That sets" not in reply.text


def test_an_unknown_pack_is_named_in_the_singular(say):
    assert "by the pallet." in say("order 2 pallets of lemon soda").text


def test_one_fewer_is_singular_too(assistant):
    assert talk(assistant, "write off 1 lemon soda", "yes").text.endswith("-1 bottle.")


@pytest.mark.parametrize(
    ("text", "named"), [("what's the margin on lemon soda?", "costs"), ("柠檬汽水成本多少", "成本")]
)
def test_a_denied_detail_is_named(say, text, named):
    reply = say(text, user="clerk")
    assert (reply.outcome, named in reply.text) == ("denied", True)


def test_a_loss_too_small_to_record_is_asked_about(say):
    assert say("香蕉报损0.0001公斤").outcome == "needs_input"


@pytest.mark.parametrize("text", ["what is running low?", "哪些商品快缺货了"])
def test_stock_below_zero_has_no_days_of_cover(assistant, text):
    set_stock(assistant, -30)
    row = next(line for line in talk(assistant, text).text.splitlines() if "-30" in line)
    assert row.split("|")[-2].strip() == "0"


@pytest.mark.parametrize("text", ["what is waiting for approval?", "有哪些待审批"])
def test_the_list_of_approvals_has_no_gap(assistant, text):
    approval = talk(assistant, "write off 2 lemon soda", "yes", user="clerk").data["approval_id"]
    listed = talk(assistant, text).text
    assert approval in listed
    assert "\n\n\n" not in listed
