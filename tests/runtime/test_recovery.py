"""What follows when a worker stops, or loses its database, in the middle of a change."""

import asyncio
from contextlib import suppress
from itertools import count

import pytest

from storeops import Call, Interrupted, StaticDirectory, StorageError, write_tool
from storeops.audit.log import Log
from storeops.storage.database import Deadlock, Disconnected
from storeops.storage.tables import leases, log, outbox
from tests.workbench import (
    Killed,
    Ledger,
    Then,
    bench,
    confirm,
    end_leases,
    ledger_post,
    look_up,
    posting_to,
    posting_tool,
    reading,
    rows,
    say,
    writing,
)

BOTH = [("a", 1), ("b", 1)]


def interrupt(assistant, **who):
    say(assistant, "move", **who)
    with pytest.raises(Killed):
        say(assistant, "yes", **who, request_id=f"yes in {who}")


def test_a_live_lease_is_left_alone_and_holds_its_conversation():
    ledger = Ledger(Then.KILLED_AFTER)
    with bench(posting_to("ab"), backend=ledger, changes={"wait_seconds": 0.05}) as assistant:
        interrupt(assistant)
        assert assistant.recover() == []
        with pytest.raises(StorageError, match="busy"):
            say(assistant, "move")
        assert say(assistant, "move", conversation="another").outcome == "needs_confirmation"
    assert ledger.posted == BOTH[:1]


def test_recovery_looks_before_it_retries_and_tells_whoever_asked():
    ledger = Ledger(Then.KILLED_AFTER)
    with bench(posting_to("ab"), backend=ledger) as assistant:
        interrupt(assistant)
        end_leases(assistant)
        (reply,) = assistant.recover()
        assert (reply.outcome, ledger.posted, len(ledger.keys_tried)) == ("done", BOTH, 2)
        assert say(assistant, "yes", request_id="yes in {}") == reply
        assert len(rows(assistant, outbox)) == 1
        assert assistant.recover() == []


def test_the_next_turn_finishes_an_abandoned_change_first():
    ledger = Ledger(Then.KILLED_BEFORE)
    with bench(reading(lambda _: len(ledger.posted)), posting_to("ab"), backend=ledger) as assistant:
        interrupt(assistant)
        end_leases(assistant)
        assert say(assistant, "look").data == {"value": 2}


def test_whoever_asks_again_is_told_once_that_the_change_was_made():
    with bench(posting_to("a"), backend=Ledger(Then.KILLED_AFTER)) as assistant:
        interrupt(assistant)
        end_leases(assistant)
        assistant.recover()
        assistant.clock.advance(hours=12)
        assert ["Posted." in say(assistant, "move").text for _ in range(2)] == [True, False]


def test_a_recovery_that_is_itself_killed_can_be_recovered():
    ledger = Ledger(*[Then.KILLED_BEFORE] * 4, Then.KILLED_AFTER)
    with bench(posting_to("ab"), backend=ledger) as assistant:
        interrupt(assistant)
        while rows(assistant, leases):
            end_leases(assistant)
            with suppress(Killed):
                (reply,) = assistant.recover()
    assert (reply.outcome, ledger.posted) == ("done", BOTH)


@pytest.mark.parametrize(("then", "outcome"), [(Then.KILLED_BEFORE, "failed"), (Then.KILLED_AFTER, "done")])
def test_an_unkeyed_write_is_looked_for_but_never_repeated(then, outcome):
    ledger = Ledger(then)
    with bench(posting_to("a", posting_tool(keyed=False)), backend=ledger) as assistant:
        interrupt(assistant)
        end_leases(assistant)
        (reply,) = assistant.recover()
    assert (reply.outcome, len(ledger.keys_tried)) == (outcome, 1)
    assert reply.data.get("changed", "unknown") == "unknown"


@pytest.mark.parametrize("release", [[posting_to("xy")], []], ids=["writes otherwise", "has no such skill"])
def test_a_journal_that_a_new_release_cannot_follow_becomes_a_ticket(sqlite_url, release):
    ledger = Ledger(Then.WORKS, Then.KILLED_BEFORE)
    with bench(posting_to("ab"), backend=ledger, url=sqlite_url) as assistant:
        interrupt(assistant)
        end_leases(assistant)
    with bench(*release, backend=ledger, url=sqlite_url) as assistant:
        (reply,) = assistant.recover()
        assert (reply.data["changed"], ledger.posted) == ("unknown", BOTH[:1])
        assert [ticket.id for ticket in assistant.tickets.open_in("N")] == [reply.data["ticket_id"]]


