"""What staff type, and the documents that Tryton then shows."""

import pytest

from tests.stores import talk
from tests.tryton.conftest import open_shop
from tests.tryton.documents import counts, deliveries, held, purchase_moves, purchases, shipments

HERE, THERE, LOST = "Tideview storage", "Maple Bridge storage", "Lost and found"
AT_MAPLE_BRIDGE = {"user": "manager2", "store": "S02", "conversation": "there"}


def done(shop, text, **who):
    shown = talk(shop, text, **who)
    assert shown.outcome == "needs_confirmation", shown.text
    reply = talk(shop, "yes", **who)
    assert reply.outcome == "done", reply.text
    return reply


def undo(shop):
    reply = talk(shop, "undo that")
    reply = talk(shop, "yes") if reply.outcome == "needs_confirmation" else reply
    assert reply.outcome == "done", reply.text


def stock(shop, name, **who):
    [item] = talk(shop, f"how much {name} do we have?", **who).data["items"]
    return item["on_hand"], item["in_transit"]


def movements(shop, **who):
    items = talk(shop, "show the movements", **who).data["items"]
    return [(item["kind"], item["quantity"], item["reason"] or item["other_store"]) for item in items]


def test_a_days_work_typed_to_the_embedded_interpreter_is_one_document_each(tryton, sqlite_url):
    with open_shop(sqlite_url, tryton, script=None) as (shop, _):
        for number, text in enumerate(
            [
                "order 2 cases of lemon soda",
                "1 case of lemon soda arrived",
                "write off 2 lemon soda",
                "send 12 lemon soda to Maple Bridge",
            ]
        ):
            done(shop, text, conversation=f"talk {number}")

    assert purchases(tryton) == [("processing", "Fizzvale", "S01", ["D001"], [48], [2.4])]
    assert deliveries(tryton) == [("done", "Fizzvale", [24])]
    assert shipments(tryton) == [("done", HERE, LOST, [2]), ("shipped", HERE, THERE, [12])]
    assert held(tryton, "D001") == 110


def test_an_order_is_a_purchase_and_each_delivery_a_supplier_shipment(shop, tryton):
    [id_] = done(shop, "order 1 case of lemon soda").data["purchase_ids"]
    assert purchases(tryton) == [("processing", "Fizzvale", "S01", ["D001"], [24], [2.4])]
    assert tryton.rows("purchase.purchase", "reference")[0][0].startswith(id_)
    [ordered] = talk(shop, "what is on order?").data["items"]

    done(shop, "received 20 lemon soda")
    assert deliveries(tryton) == [("done", "Fizzvale", [20])]
    assert purchase_moves(tryton) == [("done", 20), ("draft", 4)]
    assert talk(shop, "what is on order?").data["items"] == [ordered | {"quantity": "4"}]
    assert stock(shop, "lemon soda") == ("120", "4")

    done(shop, "received 4 lemon soda")
    assert tryton.rows("purchase.purchase", "shipment_state") == [("received",)]
    assert movements(shop) == [("receipt", "4", ""), ("receipt", "20", "")]


def test_a_rest_that_will_not_come_is_cancelled_and_an_undo_opens_the_order_again(shop, tryton):
    done(shop, "order 24 orange juice")
    done(shop, "received 20 orange juice, the rest will not come")
    assert purchase_moves(tryton) == [("cancelled", 4), ("done", 20)]
    assert tryton.rows("purchase.purchase", "shipment_state") == [("received",)]
    assert stock(shop, "orange juice") == ("120", "0")
    assert "24" in talk(shop, "order the same orange juice as last time", conversation="again").text

    undo(shop)
    assert deliveries(tryton) == [("cancelled", "Fizzvale", [20])]
    assert tryton.rows("purchase.purchase", "shipment_state") == [("waiting",)]
    assert stock(shop, "orange juice") == ("100", "24")


