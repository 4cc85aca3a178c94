"""Each write reaches Tryton once: through kill -9, lost answers, rival workers and refusals on the way."""

import os
import signal
from decimal import Decimal
from itertools import count

import pytest

from storeops import Rejected, ToolTimeout
from storeops_skills.records import Entry, LineEdit, PurchaseLine
from storeops_tryton import TrytonBackend, journal
from storeops_tryton.connection import Connection, Refused
from storeops_tryton.tables import locks
from tests.processes import Worker, at_once
from tests.stores import talk
from tests.tryton.conftest import call_in
from tests.tryton.documents import counts, deliveries, held, purchase_moves, purchases, shipments
from tests.workbench import end_leases

HERE = "Tideview storage"
LOSS = [Entry(sku="M001", on_hand=Decimal(-3), kind="loss")]

# What was done before, the message, a reading of Tryton, and what that must then give.
CHANGES = {
    "order": (
        [],
        "order 24 orange juice",
        lambda tryton: (purchases(tryton), purchase_moves(tryton)),
        ([("processing", "Fizzvale", "S01", ["D002"], [24], [5])], [("draft", 24)]),
    ),
    "short delivery": (
        ["order 24 orange juice", "yes"],
        "received 20 orange juice, the rest will not come",
        lambda tryton: (deliveries(tryton), purchase_moves(tryton), held(tryton, "D002")),
        ([("done", "Fizzvale", [20])], [("cancelled", 4), ("done", 20)], 120),
    ),
    "loss": ([], "write off 3 whole milk", shipments, [("done", HERE, "Lost and found", [3])]),
    "transfer": (
        [],
        "transfer 5 whole milk to Maple Bridge",
        lambda tryton: (shipments(tryton), tryton.rows("stock.shipment.internal", "reference")[0][0].count("TR")),
        ([("shipped", HERE, "Maple Bridge storage", [5])], 1),
    ),
    "count": ([], "counted whole milk, there are 90", counts, [("done", HERE, ["M001"], [100], [90])]),
}


def yes_until_killed(shop, point, name):
    """Killed once Tryton has made its `point`th change, or once a whole write is made but not yet in the log."""
    request, move_stock, passes = Connection.request, TrytonBackend.move_stock, count()

    def then_perhaps_die(function):
        def mortal(*arguments, **options):
            result = function(*arguments, **options)
            if options.get("writes", True) and next(passes) == point:
                os.kill(os.getpid(), signal.SIGKILL)
            return result

        return mortal

    Connection.request, TrytonBackend.move_stock = then_perhaps_die(request), then_perhaps_die(move_stock)
    return talk(shop, "yes", conversation=name, request_id=name)


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_killed_after_any_request_is_recovered_whole_and_once(shop, tryton, change):
    before, text, read, expected = CHANGES[change]
    for earlier in before:
        talk(shop, earlier)
    start = tryton.keep()
    for point in count():
        name = f"point {point}"
        tryton.reset(start)
        assert talk(shop, text, conversation=name).outcome == "needs_confirmation"
        if survived := Worker(yes_until_killed, shop, point, name).result():
            break
        end_leases(shop)
        with shop.database.statement() as connection:
            connection.execute(locks.update().values(expires_at=""))
        shop.recover()
        assert read(tryton) == expected, name
        assert talk(shop, "yes", conversation=name, request_id=name).outcome == "done", name
    assert (survived.outcome, read(tryton), point >= 4) == ("done", expected, True)


def test_an_answer_that_is_lost_on_the_way_back_makes_no_second_document(shop, tryton, monkeypatch):
    request, lost = Connection.request, []

    def losing(self, call, method, params, *, writes):
        result = request(self, call, method, params, writes=writes)
        if method.endswith((".create", ".do")) and method not in lost:
            lost.append(method)
            raise ToolTimeout("no answer")
        return result

    monkeypatch.setattr(Connection, "request", losing)
    monkeypatch.setattr(journal, "SETTLE_SECONDS", 0.1)

    assert talk(shop, "write off 3 whole milk", "yes").outcome == "done"
    assert (len(lost), shipments(tryton)) == (2, [("done", HERE, "Lost and found", [3])])


def test_two_workers_with_one_key_make_one_document(backend, tryton):
    def work(together):
        together.wait()
        return backend.move_stock(call_in(tryton, "shared"), "S01", LOSS, False)

    first, second = at_once([work, work])

    assert (first, len(shipments(tryton)), held(tryton, "M001")) == (second, 1, 97)


def test_stock_reserved_in_tryton_is_not_taken_and_no_draft_is_left(backend, tryton):
    here, lost = (tryton.id_of("stock.location", name=name) for name in (HERE, "Lost and found"))
    ends = {"from_location": here, "to_location": lost}
    move = {"product": tryton.id_of("product.product", code="M001"), "unit": tryton.id_of("product.uom", name="Unit")}
    made = tryton.call(
        "stock.shipment.internal", "create", [ends | {"moves": [("create", [move | ends | {"quantity": 98}])]}]
    )
    for button in ("wait", "assign_try"):
        tryton.call("stock.shipment.internal", button, made)

    with pytest.raises(Rejected, match="reserved"):
        backend.move_stock(call_in(tryton, "key"), "S01", LOSS, False)
    assert [state for state, *_ in shipments(tryton)] == ["assigned"]
    assert backend.receipt(call_in(tryton, "key")) is None


def test_a_delivery_that_is_refused_at_its_button_leaves_the_order_as_it_was(shop, tryton, monkeypatch):
    request = Connection.request

    def refusing(self, call, method, params, *, writes):
        if method.endswith(".receive"):
            raise Refused("not today")
        return request(self, call, method, params, writes=writes)

    monkeypatch.setattr(Connection, "request", refusing)
    talk(shop, "order 24 orange juice", "yes")

    assert talk(shop, "received 20 orange juice, the rest will not come", "yes").outcome == "refused"
    assert (deliveries(tryton), purchase_moves(tryton)) == ([], [("draft", 24)])


def test_of_two_purchases_neither_is_made_if_tryton_refuses_the_second(backend, tryton):
    tryton.call("product.template", "write", [tryton.id_of("product.template", code="M001")], {"purchasable": False})
    lines = [PurchaseLine(purchase_id=f"PO{sku}", sku=sku, quantity=Decimal(5)) for sku in ("D002", "M001")]
    entries = [Entry(sku=line.sku, in_transit=line.quantity, edits=[LineEdit(new=line)]) for line in lines]

    with pytest.raises(Rejected, match="Tryton says"):
        backend.move_stock(call_in(tryton, "key"), "S01", entries, False)
    assert purchases(tryton) == []
