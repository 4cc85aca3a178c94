"""Suggestions, orders, what is on order, and changing it."""

from datetime import date

import pytest

from tests.retail.stock.conftest import line


def items(reply, *keys):
    assert reply.outcome == "answered", reply.text
    return [tuple(str(item[key]) for key in keys) for item in reply.model_dump(mode="json")["data"]["items"]]


def test_a_suggestion_follows_the_formula_and_shows_its_working(every_shop):
    reply = every_shop.ask("inventory_suggest_order")
    # Cola: 10 × (7 + 3) + 10 − 88 = 22, one case. Milk: 4 × 8 + 6 − 32 = 6 exactly. Pears: 50/30 × 9 − 12.5 = 2.5.
    assert items(reply, "sku", "quantity") == [("PEAR", "3"), ("MILK", "6"), ("COLA", "24")]
    assert "Cola: 24 cans (1 case). 10 a day × 10 days + 10 in reserve; 40 on hand, 48 on the way" in reply.text
    narrowed = every_shop.ask("inventory_suggest_order", products=["Drinks"], days="10 days")
    assert items(narrowed, "sku", "quantity") == [("COLA", "72")]
    assert items(every_shop.ask("inventory_suggest_order", excluded=["Drinks", "Pears"]), "sku") == [("MILK",)]


def test_its_button_makes_an_order_that_is_corrected_line_by_line(shop):
    [button] = shop.ask("inventory_suggest_order").options
    assert shop.say(button.label).outcome == "needs_confirmation"
    shop.say(
        "2 cases of cola", {"do": "set", "skill": "inventory_replenish", "slots": {"lines": [line("cola", "2 cases")]}}
    )
    shop.say("no pears", {"do": "remove", "skill": "inventory_replenish", "slots": {"lines": [line("pears")]}})
    assert shop.say("yes").outcome == "done"
    assert [shop.held(sku)[1] for sku in ("COLA", "MILK", "PEAR")] == [96, 18, 4]


def test_one_purchase_a_supplier_with_the_text_to_send(shop):
    shown = shop.ask("inventory_replenish", line("Cola", "1 case"), line("Milk", 6), line("Soda", 2), line("Cola", 6))
    assert "48 cans on PO17002 from Eastquay" in shown.text
    done = shop.say("yes")
    east, green = done.data["purchase_ids"]
    assert shop.rows("purchases", "sku", "quantity", "due", purchase_id=east, supplier="Eastquay") == [
        ("COLA", 30, date(2026, 6, 20)),
        ("SODA", 2, date(2026, 6, 19)),
    ]
    assert f"Order {green} from Quay. Please deliver:\n- Milk (MILK): 6 bottles, by 2026-06-18" in done.text
    assert items(shop.ask("purchase_query", purchase_id=green[-4:]), "sku") == [("MILK",)]


@pytest.mark.parametrize(
    ("lines", "slots", "ordered"),
    [
        ([line("Cola", "up_to:100")], {}, {"COLA": 12}),
        ([line("Cola", "up_to:50"), line("Gin", "up_to:12")], {}, {"GIN": 2}),
        ([line("Drinks", 6)], {"excluded": ["Soda"]}, {"COLA": 6}),
        ([], {"basis": "suggested", "supplier": "Greenacre"}, {"MILK": 6}),
        ([line("Milk", 12)], {"basis": "suggested", "excluded": ["Pears"]}, {"MILK": 12, "COLA": 24}),
        ([], {"basis": "last_time", "supplier": "Eastquay"}, {"COLA": 48, "SODA": 24}),
        ([line("Gin")], {"basis": "last_time"}, {"GIN": 6}),
    ],
)
def test_quantities_that_are_worked_out(every_shop, lines, slots, ordered):
    assert every_shop.do("inventory_replenish", *lines, **slots).outcome == "done"
    assert dict(every_shop.rows("purchases", "sku", "quantity", ordered=date(2026, 6, 17))) == ordered


@pytest.mark.parametrize(
    ("lines", "slots", "outcome"),
    [
        ([line("Cola", "up_to:88")], {}, "answered"),
        ([line("Gin")], {"basis": "suggested"}, "answered"),
        ([line("Cola")], {}, "needs_input"),
        ([line("Milk")], {"basis": "last_time"}, "needs_input"),
        ([line("Cola", 1)], {"due": "2026-06-01"}, "needs_input"),
    ],
)
def test_what_cannot_be_ordered_is_not_proposed(shop, lines, slots, outcome):
    assert shop.ask("inventory_replenish", *lines, **slots).outcome == outcome