def test_an_order_from_two_suppliers_is_two_purchases_and_its_undo_leaves_nothing_expected(shop, tryton):
    done(shop, "order 10 orange juice and 6 whole milk")
    assert [row[1] for row in purchases(tryton)] == ["Fizzvale", "Meadowgate"]

    undo(shop)
    assert purchase_moves(tryton) == [("cancelled", 6), ("cancelled", 10)]
    assert tryton.rows("purchase.purchase", "state") == [("done",), ("done",)]
    assert tryton.rows("account.invoice", "state", where=[("type", "=", "in")]) == []
    assert talk(shop, "what is on order?").data["items"] == []


def test_an_order_is_lowered_but_not_raised(shop, tryton):
    done(shop, "order 24 orange juice")
    refused = talk(shop, "change the order to 30 orange juice", "yes")
    assert (refused.outcome, "order the extra separately" in refused.text) == ("refused", True)

    done(shop, "change the order to 10 orange juice")
    assert purchase_moves(tryton) == [("cancelled", 14), ("draft", 10)]

    undo(shop)
    assert stock(shop, "orange juice") == ("100", "24")


def test_a_purchase_made_in_tryton_by_the_case_is_received_by_the_piece_with_free_goods(shop, tryton):
    party, soda = tryton.id_of("party.party", name="Fizzvale"), tryton.id_of("product.product", code="D001")
    price = {"__class__": "Decimal", "decimal": "60"}
    line = {"product": soda, "unit": tryton.id_of("product.uom", name="Case"), "quantity": 2, "unit_price": price}
    head = {"party": party, "invoice_address": tryton.id_of("party.address", party=party)}
    head["warehouse"] = tryton.id_of("stock.location", code="S01")
    made = tryton.call("purchase.purchase", "create", [head | {"lines": [("create", [line])]}])
    for button in ("quote", "confirm"):
        tryton.call("purchase.purchase", button, made)
    [item] = talk(shop, "what is on order?").data["items"]
    assert (item["purchase_id"], item["quantity"]) == ("PO0001", "48")

    done(shop, "order 0001 came: 8 lemon soda and 2 free")
    arrived = tryton.rows("stock.shipment.in", "incoming_moves.quantity", "incoming_moves.unit_price")
    assert [(amount, float(price)) for [amount], [price] in arrived] == [(8, 2.5), (2, 0)]
    assert stock(shop, "lemon soda") == ("110", "40")

    done(shop, "received 8 lemon soda")  # Tryton rounds these two deliveries to no case, and the rest to one.
    assert stock(shop, "lemon soda") == ("118", "32")
    done(shop, "received 30 lemon soda")
    assert stock(shop, "lemon soda") == ("148", "2")


def test_a_loss_goes_to_lost_and_found_with_its_reason_and_an_undo_brings_it_back(shop, tryton):
    done(shop, "酸奶过期了3个，报损")
    assert shipments(tryton) == [("done", HERE, LOST, [3])]
    assert (held(tryton, "M002"), movements(shop)) == (97, [("loss", "-3", "expired")])

    undo(shop)
    assert shipments(tryton)[1:] == [("done", LOST, HERE, [3])]
    assert held(tryton, "M002") == 100


def test_a_count_is_an_inventory_of_those_products_alone(shop, tryton):
    done(shop, "counted the apples, there are 92.35 kg")

    assert counts(tryton) == [("done", HERE, ["F001"], [100], [92.35])]
    assert (held(tryton, "F001"), held(tryton, "D001")) == (92.35, 100)
    assert movements(shop) == [("count", "-7.65", "")]


def test_a_transfer_is_one_shipment_that_is_done_when_it_arrives(shop, tryton):
    [id_] = done(shop, "transfer 5 whole milk to Maple Bridge").data["purchase_ids"]
    assert shipments(tryton) == [("shipped", HERE, THERE, [5])]
    assert (stock(shop, "whole milk"), stock(shop, "whole milk", **AT_MAPLE_BRIDGE)) == (("95", "0"), ("100", "5"))
    [item] = talk(shop, "what is on order?", **AT_MAPLE_BRIDGE).data["items"]
    assert (item["purchase_id"], item["from_store"]) == (id_, "S01")

    done(shop, "received 5 whole milk", **AT_MAPLE_BRIDGE)
    assert shipments(tryton) == [("done", HERE, THERE, [5])]
    assert movements(shop) == [("transfer_out", "-5", "S02")]
    assert movements(shop, **AT_MAPLE_BRIDGE) == [("transfer_in", "5", "S01")]


