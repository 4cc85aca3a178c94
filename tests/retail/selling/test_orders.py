"""Shipping orders, deciding cases, and naming an order by its last digits."""

import pytest


def test_a_clerk_ships_an_order_by_its_last_digits_and_sees_no_customer(shops):
    asked = shops.ask("order_update", "clerk", order_id="5011", status="shipped", carrier="Swift", tracking_no="SW 12")
    assert asked.slots["order_id"] == "WEB75011"
    assert shops.yes(asked).outcome == "done"
    (row,) = (row for row in shops.exported()["orders"] if row["order_id"] == "WEB75011")
    assert (row["status"], row["carrier"], row["tracking_no"]) == ("shipped", "Swift", "SW 12")

    collected = shops.ask("order_update", "clerk", order_id="WEB75012", status="delivered")
    replaced = shops.ask("order_update", "clerk", order_id="WEB75012", tracking_no="OTHER1")
    assert (collected.outcome, replaced.outcome) == ("needs_confirmation", "refused")
    assert not any(secret in r.model_dump_json() for r in (collected, replaced) for secret in ("TRACK9", "00004118"))


@pytest.mark.parametrize(
    ("order_id", "status", "outcome"),
    [
        ("WEB75011", "delivered", "needs_confirmation"),
        ("WEB75011", None, "needs_input"),
        ("WEB85012", "shipped", "refused"),
        ("WEB75014", "shipped", "refused"),
        ("WEB75014", "delivered", "answered"),
        ("5012", "delivered", "needs_input"),
        ("75012", "delivered", "needs_confirmation"),
        ("011", "shipped", "denied"),
        ("5016", "shipped", "denied"),
    ],
)
def test_only_a_paid_order_of_this_store_moves_on(shops, order_id, status, outcome):
    assert shops.ask("order_update", "clerk", order_id=order_id, status=status).outcome == outcome


def test_last_digits_do_not_stand_in_for_the_phones(shops):
    assert shops.ask("order_query", "clerk", order_id="5011", phone_suffix="4117").data["status"] == "paid"
    assert shops.ask("order_query", "clerk", order_id="5011", phone_suffix="5011").outcome == "denied"


def test_a_case_is_decided_once_then_closed_and_nothing_is_paid(shops):
    assert shops.ask("aftersale_decide", "clerk", reference="AS101", decision="approve").outcome == "denied"
    assert "Nothing was paid" in shops.do("aftersale_decide", reference="5014", decision="approve").text
    assert shops.ask("aftersale_decide", reference="AS101", decision="reject").outcome == "refused"
    assert shops.cell("aftersales", "status") == ["closed", "approved"]
    shops.do("aftersale_decide", reference="WEB75014", decision="close")
    assert shops.cell("aftersales", "status") == ["closed", "closed"]
    assert shops.ask("aftersale_decide", reference="WEB75011", decision="close").outcome == "refused"
