"""A form changes or removes one line of a proposal, however its lines were asked for, and no other line moves."""

from decimal import Decimal

import pytest

from storeops import InvalidInput
from tests.stores import talk

SODAS = [
    {"product": "D004", "quantity": "2"},
    {"product": "D005", "quantity": "3"},
    {"product": "D001", "quantity": "4"},
]
DRINKS = [{"product": "饮料", "quantity": "1"}]
REQUESTS = [
    ("inventory_replenish", {"lines": SODAS}),
    ("inventory_replenish", {"basis": "suggested"}),
    ("inventory_replenish", {"lines": [{"product": "饮料", "quantity": "up_to:500"}], "excluded": "D001"}),
    ("inventory_adjust_stock", {"lines": DRINKS, "reason": "damaged"}),
    ("inventory_adjust_stock", {"lines": SODAS, "kind": "count"}),
    ("inventory_adjust_stock", {"lines": [{"product": "饮料"}], "all_of": "stock"}),
    ("inventory_receive", {"lines": SODAS}),
    ("inventory_receive", {"lines": SODAS, "purchase_id": "PO3104"}),
    ("inventory_return", {"lines": DRINKS, "direction": "supplier"}),
    ("inventory_transfer", {"lines": DRINKS, "to_store": "S02"}),
    ("inventory_set_reorder_point", {"lines": DRINKS}),
    ("product_change_price", {"lines": [{"product": "饮料", "price": "down:10%"}], "during": "next week"}),
    ("product_change_cost", {"lines": [{"product": "饮料", "cost": "up:5%"}]}),
    ("product_delist", {"products": "饮料"}),
]


def figures(reply):
    assert reply.outcome == "needs_confirmation", reply.text
    return {line["label"]: line["figure"] and Decimal(line["figure"]) for line in reply.data["lines"]}


@pytest.mark.parametrize(("skill", "slots"), REQUESTS)
def test_only_the_edited_lines_move(assistant, skill, slots):
    first = talk(assistant, "", skill=skill, slots=slots)
    expected, (changed, *others) = figures(first), first.data["lines"]
    edits = {}
    if changed["figure"]:
        edits[changed["id"]] = expected[changed["label"]] = Decimal(7)
    if len(others) > 1:
        edits[others[0]["id"]] = None
        del expected[others[0]["label"]]
    edited = talk(assistant, "", edits=edits, last_shown=first.data["confirmation_id"])
    assert figures(edited) == expected
    assert (edited.slots.get("until"), edited.tools[-1].write) == (first.slots.get("until"), False)
    assert assistant.audit.replay(edited.turn_id).differences == []
    assert talk(assistant, "yes").outcome in ("done", "awaiting_approval")


@pytest.fixture
def order(assistant):
    return talk(assistant, "", skill="inventory_replenish", slots={"lines": SODAS})


def test_an_edit_of_a_replaced_proposal_changes_no_line(assistant, order):
    newer = talk(assistant, "", edits={"1": None})
    again = talk(assistant, "", edits={"1": None}, last_shown=order.data["confirmation_id"])
    assert figures(again) == figures(newer)
    assert "out of date" in again.text or "过时" in again.text


def test_removing_every_line_cancels_and_a_late_edit_does_nothing(assistant, order):
    assert talk(assistant, "", edits=dict.fromkeys("123")).outcome == "cancelled"
    assert talk(assistant, "", edits={"1": 5}).outcome == "answered"


@pytest.mark.parametrize("edits", [{"1": "lots"}, {"1": "-3"}, {"1": "0"}, {"1": "1e99"}, {"9": 1}])
def test_a_bad_edit_proposes_nothing(assistant, order, edits):
    assert talk(assistant, "", edits=edits).outcome in ("needs_input", "failed")


@pytest.mark.parametrize(
    "more", [{"text": "yes"}, {"confirmation_id": "a"}, {"skill": "daily_brief"}, {"language": "x"}]
)
def test_edits_come_alone(assistant, more):
    with pytest.raises(InvalidInput):
        assistant.handle(user_id="manager", store_id="S01", edits={"1": 2}, **more)
