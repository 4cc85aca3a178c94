"""Deliveries, with their exceptions."""

import pytest

from tests.retail.stock.conftest import line

EAST = {"supplier": "Eastquay"}
NO_MORE = {"shortfall": "will_not_come"}


@pytest.mark.parametrize(
    ("lines", "slots", "cola", "soda", "its_line"),
    [
        ([], EAST, (88, 0), (29, 0), (48, 48, "closed")),
        ([], {"purchase_id": "17002"}, (88, 0), (29, 0), (48, 48, "closed")),
        ([], {"whole": True}, (88, 0), (29, 0), (48, 48, "closed")),
        ([line("Cola")], {"whole": True}, (88, 0), (5, 24), (48, 48, "closed")),
        ([line("Cola", 40)], {}, (80, 8), (5, 24), (48, 40, "open")),
        ([line("Cola", 40)], NO_MORE, (80, 0), (5, 24), (48, 40, "closed")),
        ([line("Cola", 40)], EAST | {"whole": True}, (80, 8), (29, 0), (48, 40, "open")),
        ([line("Cola", "short:1 tray")], EAST, (82, 6), (29, 0), (48, 42, "open")),
        ([line("Cola", 48), line("Cola", "damaged:3")], {}, (85, 0), (5, 24), (45, 45, "closed")),
        ([line("Cola", 45), line("Cola", "damaged:3")], {}, (85, 0), (5, 24), (45, 45, "closed")),
        ([line("Cola", 24), line("Cola", "damaged:3")], {}, (61, 24), (5, 24), (45, 21, "open")),
        ([line("Cola", 48), line("Cola", "free:6")], {}, (94, 0), (5, 24), (48, 48, "closed")),
        ([line("Cola", "free:6")], {}, (46, 48), (5, 24), (48, 0, "open")),
        ([], EAST | {"excluded": ["Cola"]}, (40, 48), (29, 0), (48, 0, "open")),
        ([], EAST | NO_MORE | {"excluded": ["Cola"]}, (40, 0), (29, 0), (48, 0, "closed")),
    ],
)
def test_a_clerk_books_in_a_delivery(shop, lines, slots, cola, soda, its_line):
    assert shop.do("inventory_receive", *lines, user="clerk", **slots).outcome == "done"
    assert (shop.held("COLA"), shop.held("SODA"), shop.lines("PO17002")[0][1:]) == (cola, soda, its_line)
    assert sum(moved for sku, kind, moved, _ in shop.moved() if (sku, kind) == ("COLA", "receipt")) == cola[0] - 40


def test_more_than_was_on_the_way_and_a_large_gift_need_approval(shop):
    assert shop.do("inventory_receive", line("Gin", "free:4"), user="clerk").outcome == "done"
    gift = shop.do("inventory_receive", line("Gin", "free:5"), user="clerk")
    surplus = shop.do("inventory_receive", line("Cola", 50), user="clerk")
    assert (shop.held("GIN"), shop.held("COLA")) == ((14, 0), (40, 48))
    assert [shop.approve(reply).outcome for reply in (gift, surplus)] == ["done", "done"]
    assert (shop.held("GIN"), shop.held("COLA")) == ((19, 0), (90, 0))


def test_each_date_makes_a_batch(shop):
    shop.do("inventory_receive", line("Cola", 24, expires="2026-07-01"), line("Cola", 24, expires="2026-07-02"))
    assert shop.batches() == {15: 3, 16: 4, 25: 8, 1: 24, 2: 24}


def test_what_is_in_transit_on_no_order_is_received_too(shop):
    assert shop.do("inventory_receive", line("Pears", "2.5 kg"), user="clerk").outcome == "done"
    assert shop.held("PEAR") == (11, 1.5)


def test_a_quantity_goes_against_the_order_that_it_fits_and_else_the_soonest(shop):
    [later] = shop.do("inventory_replenish", line("Cola", 6)).data["purchase_ids"]
    shop.do("inventory_receive", line("Cola", 6), user="clerk")
    assert (shop.lines(later), shop.lines("PO17002")[0]) == ([("COLA", 6, 6, "closed")], ("COLA", 48, 0, "open"))
    [last] = shop.do("inventory_replenish", line("Cola", 12)).data["purchase_ids"]
    shop.do("inventory_receive", line("Cola", 50), user="clerk")
    assert (shop.lines(last), shop.held("COLA")) == ([("COLA", 12, 2, "open")], (96, 10))


def test_of_two_orders_that_are_due_it_asks_which(shop):
    [new] = shop.do("inventory_replenish", line("Gin", 6), due="today").data["purchase_ids"]
    asked = shop.ask("inventory_receive", user="clerk", **EAST)
    assert {option.id for option in asked.options} == {"PO17002", new}
    shop.say(new, user="clerk")
    assert (shop.say("yes", user="clerk").outcome, shop.held("GIN"), shop.held("COLA")) == ("done", (16, 0), (40, 48))


@pytest.mark.parametrize(
    ("lines", "slots", "outcome"),
    [
        ([line("Cola")], {}, "needs_input"),
        ([line("Cola", 2), line("Cola", "damaged:3")], {}, "needs_input"),
        ([line("Cola", "short:49")], {}, "needs_input"),
        ([line("Gin", "short:1")], {}, "needs_input"),
        ([line("Cola", "short:48")], {}, "answered"),
        ([], {"supplier": "Greenacre"}, "refused"),
        ([], {"purchase_id": "PO17001"}, "refused"),
        ([], {"purchase_id": "PO99999"}, "needs_input"),
    ],
)
def test_what_cannot_be_booked_in_is_not_proposed(shop, lines, slots, outcome):
    assert shop.ask("inventory_receive", *lines, user="clerk", **slots).outcome == outcome


def test_a_delivery_that_a_colleague_has_booked_meanwhile_is_not_booked_again(shop):
    shop.ask("inventory_receive", user="clerk", **EAST)
    shop.do("inventory_receive", user="clerk2", **EAST)
    assert (shop.say("yes", user="clerk").outcome, shop.held("COLA")) == ("refused", (88, 0))
