"""Real processes on each real database: killed at every commit, and racing each other."""

import os
import signal
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager, nullcontext
from itertools import count

import pytest

from storeops.changes.approvals import Approvals
from storeops.sql import Database
from storeops.storage.tables import history, leases
from storeops_skills.demo import load_demo_tables
from tests.conftest import scratch_database
from tests.processes import FORK, PATIENCE_SECONDS, Worker, at_once
from tests.shop_floor import (
    LOSS,
    TRANSFER,
    FaultyBackend,
    both_ends,
    keys_landed,
    open_floor,
    propose,
    set_stock,
    stock,
)
from tests.stores import DEMO_NOW, talk
from tests.workbench import end_leases, rows


@pytest.fixture(scope="module", params=["sqlite", "postgresql", "mariadb"])
def url(request, tmp_path_factory):
    file = f"sqlite:///{tmp_path_factory.mktemp('processes')}/store.db"
    with nullcontext(file) if request.param == "sqlite" else scratch_database(request.param) as url:
        with open_floor(url) as assistant:
            load_demo_tables(assistant.database, DEMO_NOW.date())
        yield url


@pytest.fixture
def floor(url):
    """Workers are forked with it open, as those of a server that preloads its application are."""
    with open_floor(url) as assistant:
        set_stock(assistant, 1000)
        yield assistant
        assert rows(assistant, leases) == []
        assert assistant.audit.verify().problem is None


def die_at(point):
    """Have this process killed at its `point`th pass just before, or just after, any transaction's commit."""
    transaction, passes = Database.transaction, count()

    def pass_or_die():
        if next(passes) == point:
            os.kill(os.getpid(), signal.SIGKILL)

    @contextmanager
    def mortal(*arguments):
        with transaction(*arguments) as connection:
            yield connection
            pass_or_die()
        pass_or_die()

    Database.transaction = mortal


def yes_until_killed(assistant, point, name):
    die_at(point)
    return talk(assistant, "yes", conversation=name, request_id=name)


def kill_at_every_point(assistant, label):
    """Yields, for each point, the reply that a repeat of the yes gets, and how both stores' stock moved."""
    for point in count():
        name, before = f"{label} {point}", both_ends(assistant)
        propose(assistant, TRANSFER, conversation=name)
        survived = Worker(yes_until_killed, assistant, point, name).result()
        end_leases(assistant)
        assistant.recover()
        recovered = both_ends(assistant)
        reply = talk(assistant, "yes", conversation=name, request_id=name)
        after = both_ends(assistant)
        # Before the first commit nothing is claimed, so it is the repeat that makes the change.
        assert recovered == (after if point else before)
        yield reply, (after[0] - before[0], after[1] - before[1])
        if survived:
            return


def test_a_transfer_killed_at_any_point_is_made_whole_and_once(floor):
    made_before, results = len(rows(floor, history)), list(kill_at_every_point(floor, "whole"))
    assert len(results) == 2 * 7 + 1  # Four journal records, two writes and the turn; then a run that lives.
    for reply, moved in results:
        assert (reply.outcome, moved, keys_landed(floor, reply)) == ("done", (-5, 5), ["1", "2"])
    assert len(rows(floor, history)) == made_before + len(results)


def test_a_transfer_that_the_other_store_rejects_is_undone_or_ticketed_wherever_it_is_killed(url, floor):
    class Closed(FaultyBackend):
        def move_stock(self, call, store_id, moves, force):
            return super().move_stock(call, store_id.replace("S02", "gone"), moves, force)

    with open_floor(url, backend=Closed) as assistant:
        results = list(kill_at_every_point(assistant, "undo"))
    ends = Counter((r.data["changed"], moved, *keys_landed(floor, r)) for r, moved in results)
    # While the second write's intent is the last record, its worker may be slow and not dead.
    assert ends == {("undone", (0, 0), "1", "1-undo"): 15, ("unknown", (-5, 0), "1"): 2}
    tickets = {reply.data["ticket_id"] for reply, _ in results if reply.data["changed"] == "unknown"}
    assert tickets == {ticket.id for ticket in floor.tickets.open_in("S01")}


def test_the_recover_command_finishes_a_half_made_transfer(url, floor):
    (held, coming), after_the_first_write = both_ends(floor), 3
    propose(floor, TRANSFER, conversation="command")
    assert Worker(yes_until_killed, floor, after_the_first_write, "command").result() is None
    assert both_ends(floor) == (held - 5, coming)
    end_leases(floor)
    subprocess.run([sys.executable, "-m", "storeops", "--db", url, "recover"], check=True, timeout=120)
    assert both_ends(floor) == (held - 5, coming + 5)


def saying_yes(assistant, **who):
    def job(together):
        together.wait()
        return talk(assistant, "yes", **who)

    return job


def test_sixteen_yeses_at_once_write_once(floor):
    held, coming = both_ends(floor)
    propose(floor, TRANSFER, conversation="sixteen")
    replies = at_once([saying_yes(floor, conversation="sixteen")] * 16)
    assert Counter(reply.outcome for reply in replies) == {"done": 1, "answered": 15}
    assert both_ends(floor) == (held - 5, coming + 5)


@pytest.mark.parametrize("conversations", [["same"] * 4, ["a", "b", "c", "d"]], ids=["one", "several"])
def test_one_request_id_at_once_gets_one_reply_and_writes_once(floor, conversations):
    held, coming = both_ends(floor)
    for name in conversations:
        propose(floor, TRANSFER, conversation=name)
    replies = at_once(saying_yes(floor, conversation=name, request_id=conversations[0]) for name in conversations)
    assert (replies[0].outcome, replies) == ("done", replies[:1] * 4)
    assert both_ends(floor) == (held - 5, coming + 5)


def test_two_managers_who_both_passed_the_check_cannot_overdraw_the_last_units(url, floor):
    both_checked = FORK.Barrier(2, timeout=PATIENCE_SECONDS)

    class Racing(FaultyBackend):
        def move_stock(self, call, store_id, moves, force):
            if store_id == "S01":
                both_checked.wait()
            return super().move_stock(call, store_id, moves, force)

    set_stock(floor, 7)
    _, coming = both_ends(floor)
    with open_floor(url, backend=Racing) as assistant:
        managers = [{"user": user, "conversation": "last units"} for user in ("manager", "manager2")]
        for who in managers:
            propose(assistant, TRANSFER, **who)
        replies = at_once(saying_yes(assistant, **who) for who in managers)
    assert sorted(reply.outcome for reply in replies) == ["done", "refused"]
    assert both_ends(floor) == (2, coming + 5)


@pytest.mark.parametrize("second", ["approve", "reject"])
def test_of_two_approvers_who_both_passed_the_check_one_decides(floor, monkeypatch, second):
    held, both_checked = stock(floor).on_hand, FORK.Barrier(2, timeout=PATIENCE_SECONDS)
    approval = talk(floor, LOSS, "yes", user="clerk", conversation=second).data["approval_id"]
    for user, decision in (("manager", "approve"), ("regional", second)):
        propose(floor, f"{decision} {approval}", user=user, conversation=second)

    move = Approvals.move
    monkeypatch.setattr(Approvals, "move", lambda *arguments: (both_checked.wait(), move(*arguments)))
    replies = at_once(saying_yes(floor, user=user, conversation=second) for user in ("manager", "regional"))
    (winner,) = (reply for reply in replies if reply.outcome != "refused")
    assert stock(floor).on_hand == {"done": held - 5, "cancelled": held}[winner.outcome]
    assert floor.approvals_for("manager", "S01") == []
