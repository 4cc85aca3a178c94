"""A confirmed change is made whole, undone whole, or handed to a person as unknown."""

from contextlib import suppress

import httpx
import pytest
from pydantic import BaseModel, ConfigDict

from storeops import Answer, Call, Say, StaticDirectory, write_tool
from storeops.storage.tables import history, leases, log, outbox
from tests.workbench import (
    STAFF,
    Ledger,
    Then,
    bench,
    confirm,
    ledger_post,
    look_up,
    posting_to,
    posting_tool,
    rows,
    states_of,
    writing,
)

A, B, C = ("a", 1), ("b", 1), ("c", 1)
UNDO_A, UNDO_B = ("a", -1), ("b", -1)
WORKS, FAILS, REJECTS, HANGS = Then.WORKS, Then.FAILS, Then.REJECTS, Then.HANGS


@pytest.mark.parametrize(
    ("script", "outcome", "changed", "posted"),
    [
        ([], "done", None, [A, B, C]),
        ([FAILS, HANGS], "done", None, [A, B, C]),
        ([Then.LOSES_REPLY] * 3, "done", None, [A, B, C]),
        ([REJECTS], "refused", "no", []),
        ([FAILS] * 3, "failed", "no", []),
        ([WORKS, WORKS, REJECTS], "failed", "undone", [A, B, UNDO_B, UNDO_A]),
        ([WORKS, FAILS, FAILS, FAILS, HANGS], "failed", "undone", [A, UNDO_A]),
        ([HANGS] * 3, "failed", "unknown", []),
        ([HANGS, FAILS, FAILS], "failed", "unknown", []),
        # Many services answer 409 to a key whose first request is still running.
        ([HANGS, REJECTS], "failed", "unknown", []),
        ([WORKS, HANGS, HANGS, HANGS], "failed", "unknown", [A]),
        ([Then.PRETENDS], "failed", "unknown", []),
        ([WORKS, REJECTS, REJECTS], "failed", "unknown", [A]),
    ],
    ids=lambda value: "-".join(then.name for then in value) if value and isinstance(value[0], Then) else "",
)
def test_the_reply_tells_the_truth_about_three_writes(script, outcome, changed, posted):
    ledger = Ledger(*script)
    with bench(posting_to("abc"), backend=ledger) as assistant:
        reply = confirm(assistant)
        assert (reply.outcome, reply.data.get("changed"), ledger.posted) == (outcome, changed, posted)
        tickets = [ticket.id for ticket in assistant.tickets.open_in("N")]
        assert tickets == ([reply.data["ticket_id"]] if changed == "unknown" else [])
        assert all(ticket in reply.text for ticket in tickets)
        assert len(rows(assistant, history)) == (outcome == "done")
        assert rows(assistant, leases) == []


def test_every_write_is_read_back_before_the_next():
    with bench(posting_to("ab"), backend=Ledger()) as assistant:
        assert states_of(assistant, confirm(assistant)) == [
            "CLARIFY",
            *["TOOL_EXECUTING", "VERIFYING"] * 3,
            "ANSWER",
        ]


def test_attempts_at_one_write_share_a_key_that_no_other_write_has():
    ledger = Ledger(FAILS, HANGS)
    with bench(posting_to("aa"), backend=ledger) as assistant:
        confirm(assistant), confirm(assistant)
    assert len(set(ledger.keys_tried[:3])) == 1
    assert len(set(ledger.keys_tried)) == 4


@pytest.mark.parametrize(("then", "changed"), [(FAILS, "no"), (HANGS, "unknown")])
def test_a_write_whose_backend_ignores_keys_is_never_tried_twice(then, changed):
    ledger = Ledger(then)
    with bench(posting_to("a", posting_tool(keyed=False)), backend=ledger) as assistant:
        assert (confirm(assistant).data["changed"], len(ledger.keys_tried)) == (changed, 1)


def test_the_intent_is_durable_before_the_write_runs():
    last_records = []

    class Watched(Ledger):
        def post(self, key, account, amount):
            record = rows(assistant, log)[-1]
            last_records.append(record.kind == "journal" and key in record.body)
            return super().post(key, account, amount)

    with bench(posting_to("ab"), backend=Watched()) as assistant:
        confirm(assistant)
    assert last_records == [True, True]


def test_a_write_that_cannot_be_undone_leaves_a_ticket():
    ledger = Ledger(WORKS, REJECTS)
    with bench(posting_to("ab", posting_tool(undo=None)), backend=ledger) as assistant:
        assert (confirm(assistant).data["changed"], ledger.posted) == ("unknown", [A])


def test_an_undo_may_use_a_tool_that_the_skill_cannot():
    reversal = posting_tool()
    tool, ledger = (
        posting_tool(undo=lambda _, account, amount: reversal(account, -amount)),
        Ledger(WORKS, REJECTS),
    )
    with bench(posting_to("ab", tool), backend=ledger) as assistant:
        assert (confirm(assistant).data["changed"], ledger.posted) == ("undone", [A, UNDO_A])


