"""A correction after the yes books only the difference."""

import pytest

from tests.retail.stock.conftest import line, open_shop

CASES = [
    ("inventory_adjust_stock", [line("Milk", "loss:5")], {}, {"lines": [line("Milk", "loss:3")]}),
    ("inventory_adjust_stock", [line("Milk", "loss:3")], {}, {"lines": [line("Milk", "loss:18")]}),
    ("inventory_adjust_stock", [line("Cola", "count:30")], {}, {"lines": [line("Cola", "count:33")]}),
    ("inventory_adjust_stock", [line("Cola", "loss:3")], {}, {"lines": [line("Soda", "loss:3")]}),
    ("inventory_return", [line("Cola", 5)], {"direction": "supplier"}, {"lines": [line("Cola", 2)]}),
    ("inventory_replenish", [line("Gin", 5)], {}, {"lines": [line("Gin", 3)]}),
    ("inventory_replenish", [line("Gin", "up_to:20")], {}, {"lines": [line("Gin", "up_to:25")]}),
    ("inventory_replenish", [line("Gin", 5)], {}, {"due": "2026-06-29"}),
    ("inventory_receive", [line("Cola", 48)], {}, {"lines": [line("Cola", 40)]}),
    ("inventory_receive", [line("Cola", 40)], {"whole": True}, {"lines": [line("Cola", 44)]}),
    ("inventory_transfer", [line("Cola", 5)], {"to_store": "Hill"}, {"lines": [line("Cola", 8)]}),
    ("inventory_transfer", [line("Cola", 5)], {"to_store": "Hill"}, {"to_store": "Vale"}),
    ("purchase_amend", [line("Cola", "fewer:6")], {}, {"lines": [line("Cola", "fewer:4")]}),
    ("inventory_set_reorder_point", [line("Cola", 5)], {}, {"lines": [line("Cola", 8)]}),
]


def without_ids(state):
    stock, batches, purchases = state
    return stock, batches, sorted((row[:1] + row[2:] for row in purchases), key=str)


def correct(shop, skill, slots):
    text = " ".join(word for value in slots.values() for word in _words(value))
    return shop.say(text, {"do": "set", "skill": skill, "slots": slots})


def _words(value):
    return [value] if isinstance(value, str) else [part.split(":")[-1] for each in value for part in each.values()]


@pytest.mark.parametrize(("skill", "lines", "slots", "meant"), CASES)
def test_it_ends_as_if_that_had_been_said_at_first(shop, shop_file, tmp_path, skill, lines, slots, meant):
    assert shop.do(skill, *lines, **slots).outcome == "done"
    shown = correct(shop, skill, meant)
    assert shown.outcome == "needs_confirmation", shown.text
    assert shop.say("yes").outcome == "done"

    (tmp_path / "fresh.db").write_bytes(shop_file.read_bytes())
    with open_shop(f"sqlite:///{tmp_path}/fresh.db") as fresh:
        fresh.do(skill, **{"lines": lines} | slots | meant)
        assert without_ids(shop.state()) == without_ids(fresh.state())


def test_the_corrected_total_decides_on_approval(shop):
    shop.do("inventory_adjust_stock", line("Gin", "loss:3"))
    shown = correct(shop, "inventory_adjust_stock", {"lines": [line("Gin", "loss:5")]})
    assert "on hand -2 bottles (7 → 5)" in shown.text
    assert shop.say("yes").outcome == "awaiting_approval"


def test_an_order_that_has_been_received_cannot_be_undone(shop):
    shop.do("inventory_replenish", line("Gin", 5))
    shop.do("inventory_receive", line("Gin", 2), user="clerk")
    assert shop.ask("change_undo").outcome == "refused"