def test_a_transfer_that_comes_in_parts_and_short_leaves_nothing_in_transit(shop, tryton):
    done(shop, "transfer 9 whole milk to Maple Bridge")
    done(shop, "received 4 whole milk", **AT_MAPLE_BRIDGE)
    assert stock(shop, "whole milk", **AT_MAPLE_BRIDGE) == ("104", "5")

    done(shop, "received 3 whole milk, the rest will not come", **AT_MAPLE_BRIDGE)
    assert [held(tryton, "M001", place) for place in (HERE, "Transit", THERE)] == [93, 0, 107]
    assert {state for state, *_ in shipments(tryton)} == {"done"}


def test_what_a_transfer_brings_damaged_is_the_receivers_loss(shop, tryton):
    done(shop, "transfer 5 whole milk to Maple Bridge")
    done(shop, "received 5 whole milk, 2 damaged", **AT_MAPLE_BRIDGE)

    assert shipments(tryton) == [("done", HERE, THERE, [5]), ("done", THERE, LOST, [2])]
    assert held(tryton, "M001", THERE) == 103


def test_an_undone_transfer_is_back_on_the_senders_shelf(shop, tryton):
    done(shop, "transfer 5 whole milk to Maple Bridge")
    undo(shop)

    assert [held(tryton, "M001", place) for place in (HERE, "Transit", THERE)] == [100, 0, 100]
    assert stock(shop, "whole milk", **AT_MAPLE_BRIDGE) == ("100", "0")


def test_sales_are_the_confirmed_ones_of_this_store_on_those_days(shop, tryton):
    def sell(day, store, sku, quantity, unit, price, *buttons):
        customer = tryton.id_of("party.party", name="Walk-in customer")
        address = tryton.id_of("party.address", party=customer)
        line = {"product": tryton.id_of("product.product", code=sku), "unit": tryton.id_of("product.uom", name=unit)}
        line |= {"quantity": quantity, "unit_price": {"__class__": "Decimal", "decimal": price}}
        sale = {"party": customer, "invoice_address": address, "shipment_address": address}
        sale |= {"sale_date": {"__class__": "date", "year": 2025, "month": 3, "day": day}}
        sale |= {"warehouse": tryton.id_of("stock.location", code=store), "lines": [("create", [line])]}
        made = tryton.call("sale.sale", "create", [sale])
        for button in buttons:
            tryton.call("sale.sale", button, made)

    sell(3, "S01", "D001", 1, "Case", "90", "quote", "confirm")
    sell(4, "S01", "M001", 3, "Unit", "10.50", "quote", "confirm")
    sell(4, "S01", "M001", 7, "Unit", "11", "quote")
    sell(4, "S02", "M001", 5, "Unit", "11", "quote", "confirm")

    assert "¥121.50" in talk(shop, "sales in March 2025").text
    ranked = talk(shop, "sales by product in March 2025", conversation="ranking").data["items"]
    assert [(item["sku"], item["amount"], item["units"]) for item in ranked] == [
        ("D001", "90.00", "24"),
        ("M001", "31.50", "3"),
    ]


@pytest.mark.parametrize(
    "text",
    ["which drinks are running low?", "set lemon soda to 3.50 until Friday", "send 6 lemon soda back to the supplier"],
)
def test_what_tryton_is_not_used_for_is_declined_at_once(tryton, sqlite_url, text):
    with open_shop(sqlite_url, tryton, script=None) as (shop, _):
        reply = talk(shop, text)

    assert (reply.outcome, "has no way to do this" in reply.text) == ("out_of_scope", True)


def test_a_delivery_with_a_date_is_refused_and_not_booked_without_it(shop, tryton):
    done(shop, "order 10 orange juice and 6 whole milk")
    reply = talk(shop, "received 6 whole milk, expiring 2040-01-05", "yes")

    assert (reply.outcome, "without the date" in reply.text, deliveries(tryton)) == ("refused", True, [])
