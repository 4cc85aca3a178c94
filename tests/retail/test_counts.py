"""A count is kept as its difference, so whoever says yes is told if the records have moved since."""

import pytest

from tests.shop_floor import SKU, open_floor, propose, set_stock, stock
from tests.stores import talk

COUNT = f"counted 17 {SKU}"
COUNT_ZH = f"{SKU}盘点17瓶"


@pytest.fixture
def floor(demo_url):
    with open_floor(demo_url, requests=dict.fromkeys([COUNT, COUNT_ZH], "inventory_adjust_stock")) as assistant:
        set_stock(assistant, 20)
        yield assistant


def test_a_count_whose_records_stood_still_takes_one_yes(floor):
    assert (talk(floor, COUNT, "yes").outcome, stock(floor).on_hand) == ("done", 17)


@pytest.mark.parametrize(("count", "yes", "caution"), [(COUNT, "yes", "already in"), (COUNT_ZH, "确认", "不要重复")])
def test_a_colleagues_count_of_the_same_shelf_is_not_doubled_unseen(floor, count, yes, caution):
    propose(floor, count)
    talk(floor, count, yes, user="manager2")
    again = propose(floor, yes)
    assert (caution in again.text, "17 → 14" in again.text, stock(floor).on_hand) == (True, True, 17)
    assert floor.audit.replay(again.turn_id).same


def test_tills_that_keep_selling_cost_one_more_yes_and_the_difference_is_kept(floor):
    propose(floor, COUNT)
    set_stock(floor, 16)
    propose(floor, "yes")
    set_stock(floor, 15)
    assert (talk(floor, "yes").outcome, stock(floor).on_hand) == ("done", 12)


def test_an_approver_is_told_too(floor):
    approval = talk(floor, COUNT, "yes", user="clerk").data["approval_id"]
    set_stock(floor, 15)
    assert "had 20 of" in propose(floor, f"approve {approval}").text
    assert (talk(floor, "yes").outcome, stock(floor).on_hand) == ("done", 12)