@pytest.mark.parametrize("quantity", ["6", "up_to:20"])
def test_a_colleagues_order_in_between_is_shown_before_a_second_is_placed(shop, quantity):
    shop.ask("inventory_replenish", line("Gin", quantity))
    shop.do("inventory_replenish", line("Gin", 6), user="regional")
    again = shop.say("yes")
    assert (again.outcome, shop.held("GIN")) == ("needs_confirmation", (10, 6))
    assert "Already on the way" in again.text


def test_open_lines_are_found_by_each_filter(every_shop):
    def found(**slots):
        return items(every_shop.ask("purchase_query", user="clerk", **slots), "purchase_id", "sku", "quantity")

    east, milk = [("PO17002", "COLA", "48"), ("PO17002", "SODA", "24")], [("TR27002", "MILK", "12")]
    assert found() == [*east, *milk, ("None", "PEAR", "4")]
    assert found(overdue=True) == found(products=["Eastquay"]) == found(purchase_id="po17002") == east
    assert found(due="tomorrow") == found(from_store="Hill") == found(products=["Dairy"]) == milk
    assert found(transfers=True) == milk
    assert found(products=["Greenacre"]) == found(purchase_id="PO17001") == found(purchase_id="PO9") == []
    assert [option.id for option in every_shop.ask("purchase_query", purchase_id="7002").options] == [
        "PO17002",
        "TR27002",
    ]
    assert items(every_shop.say("TR27002"), "sku") == [("MILK",)]


@pytest.mark.parametrize(
    ("lines", "slots", "cola", "soda"),
    [
        ([line("Cola", "1 case")], {}, 24, 24),
        ([line("Cola", "more:6"), line("Soda", "fewer:4")], {}, 54, 20),
        ([line("Cola")], {"action": "cancel"}, 0, 24),
        ([line("Cola", 6)], {"action": "cancel"}, 42, 24),
        ([], {"supplier": "Eastquay", "action": "cancel"}, 0, 0),
        ([], {"purchase_id": "PO17002", "action": "cancel", "excluded": ["Soda"]}, 0, 24),
    ],
)
def test_in_transit_follows_an_amendment(shop, lines, slots, cola, soda):
    assert shop.do("purchase_amend", *lines, **slots).outcome == "done"
    assert (shop.held("COLA"), shop.held("SODA")) == ((40, cola), (5, soda))
    on_order = dict(items(shop.ask("purchase_query", products=["Drinks"]), "sku", "quantity"))
    assert on_order == {sku: str(left) for sku, left in (("COLA", cola), ("SODA", soda)) if left}


def test_a_clerk_only_closes_short_or_moves_the_day(shop):
    for slots in ({"lines": [line("Cola", 1)]}, {"supplier": "Eastquay", "action": "cancel"}):
        assert shop.ask("purchase_amend", user="clerk", **slots).outcome == "denied"
    assert shop.do("purchase_amend", user="clerk", supplier="Eastquay", due="2026-06-22").outcome == "done"
    assert shop.rows("purchases", "due", purchase_id="PO17002") == [(date(2026, 6, 22),)] * 2
    assert shop.do("purchase_amend", line("Soda"), user="clerk", action="close_short").outcome == "done"
    assert shop.held("SODA") == (5, 0)


@pytest.mark.parametrize("asked", [line("Cola", "fewer:49"), line("Gin", 3), line("Milk", "more:1")])
def test_an_amendment_that_breaks_a_rule_is_refused(shop, asked):
    assert shop.ask("purchase_amend", asked).outcome == "refused"


def test_a_product_on_two_orders_is_asked_about(shop):
    [new] = shop.do("inventory_replenish", line("Cola", 6)).data["purchase_ids"]
    asked = shop.ask("purchase_amend", line("Cola"), action="cancel", conversation="later")
    assert {option.id for option in asked.options} == {"PO17002", new}
    shop.say(new, conversation="later")
    assert (shop.say("yes", conversation="later").outcome, shop.held("COLA")) == ("done", (40, 48))


def test_reorder_points_are_set_for_a_set_with_one_apart(every_shop):
    assert (
        every_shop.do("inventory_set_reorder_point", line("Cola", "1 case"), line("Drinks", 0), line("Gin", 2)).outcome
        == "done"
    )
    points = dict(every_shop.rows("inventory", "sku", "reorder_point", store_id="S1"))
    assert points == {"COLA": 24, "SODA": 0, "OLD": 0, "GIN": 2, "MILK": 6, "PEAR": None}
    assert every_shop.ask("inventory_set_reorder_point", line("Gin", 2)).outcome == "answered"
    assert (
        every_shop.ask("inventory_set_reorder_point", line("Gin", 2), store="S3", conversation="v").outcome == "refused"
    )
