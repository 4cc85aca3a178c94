"""A change waits for answers and for its yes, across restarts, and comes back exactly as it was shown."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from enum import Enum
from itertools import count
from zoneinfo import ZoneInfo

import pytest

from storeops import Answer, Change, Proposal, skill
from storeops.audit import log as log_module
from storeops.storage.columns import stamp
from storeops.storage.tables import log
from storeops_skills.sql.tables import products, receipts
from tests.processes import Worker
from tests.shop_floor import SKU, TRANSFER, FaultyBackend, both_ends, open_floor, propose, set_stock, stock
from tests.stores import talk
from tests.workbench import bench, rows, say

RESTOCK, CASES, REPRICE = f"restock {SKU}", f"order 3 cases of {SKU}", f"change the price of {SKU} to 4.2"
REQUESTS = {RESTOCK: "inventory_replenish", CASES: "inventory_replenish", REPRICE: "product_change_price"}


@pytest.fixture
def floor(demo_url):
    with open_floor(demo_url, requests=REQUESTS) as assistant:
        yield assistant


def test_bad_answers_and_restarts_before_the_yes_lead_to_one_order(demo_url, floor):
    def in_a_new_process(text):
        with open_floor(demo_url, requests=REQUESTS) as restarted:
            return talk(restarted, text).outcome

    coming = stock(floor).in_transit
    outcomes = [Worker(in_a_new_process, text).result() for text in (RESTOCK, "lots", "-3", "24", "yes")]
    assert outcomes == ["needs_input"] * 3 + ["needs_confirmation", "done"]
    assert (stock(floor).in_transit, len(rows(floor, receipts))) == (coming + 24, 1)


def test_what_is_written_is_what_was_shown_even_if_the_case_size_changes(floor):
    coming = stock(floor).in_transit
    assert "72" in propose(floor, CASES).text
    with floor.database.statement() as connection:
        connection.execute(products.update().values(packs="箱=30"))
    assert (talk(floor, "yes").outcome, stock(floor).in_transit) == ("done", coming + 72)


@pytest.mark.parametrize("correction", ["yes, but make it 2 cases", "好，改成2箱"])
def test_a_yes_with_a_correction_asks_again(floor, correction):
    coming, first = stock(floor).in_transit, propose(floor, CASES)
    assert "48" in propose(floor, correction).text
    propose(floor, "", confirmation_id=first.data["confirmation_id"])
    assert stock(floor).in_transit == coming
    assert (talk(floor, "yes").outcome, stock(floor).in_transit) == ("done", coming + 48)


def test_a_value_relied_on_that_has_moved_asks_again(floor):
    propose(floor, REPRICE)
    with floor.database.statement() as connection:
        connection.execute(products.update().values(price=Decimal("4.1")))
    assert propose(floor, "yes").data["change"]["was"].startswith("4.1")
    assert rows(floor, receipts) == []


@pytest.mark.parametrize(("left", "outcome", "after"), [(6, "done", 1), (4, "refused", 4)])
def test_a_sale_before_the_yes_matters_only_if_it_breaks_a_rule(floor, left, outcome, after):
    propose(floor, TRANSFER)
    set_stock(floor, left)
    assert (talk(floor, "yes").outcome, both_ends(floor)[0]) == (outcome, after)


class Reason(Enum):
    EXPIRING = "expiring"


class Markdown(Change):
    price: Decimal
    reason: Reason
    starts: datetime

    def check(self, reader):
        return Proposal("posting")

    def commit(self, writer):
        return Answer("posted", {"seen": [repr(self.price), repr(self.reason), self.starts.isoformat()]})


@skill("post", change=Markdown)
def move(reader):
    starts = datetime(2026, 5, 4, 18, tzinfo=ZoneInfo("Asia/Shanghai"))
    return Markdown(price=Decimal("19.90"), reason=Reason.EXPIRING, starts=starts)


def test_a_decimal_an_enum_and_a_local_time_come_back_the_same_in_a_new_process(database_url):
    def in_a_new_process(text):
        with bench(move, url=database_url) as assistant:
            return say(assistant, text)

    _, reply = (Worker(in_a_new_process, text).result() for text in ("move", "yes"))
    assert reply.data["seen"] == ["Decimal('19.90')", repr(Reason.EXPIRING), "2026-05-04T18:00:00+08:00"]


@pytest.mark.parametrize("step", [timedelta(0), timedelta(seconds=-1)], ids=["stopped", "running back"])
def test_the_latest_state_is_found_whatever_the_clock_does(demo_url, floor, monkeypatch, step):
    ticks, coming = count(), stock(floor).in_transit
    monkeypatch.setattr(log_module, "stamp", lambda _: stamp(datetime(2026, 6, 17, tzinfo=UTC) + next(ticks) * step))
    replies = [talk(floor, text) for text in (RESTOCK, "10", "make it 20", "make it 30")]
    with open_floor(demo_url) as reopened:
        assert (talk(reopened, "yes").outcome, stock(reopened).in_transit) == ("done", coming + 30)
    in_order = {r.seq: r.turn_id for r in rows(floor, log) if r.conversation_id == "talk"}
    assert [in_order[seq] for seq in range(1, 5)] == [reply.turn_id for reply in replies]


def test_one_conversations_rights_and_store_never_reach_another(demo_url):
    calls = []

    class Watched(FaultyBackend):
        def offers(self, call, skus):
            calls.append((call.member.user_id, call.store_id))
            return super().offers(call, skus)

    askers = [("manager", "S01"), ("clerk3", "S02"), ("manager4", "S03")] * 10
    with (
        open_floor(demo_url, requests=REQUESTS, backend=Watched) as assistant,
        ThreadPoolExecutor(6) as threads,
    ):
        assistant.warm_up()  # Queued turns do not wait out a training.
        replies = threads.map(lambda who: talk(assistant, REPRICE, user=who[0], store=who[1]), askers)
        assert [reply.outcome for reply in replies] == [
            "needs_confirmation",
            "denied",
            "needs_confirmation",
        ] * 10
    assert set(calls) == {("manager", "S01"), ("manager4", "S03")}