def test_an_unreadable_journal_becomes_a_ticket_and_holds_no_other_up():
    with bench(posting_to("a"), backend=Ledger(*[Then.KILLED_BEFORE] * 3)) as assistant:
        for name in "xyz":
            interrupt(assistant, conversation=name)
        end_leases(assistant)
        with assistant.database.statement() as connection:
            connection.execute(log.update().where(log.c.conversation_id == "y").values(body="{"))
        outcomes = {reply.conversation_id: reply.outcome for reply in assistant.recover()}
        assert outcomes == {"x": "done", "y": "failed", "z": "done"}
        assert len(assistant.tickets.open_in("N")) == 1
        assert say(assistant, "move", conversation="y").outcome == "needs_confirmation"


def test_a_change_that_cannot_be_resumed_gets_its_ticket_even_if_its_user_has_left(sqlite_url):
    with bench(posting_to("a"), backend=Ledger(Then.KILLED_BEFORE), url=sqlite_url) as assistant:
        interrupt(assistant)
        end_leases(assistant)
    with bench(url=sqlite_url, directory=StaticDirectory([])) as assistant:
        assistant.recover()
        assert [ticket.user_id for ticket in assistant.tickets.open_in("N")] == ["keeper"]


def test_a_write_that_its_silent_worker_may_still_make_is_never_reported_as_no_change():
    with bench(posting_to("a"), backend=Ledger(Then.KILLED_BEFORE, Then.REJECTS)) as assistant:
        interrupt(assistant)
        end_leases(assistant)
        assert [reply.data["changed"] for reply in assistant.recover()] == ["unknown"]


def test_a_slow_worker_that_was_taken_over_writes_no_more_and_returns_the_true_reply():
    class Slow(Ledger):
        def post(self, key, account, amount):
            result = super().post(key, account, amount)
            if len(self.keys_tried) == 1:
                end_leases(assistant)
                self.recovered = assistant.recover()
            return result

    ledger = Slow()
    with bench(posting_to("ab"), backend=ledger) as assistant:
        assert [confirm(assistant)] == ledger.recovered
    assert (ledger.posted, len(ledger.keys_tried)) == (BOTH, 2)


def test_a_change_finished_under_ahandle_runs_its_async_tools_on_the_hosts_loop():
    loops = []

    @write_tool("post", verify=look_up, undo=None)
    async def ledger_post_later(call: Call, account: str, amount: int) -> int:
        loops.append(asyncio.get_running_loop())
        return call.backend.post(call.key, account, amount)

    def post_both(writer):
        writer.write(ledger_post("a", 1))
        writer.write(ledger_post_later("b", 1))

    async def host():
        await assistant.ahandle("yes", user_id="keeper", store_id="N", conversation_id="talk")
        assert loops == [asyncio.get_running_loop()]

    with bench(writing(post_both, ledger_post, ledger_post_later), backend=Ledger(Then.KILLED_AFTER)) as assistant:
        interrupt(assistant)
        end_leases(assistant)
        asyncio.run(host())


def break_log(patch, number, error, *, stored, for_good=False):
    """Fail the log's append of this number, after or before it is stored, and perhaps all that follows."""
    append, numbers = Log.append, count(1)

    def unreachable(*_):
        raise StorageError("The database is down.")

    def failing(*args, **options):
        if next(numbers) != number:
            return append(*args, **options)
        if stored:
            append(*args, **options)
        if for_good:
            patch.setattr(Log, "records_of", unreachable)
        raise error

    patch.setattr(Log, "append", failing)


@pytest.mark.parametrize(("error", "stored"), [(Disconnected, False), (Disconnected, True), (Deadlock, False)])
@pytest.mark.parametrize("number", range(1, 6))
def test_a_lost_connection_or_deadlock_at_any_record_costs_nothing(monkeypatch, number, error, stored):
    ledger = Ledger()
    with bench(posting_to("ab"), backend=ledger, changes={"wait_seconds": 1}) as assistant:
        say(assistant, "move")
        break_log(monkeypatch, number, error("lost"), stored=stored)
        assert (say(assistant, "yes").outcome, ledger.posted) == ("done", BOTH)


def test_a_first_record_that_may_have_been_stored_is_reported_as_interrupted(monkeypatch):
    ledger = Ledger()
    with bench(posting_to("ab"), backend=ledger) as assistant:
        say(assistant, "move")
        with monkeypatch.context() as patch, pytest.raises(Interrupted, match="storeops recover"):
            break_log(patch, 1, Disconnected("lost"), stored=True, for_good=True)
            say(assistant, "yes")
        end_leases(assistant)
        assistant.recover()
    assert ledger.posted == BOTH


def test_a_commit_that_swallows_the_logs_failure_cannot_claim_success(monkeypatch):
    def hopeful(writer):
        with suppress(Exception):
            writer.write(ledger_post("a", 1))

    ledger = Ledger()
    with bench(writing(hopeful, ledger_post), backend=ledger) as assistant:
        say(assistant, "move")
        break_log(monkeypatch, 1, StorageError("The disk is full."), stored=False)
        with pytest.raises(StorageError, match="disk is full") as raised:
            say(assistant, "yes")
    assert (raised.type, ledger.keys_tried) == (StorageError, [])
