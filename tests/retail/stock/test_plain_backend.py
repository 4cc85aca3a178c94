"""A backend written for 0.1.0 keeps what it could do, and is told of nothing else."""

import pytest

from storeops_skills.records import Move
from storeops_skills.sql import SqlBackend
from tests.retail.stock.conftest import line, open_shop


class Plain:
    def __init__(self, database):
        self._sql = sql = SqlBackend(database)
        self.products, self.costs, self.receipt = sql.products, sql.costs, sql.receipt
        self.stock, self.low_stock = sql.stock, sql.low_stock

    def move_stock(self, call, store_id, moves, force):
        assert {type(move) for move in moves} == {Move}
        assert len({move.sku for move in moves}) == len(moves)
        return self._sql.move_stock(call, store_id, moves, force)


@pytest.fixture
def plain(shop_url):
    with open_shop(shop_url, Plain) as opened:
        yield opened


@pytest.mark.parametrize(
    ("skill", "lines", "slots", "cola"),
    [
        ("inventory_adjust_stock", [line("Cola", 2)], {"reason": "damaged"}, (38, 48)),
        ("inventory_replenish", [line("Fizz", "up_to:100")], {}, (40, 60)),
        ("inventory_receive", [line("Cola", 24), line("Cola", "damaged:2")], {"supplier": "Eastquay"}, (62, 24)),
        ("inventory_transfer", [line("Cola", 2)], {"to_store": "Hill"}, (38, 48)),
        ("inventory_return", [line("Cola", 2)], {"direction": "customer"}, (42, 48)),
    ],
)
def test_quantities_are_moved_and_moved_back(plain, skill, lines, slots, cola):
    before = plain.state()
    done = plain.do(skill, *lines, **slots)
    assert (done.outcome, plain.held("COLA"), plain.moved()) == ("done", cola, [])
    assert "purchase_ids" not in done.data
    assert (plain.do("change_undo").outcome, plain.state()) == ("done", before)


@pytest.mark.parametrize(
    ("skill", "slots", "outcome"),
    [
        ("inventory_adjust_stock", {"all_of": "expired"}, "refused"),
        ("inventory_replenish", {"basis": "suggested"}, "refused"),
        ("inventory_replenish", {"basis": "last_time", "supplier": "Eastquay"}, "refused"),
        ("inventory_replenish", {"lines": [line("Cola", 1)], "due": "tomorrow"}, "refused"),
        ("inventory_receive", {"supplier": "Eastquay"}, "refused"),
        ("inventory_receive", {"lines": [line("Cola", 1, expires="2026-07-01")]}, "refused"),
        ("purchase_query", {}, "out_of_scope"),
        ("inventory_suggest_order", {}, "out_of_scope"),
    ],
)
def test_what_it_lacks_is_declined_with_the_reason(plain, skill, slots, outcome):
    reply = plain.ask(skill, **slots)
    assert reply.outcome == outcome
    assert "system" in reply.text
