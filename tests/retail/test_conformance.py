"""The conformance suite passes the SQL default, and names the fault of each broken backend."""

import re
import threading
import uuid
from contextlib import suppress
from dataclasses import replace

import pytest

from storeops import Member, Rejected, Store, ToolError
from storeops.sql import Database
from storeops_skills.conformance import check_backend
from storeops_skills.conformance.selling_trials import SELLING_TRIALS
from storeops_skills.conformance.stock_trials import STOCK_TRIALS
from storeops_skills.demo import load_demo_tables
from storeops_skills.records import Move, Receipt
from storeops_skills.shop import Shop
from storeops_skills.snapshot import snapshot
from storeops_skills.sql import SqlBackend
from tests.stores import DEMO_NOW

MANAGER = Member(user_id="manager", name="", role="manager", store=Store(id="S01", name=""))
ORDERS = ["SO1002", "SO1003", "SO1004", "SO1007"]
STOCK, LISTING, PRICING = "Inventory.move_stock", "Shelf.set_listed", "Shelf.set_pricing"
STATUS, CASE, ENROLMENT = "Orders.set_order_status", "AfterSales.open_case", "Promotions.set_enrolled"
ENTRIES = "Ledger.move_stock"
WRITES = (STOCK, LISTING, PRICING, STATUS, CASE, ENROLMENT)
WRITES += tuple(f"{interface.__name__}.{write}" for interface, write in SELLING_TRIALS | STOCK_TRIALS)


@pytest.fixture
def demo(demo_url):
    database = Database(demo_url)
    yield database
    database.close()


def check(backend, orders=ORDERS):
    return check_backend(backend, MANAGER, orders=orders, now=DEMO_NOW)


def having(report, status):
    return {(finding.subject, finding.check) for finding in report.findings if finding.status == status}


def rekeyed(call):
    return replace(call, key=uuid.uuid4().hex)


def test_the_sql_default_passes_and_only_the_cases_remain(database):
    load_demo_tables(database, DEMO_NOW.date())
    backend = SqlBackend(database)
    before = snapshot(Shop(backend), DEMO_NOW)

    report = check(backend)

    assert report.passed, report
    assert {finding.subject for finding in report.findings} >= set(WRITES)
    after = snapshot(Shop(backend), DEMO_NOW)
    assert len(after.pop("aftersales")) == len(before.pop("aftersales")) + 3
    # The repriced product now has the chain's price as its own.
    after["inventory"]["S01", "D001"]["price"] = before["inventory"]["S01", "D001"]["price"]
    assert after == before


class IgnoresKeys(SqlBackend):
    """Keeps receipts, and never looks at one before it writes."""

    def _write(self, call, apply, reference=""):
        super()._write(rekeyed(call), apply, reference)
        return super()._write(call, lambda _: None, reference)


class ForgetsReceipts(SqlBackend):
    def receipt(self, call):
        return None

    def _write(self, call, apply, reference=""):
        return SqlBackend(self.database)._write(call, apply, reference)


class AlwaysHasAReceipt(SqlBackend):
    _write = ForgetsReceipts._write

    def receipt(self, call):
        return super().receipt(call) or Receipt()


class MovesLineByLine(SqlBackend):
    def move_stock(self, call, store_id, moves, force):
        for number, move in enumerate(moves):
            super().move_stock(replace(call, key=f"{call.key}-{number}"), store_id, [move], force)
        return self._write(call, lambda _: None)


class ListsOneByOne(SqlBackend):
    def set_listed(self, call, skus, listed):
        for sku in reversed(skus):
            super().set_listed(replace(call, key=f"{call.key}-{sku}"), [sku], listed)
        return self._write(call, lambda _: None)


class KeepsTheKeyOfARejection(SqlBackend):
    def set_order_status(self, call, *arguments):
        try:
            return super().set_order_status(call, *arguments)
        except Rejected:
            self._write(call, lambda _: None)
            raise


class Overdraws(SqlBackend):
    def move_stock(self, call, store_id, moves, force):
        return super().move_stock(call, store_id, moves, True)


class ComparesOnlyTheRegularPrice(SqlBackend):
    def set_pricing(self, call, sku, old, new):
        current = self.offers(call, [sku])[0].pricing
        return super().set_pricing(call, sku, current if current.regular == old.regular else old, new)


class IgnoresTheOldStatus(SqlBackend):
    def set_order_status(self, call, order_id, old, new):
        return super().set_order_status(call, order_id, self.order(call, order_id).status, new)


class FailsInsteadOfRejecting(SqlBackend):
    def set_enrolled(self, *arguments):
        try:
            return super().set_enrolled(*arguments)
        except Rejected as error:
            raise ToolError("500") from error


class Racy(SqlBackend):
    """Right when called once at a time. Calls from other threads all get between its look and its write."""

    def __init__(self, database):
        super().__init__(database)
        self.everyone = threading.Barrier(6, timeout=20)

    def pause(self):
        if threading.current_thread() is not threading.main_thread():
            self.everyone.wait()


