"""Sending, borrowing, and what becomes of a transfer."""

import pytest

from tests.retail.stock.conftest import line
from tests.stores import talk

TRANSFER = "inventory_transfer"


def test_a_transfer_is_an_order_there_and_its_batches_travel(shop):
    [id_] = shop.do(TRANSFER, line("Milk", 9), to_store="Hill").data["purchase_ids"]
    assert (shop.held("MILK"), shop.held("MILK", "S2"), shop.batches()) == ((11, 12), (9, 9), {25: 6})
    shop.do("inventory_receive", line("Milk", 4), user="hill", store="S2")
    shop.do("inventory_receive", from_store="Quay", user="hill", store="S2")
    assert (shop.lines(id_), shop.batches("S2")) == ([("MILK", 9, 9, "closed")], {15: 3, 16: 4, 25: 2})
    assert shop.moved("S2") == [("MILK", "transfer_in", 4, ""), ("MILK", "transfer_in", 5, "")]


def test_borrowing_waits_for_the_lender_and_never_shows_their_stock(shop):
    too_much = shop.ask(TRANSFER, line("Cola", 31), from_store="Hill")
    shown = shop.ask(TRANSFER, line("Cola", 7), from_store="Hill")
    assert too_much.outcome == "refused"
    assert "30" not in too_much.text + shown.text
    waiting = shop.say("yes")
    decision = {"approval_id": waiting.data["approval_id"], "decision": "approve"}
    assert shop.ask("approval_decide", user="regional", **decision).outcome != "needs_confirmation"
    assert shop.approve(waiting, "hill", "S2").outcome == "done"
    assert (shop.held("COLA"), shop.held("COLA", "S2")) == ((40, 55), (23, 0))


@pytest.mark.parametrize(
    ("text", "store", "ends"),
    [
        ("borrow 6 lemon soda from another branch", "Maple Bridge", {"from_store": "S02", "to_store": "S01"}),
        ("跟别的店借6瓶柠檬汽水", "S02", {"from_store": "S02", "to_store": "S01"}),
        ("send 6 lemon soda to another branch", "Maple Bridge", {"from_store": None, "to_store": "S02"}),
    ],
)
def test_a_store_that_is_asked_for_is_the_end_that_was_meant(assistant, text, store, ends):
    reply = talk(assistant, text, store)
    assert reply.outcome == "needs_confirmation"
    assert {end: reply.slots.get(end) for end in ends} == ends


def test_a_manager_of_the_sending_store_needs_no_approval(shop):
    assert shop.do(TRANSFER, line("Cola", 5), from_store="Vale").outcome == "done"
    assert shop.do(TRANSFER, line("Cola", 5), from_store="Vale", to_store="Hill").outcome == "done"
    assert shop.held("COLA", "S3") == (2, 0)
    assert shop.ask(TRANSFER, line("Cola", 1), from_store="Vale", to_store="Hill", user="regional").outcome == "denied"


def test_what_comes_off_a_transfer_goes_back_to_its_sender(shop):
    [id_] = shop.do(TRANSFER, line("Milk", 9), to_store="Hill").data["purchase_ids"]
    shop.do("purchase_amend", purchase_id=id_, action="cancel", user="hill", store="S2")
    assert (shop.held("MILK"), shop.held("MILK", "S2"), shop.batches()) == ((20, 12), (9, 0), {15: 3, 16: 4, 25: 8})


def test_what_came_damaged_is_a_loss_and_what_will_not_come_is_the_senders_again(shop):
    shop.do("inventory_receive", line("Milk", 8), line("Milk", "damaged:1"), shortfall="will_not_come", user="clerk")
    assert (shop.held("MILK"), shop.held("MILK", "S2")) == ((27, 0), (13, 0))
    assert ("MILK", "loss", -1, "damaged") in shop.moved()
