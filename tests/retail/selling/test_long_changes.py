"""A change of 200 lines is all or nothing, and so is its undo."""

import os
import signal

import pytest
from sqlalchemy.exc import OperationalError

from storeops_skills.sql import SqlBackend
from tests.processes import Worker, at_once
from tests.selling import BOLTS, FILES, Chain, day
from tests.workbench import end_leases

CHANGES = {
    "product_change_price": {"product": "Bolts", "price": "up:1", "starts": day(1), "scope": "all"},
    "product_change_cost": {"product": ["Bolts", "Nuts"], "cost": "2"},
    "product_delist": {"products": ["Bolts", "Nuts"]},
    "promotion_enroll": {"products": ["Bolts", "Nuts"], "promotion": "PR2"},
}
# Bolts are in two stores, so that the price has 200 lines.
PRICE = {"skill": "product_change_price", "user": "manager"} | CHANGES["product_change_price"]


class Interrupted(SqlBackend):
    """Calls `upset` when all of a write's statements have run, and before it commits."""

    upset = None

    def _write(self, call, apply, reference=""):
        def upset_at_the_end(connection):
            apply(connection)
            if self.upset:
                self.upset()

        return super()._write(call, upset_at_the_end, reference)


@pytest.fixture
def bolts(database_url, tmp_path):
    shops = Chain(database_url, tmp_path, Interrupted)
    with shops.assistant:
        shops.load(**FILES)
        shops.load(**BOLTS)
        yield shops


def fail():
    raise OperationalError("COMMIT", None, OSError("the disk is full"))


@pytest.mark.parametrize("skill", CHANGES)
def test_a_fault_at_the_end_of_the_write_leaves_no_line(open_shops, monkeypatch, skill):
    bolts = open_shops(Interrupted)
    bolts.load(**BOLTS)
    before, request = bolts.exported(1), CHANGES[skill] | {"user": "manager" if "price" in skill else "regional"}
    monkeypatch.setattr(Interrupted, "upset", staticmethod(fail))
    failed = bolts.do(skill, **request)
    assert (failed.outcome, failed.data["changed"]) == ("failed", "no")
    assert bolts.exported(1) == before

    monkeypatch.undo()
    assert bolts.do(skill, **request).outcome == "done"
    assert sum(row not in before[name] for name, rows in bolts.exported(1).items() for row in rows) == 200


def test_a_line_that_moves_during_the_write_stops_them_all(bolts, monkeypatch):
    asked, write = bolts.ask(**PRICE), Interrupted.set_price_plans

    def after_an_import(self, call, changes):
        bolts.load(inventory="store_id,sku,price\nS2,B099,7\n")
        return write(self, call, changes)

    monkeypatch.setattr(Interrupted, "set_price_plans", after_an_import)
    assert bolts.yes(asked).outcome == "refused"
    assert {row["price"] for row in bolts.exported(1)["inventory"] if row["sku"][0] == "B"} == {"", "7.00"}


def test_a_worker_killed_in_the_write_leaves_no_line_and_recovery_makes_them_all(bolts, database_url, tmp_path):
    before = bolts.exported(1)

    def die_writing():
        Interrupted.upset = staticmethod(lambda: os.kill(os.getpid(), signal.SIGKILL))
        Chain(database_url, tmp_path, Interrupted).do(**PRICE)

    assert Worker(die_writing).result() is None
    assert bolts.exported(1) == before
    end_leases(bolts.assistant)
    bolts.assistant.recover()
    assert sum(row["price"] == "6.00" for row in bolts.exported(1)["inventory"]) == 200


def test_of_two_managers_who_undo_at_once_one_does(bolts, database_url, tmp_path):
    before = bolts.exported(1)
    bolts.do(**PRICE)

    def undoing(user):
        def undo(together):
            shops = Chain(database_url, tmp_path)
            shops.wait(minutes=1)
            asked = shops.ask("change_undo", user, person="Manager")
            together.wait()
            return shops.yes(asked).outcome

        return undo

    assert at_once(map(undoing, ["manager", "regional"])).count("done") == 1
    assert bolts.exported(1) == before