class LooksUpTheKeyTooEarly(Racy):
    def move_stock(self, call, *arguments):
        if receipt := self.receipt(call):
            return receipt
        self.pause()
        super().move_stock(rekeyed(call), *arguments)
        return self._write(call, lambda _: None)


class LooksAtTheStatusTooEarly(Racy):
    def set_order_status(self, call, order_id, old, new):
        if not self.receipt(call) and self.order(call, order_id).status != old:
            raise Rejected("It has moved.")
        self.pause()
        with suppress(Rejected):
            super().set_order_status(call, order_id, old, new)
        return self._write(call, lambda _: None)


class LosesUpdates(Racy):
    def move_stock(self, call, store_id, moves, force):
        def held():
            return self.stock(call, [store_id], [moves[0].sku])[0]

        seen = held()
        self.pause()
        with ONE_WRITER:  # Writing back a total worked out from a stale one is the same as adding nothing.
            return super().move_stock(call, store_id, moves if held() == seen else [], force)


ONE_WRITER = threading.Lock()


class ForgetsThePaperwork(SqlBackend):
    def move_stock(self, call, store_id, moves, force):
        bare = [Move(sku=move.sku, on_hand=move.on_hand, in_transit=move.in_transit) for move in moves]
        return super().move_stock(call, store_id, bare, force)


@pytest.mark.parametrize(
    ("broken", "writes", "failing"),
    [
        (IgnoresKeys, WRITES, "idempotency"),
        (ForgetsReceipts, WRITES, "receipts"),
        (AlwaysHasAReceipt, WRITES, "receipts"),
        (MovesLineByLine, [STOCK], "atomicity"),
        (ListsOneByOne, [LISTING], "atomicity"),
        (KeepsTheKeyOfARejection, [STATUS], "atomicity"),
        (Overdraws, [STOCK, ENTRIES], "stale values"),
        (ComparesOnlyTheRegularPrice, [PRICING], "stale values"),
        (IgnoresTheOldStatus, [STATUS], "stale values"),
        (FailsInsteadOfRejecting, [ENROLMENT], "stale values"),
        (LooksUpTheKeyTooEarly, [STOCK], "idempotency"),
        (LooksAtTheStatusTooEarly, [STATUS], "stale values"),
        (ForgetsThePaperwork, [ENTRIES], "effect"),
        (LosesUpdates, [STOCK], "atomicity"),
    ],
)
def test_a_broken_backend_fails_that_check_and_no_other(demo, broken, writes, failing):
    report = check(broken(demo))

    # Entries go through `move_stock` too, so a fault of that method may show in their trial as well.
    also = {found for found in having(report, "failed") if found[0] == ENTRIES and writes == [STOCK]}
    assert having(report, "failed") - also == {(write, failing) for write in writes}, report
    assert failing == "effect" or also or not having(report, "untested")
    assert not report.passed


def test_a_finding_gives_the_figures_and_the_data_is_put_back(demo):
    before = snapshot(Shop(SqlBackend(demo)), DEMO_NOW)["inventory"]["S01", "D001"]

    report = check(MovesLineByLine(demo))
    text = str(report)

    assert f"D001 on hand is {before['on_hand'] + 4:.0f} and should be {before['on_hand'] + 2:.0f}" in text
    passed, total = re.search(r"(\d+) of (\d+) checks passed.$", text).groups()
    assert int(passed) == int(total) - len(report.problems) < int(total)
    assert snapshot(Shop(SqlBackend(demo)), DEMO_NOW)["inventory"]["S01", "D001"]["on_hand"] == before["on_hand"]


@pytest.mark.parametrize(
    ("method", "stand_in", "says"),
    [
        ("move_stock", lambda *_: Receipt(), "and should be"),
        ("move_stock", lambda *_: None, "returned None"),
        ("move_stock", lambda *_: 1 / 0, "ZeroDivisionError"),
        ("stock", lambda *_: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_write_that_does_not_work_is_a_finding_and_passes_nothing(demo, method, stand_in, says):
    report = check(type("Broken", (SqlBackend,), {method: stand_in})(demo))

    assert having(report, "failed") - {(ENTRIES, "effect")} == {(STOCK, "effect")}
    assert says in report.problems[0].detail
    assert STOCK not in {subject for subject, _ in having(report, "passed")}


def test_what_had_no_sample_is_untested_and_does_not_pass(demo):
    report = check(SqlBackend(demo), orders=[])

    assert {finding.subject for finding in report.problems} == {
        STATUS,
        CASE,
        "Fulfilment.set_progress",
        "CaseDecisions.set_case_status",
    }
    assert all(f.status == "untested" and "`orders`" in f.detail for f in report.problems)
    assert not report.passed


def test_half_an_interface_is_named(demo):
    class Half:
        products, costs, stock, move_stock = (print,) * 4

    assert [(f.subject, f.detail.split(", so")[0]) for f in check(Half()).problems] == [
        ("Inventory", "It lacks low_stock, receipt")
    ]
    assert having(check(object()), "failed") == {("Catalogue", "completeness")}
