"""Losses, counts, returns, and the list of movements."""

from unittest.mock import Mock

import pytest

from storeops_skills.exchange import import_tables
from tests.retail.stock.conftest import line

ADJUST = "inventory_adjust_stock"


@pytest.mark.parametrize(
    ("lines", "slots", "moved", "batches"),
    [
        ([line("Milk", 5)], {"reason": "stolen"}, ("loss", -5, "stolen"), {16: 2, 25: 8}),
        ([line("Milk", "loss:5", expires="June 25")], {}, ("loss", -5, ""), {15: 3, 16: 4, 25: 3}),
        ([], {"all_of": "expired"}, ("loss", -7, "expired"), {25: 8}),
        ([line("Dairy")], {"all_of": "stock", "reason": "damaged"}, ("loss", -20, "damaged"), {}),
        ([line("Milk")], {"all_of": "stock", "kind": "count"}, ("count", -20, ""), {}),
        ([line("Milk", "count:22")], {}, ("count", 2, ""), {15: 3, 16: 4, 25: 8}),
    ],
)
def test_a_movement_is_written_and_batches_follow(shop, lines, slots, moved, batches):
    assert shop.do(ADJUST, *lines, **slots).outcome == "done"
    [(kind, reason)] = {(kind, reason) for _, kind, _, reason in shop.moved()}
    assert (kind, sum(row[2] for row in shop.moved()), reason) == moved
    assert (shop.batches(), shop.held("MILK")[0]) == (batches, 20 + moved[1])


def test_a_count_beside_a_loss_is_of_what_the_loss_leaves(shop):
    shop.do(ADJUST, line("Cola", "count:30"), line("Cola", "loss:2"))
    assert (shop.held("COLA")[0], shop.moved()) == (30, [("COLA", "count", -8, ""), ("COLA", "loss", -2, "")])


def test_nothing_is_proposed_where_nothing_has_expired_or_the_batch_is_unknown(shop):
    assert shop.ask(ADJUST, all_of="expired", excluded=["Dairy"]).outcome == "answered"
    assert shop.ask(ADJUST, all_of="stock").outcome == "needs_input"
    assert "8 dated 2026-06-25" in shop.ask(ADJUST, line("Milk", "loss:1", expires="June 20")).text


def test_what_has_expired_is_written_off_once_though_two_asked(shop):
    waiting = shop.do(ADJUST, all_of="expired", user="clerk")
    shop.do(ADJUST, all_of="expired")
    reply = shop.ask("approval_decide", approval_id=waiting.data["approval_id"], decision="approve")
    assert (reply.outcome, shop.held("MILK")[0]) == ("refused", 13)


def test_scanned_repeats_add_up_and_the_differences_are_shown(shop):
    cola, soda, milk = "5000000000012", "5000000000029", "5000000000036"
    start = {"do": "start", "skill": ADJUST, "slots": {"kind": "count"}}
    shop.script.script = Mock(**{"get.return_value": {"commands": [start]}})  # Whatever the interpreter is shown.
    shown = shop.say("\n".join(["count", cola, soda, cola, f"{soda} 4", f"{milk} 18", f"{cola} 36"]))
    assert "Cola: counted 38 cans; on hand 40 → 38 (-2)" in shown.text
    assert "As recorded: Soda, 5 cans.\nCounts that differ from the records: 2 of 3." in shown.text
    shop.say("yes")
    assert shop.moved() == [("COLA", "count", -2, ""), ("MILK", "count", -2, "")]


def test_two_hundred_products_are_one_change_and_more_are_refused(shop, tmp_path):
    rows = "".join(f"B{n},Bolt {n},Hardware,5\n" for n in range(201))
    (tmp_path / "products.csv").write_text("sku,name,category,on_hand\n" + rows)
    import_tables(shop.assistant, tmp_path / "products.csv", store="S1")
    assert shop.ask(ADJUST, line("Hardware", "count:4")).outcome == "refused"
    assert shop.do(ADJUST, line("Hardware", "count:4"), excluded=["B7"]).outcome == "done"
    assert len(shop.moved()) == 200


@pytest.mark.parametrize(
    ("slots", "on_hand", "moved"),
    [
        ({"direction": "customer"}, 22, [("customer_return", 2, "")]),
        ({"direction": "customer", "damaged": True}, 20, [("customer_return", 2, "damaged"), ("loss", -2, "damaged")]),
        ({"supplier": "Greenacre"}, 18, [("supplier_return", -2, "")]),
    ],
)
def test_a_clerks_return_is_booked_once_approved(shop, slots, on_hand, moved):
    assert shop.approve(shop.do("inventory_return", line("Milk", 2), user="clerk", **slots)).outcome == "done"
    assert (shop.held("MILK")[0], [row[1:] for row in shop.moved()]) == (on_hand, moved)
    assert sum(shop.batches().values()) == min(15, on_hand - 5)
    assert {user for (user,) in shop.rows("movements", "user_id", imported=False)} == {"clerk"}


def test_a_return_meets_the_rules_of_a_loss(shop):
    assert shop.ask("inventory_return", line("Gin", 1)).outcome == "needs_input"
    assert shop.ask("inventory_return", line("Gin", 11), direction="supplier").outcome == "refused"
    assert shop.do("inventory_return", line("Gin", 5), direction="supplier").outcome == "awaiting_approval"


def test_movements_are_listed_newest_first(every_shop):
    def listed(**slots):
        reply = every_shop.ask("inventory_movements", **slots)
        return [(item["sku"], item["kind"], float(item["quantity"])) for item in reply.model_dump()["data"]["items"]]

    every_shop.do(ADJUST, line("Cola", "loss:1"))
    every_shop.do("inventory_transfer", line("Cola", 2), to_store="Hill")
    cola = [("COLA", "transfer_out", -2), ("COLA", "loss", -1), ("COLA", "receipt", 96)]
    assert listed(products=["Cola"]) == cola
    assert listed(period="today") == cola[:2]
    assert listed(products=["Eastquay"], kind="receipt") == [cola[2], ("GIN", "receipt", 6)]
    assert "transfer out, Quay" in every_shop.ask("inventory_movements", user="hill", store="S2").text