@pytest.mark.parametrize(
    ("limits", "script"),
    [({"breaker_failures": 1}, [WORKS, FAILS, FAILS, FAILS]), ({"calls_per_second": 0.001}, [])],
)
def test_no_breaker_or_rate_limit_holds_an_undo_back(limits, script):
    ledger = Ledger(*script)
    with bench(posting_to("ab"), backend=ledger, tools=limits) as assistant:
        assert (confirm(assistant).data["changed"], ledger.posted) == ("undone", [A, UNDO_A])


@pytest.mark.parametrize("ending", [lambda: 1 / 0, lambda: Answer("no_such_template"), lambda: "not an answer"])
def test_a_commit_that_goes_wrong_after_writing_is_undone(ending):
    ledger = Ledger()
    with bench(writing(lambda w: w.write(ledger_post("a", 1)) and ending(), ledger_post), backend=ledger) as assistant:
        assert (confirm(assistant).data["changed"], ledger.posted) == ("undone", [A, UNDO_A])


def test_a_commit_cannot_swallow_a_failed_write_or_go_on_after_it():
    def hopeful(writer):
        for account in "ab":
            with suppress(BaseException):
                writer.write(ledger_post(account, 1))

    ledger = Ledger(REJECTS)
    with bench(writing(hopeful, ledger_post), backend=ledger) as assistant:
        assert (confirm(assistant).outcome, ledger.posted) == ("refused", [])


def status_error(status):
    request = httpx.Request("POST", "http://erp.invalid")
    return httpx.HTTPStatusError("", request=request, response=httpx.Response(status))


def wrapped(cause):
    error = RuntimeError()
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "changed"),
    [
        (ValueError(), "no"),
        (ConnectionRefusedError(), "no"),
        (status_error(400), "no"),
        (status_error(504), "unknown"),
        (BrokenPipeError(), "unknown"),
        (httpx.ReadTimeout(""), "unknown"),
        (wrapped(ConnectionResetError()), "unknown"),
    ],
    ids=repr,
)
def test_a_clients_own_error_means_no_change_only_if_the_write_cannot_still_land(error, changed):
    class Broken(Ledger):
        def post(self, *_):
            raise error

    with bench(posting_to("a"), backend=Broken()) as assistant:
        assert confirm(assistant).data["changed"] == changed


def test_an_unknown_outcome_gets_its_ticket_even_if_the_directory_is_down_too():
    directory = StaticDirectory(STAFF)

    def post_in_an_outage(writer):
        directory.members = lambda **_: 1 / 0
        writer.write(ledger_post("a", 1))

    change = writing(post_in_an_outage, ledger_post)
    with bench(change, backend=Ledger(*[HANGS] * 3), directory=directory) as assistant:
        assert [confirm(assistant).data["ticket_id"]] == [t.id for t in assistant.tickets.open_in("N")]


def test_a_write_that_landed_is_never_reported_as_no_change():
    class Slip(BaseModel):
        model_config = ConfigDict(strict=True)
        accounts: tuple[str, ...]  # Strictly, its own JSON is no longer a tuple.

    @write_tool("post", verify=lambda call: look_up(call) and Slip(accounts=("a",)), undo=None)
    def ledger_slip(call: Call) -> Slip:
        call.backend.post(call.key, "a", 1)
        return Slip(accounts=("a",))

    ledger = Ledger()
    with bench(writing(lambda w: w.write(ledger_slip()) and None, ledger_slip), backend=ledger) as assistant:
        reply = confirm(assistant)
    assert ledger.posted == [A]
    assert reply.outcome == "done"


class Inbox:
    """Notes, for each message, what the log said of the turn at the moment that it was sent."""

    def __init__(self):
        self.assistant, self.received = None, []

    def reaches(self, message):
        return True

    def send(self, message):
        self.received.append((message.text, rows(self.assistant, log)[-1].outcome))


def announce(writer):
    writer.send(writer.member, Say("note_subject"), Say("note"))
    writer.write(ledger_post("a", 1))


@pytest.mark.parametrize(
    ("script", "received"), [([], [("It has been posted.", "done")]), ([REJECTS], []), ([FAILS] * 3, [])]
)
def test_a_message_goes_out_after_its_change_is_logged_and_not_otherwise(script, received):
    inbox = Inbox()
    with bench(writing(announce, ledger_post), backend=Ledger(*script), notifier=inbox) as inbox.assistant:
        confirm(inbox.assistant)
    assert inbox.received == received


def test_with_no_channel_a_message_waits_and_the_change_is_done():
    with bench(writing(announce, ledger_post), backend=Ledger()) as assistant:
        assert confirm(assistant).outcome == "done"
        assert [row.status for row in rows(assistant, outbox)] == ["waiting"]
