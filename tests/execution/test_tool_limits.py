"""The limits that the engine puts on every read."""

import asyncio
import contextvars
import threading
import time

import pytest

from storeops import Call, Rejected, ToolError, read_tool
from storeops.testing import ScriptedClassifier
from tests.workbench import Ledger, bench, confirm, posting_to, reading, say, states_of, writing


def counter(*failures, **limits):
    """A tool that raises each of `failures` in turn (None succeeds), and the list of its calls."""
    calls = []

    @read_tool("look", **limits)
    def ledger_count(call: Call, account: str = "a") -> int:
        calls.append(call)
        if len(calls) <= len(failures) and failures[len(calls) - 1]:
            raise failures[len(calls) - 1]
        return len(calls)

    return ledger_count, calls


def asking(tool):
    return reading(lambda reader: reader.read(tool()), tool)


def test_a_read_reaches_its_answer_through_verifying():
    with bench(asking(counter()[0])) as assistant:
        reply = say(assistant, "look")
        assert (reply.outcome, reply.text, reply.data) == ("answered", "It is 1.", {"value": 1})
        assert states_of(assistant, reply) == ["INIT", "TOOL_EXECUTING", "VERIFYING", "ANSWER"]


def test_a_failed_read_is_tried_again_by_way_of_fail_handling():
    with bench(asking(counter(OSError())[0])) as assistant:
        reply = say(assistant, "look")
        assert reply.data == {"value": 2}
        assert states_of(assistant, reply)[1:4] == ["TOOL_EXECUTING", "FAIL_HANDLING", "TOOL_EXECUTING"]


@pytest.mark.parametrize(
    ("error", "limits", "expected"),
    [
        (OSError(), {}, 3),
        (OSError(), {"attempts": 5}, 5),
        (ToolError("no such account", retry=False), {}, 1),
        (Rejected("not allowed"), {}, 1),
    ],
)
def test_attempts_are_bounded_and_a_final_error_gets_only_one(error, limits, expected):
    tool, calls = counter(*[error] * 9, **limits)
    with bench(asking(tool)) as assistant:
        reply = say(assistant, "look")
    assert (reply.outcome, reply.data["changed"], len(calls)) == ("failed", "no", expected)
    assert [use.ok for use in reply.tools] == [False]


def test_a_skill_cannot_swallow_a_failed_read():
    tool, _ = counter(OSError(), attempts=1)

    def hopeful(reader):
        try:
            return reader.read(tool())
        except Exception:
            return 0

    with bench(reading(hopeful, tool)) as assistant:
        assert say(assistant, "look").outcome == "failed"


def test_three_failed_calls_in_a_row_pause_a_tool_until_a_trial_succeeds():
    tool, calls = counter(*[OSError()] * 3, attempts=1)
    with bench(asking(tool), tools={"breaker_seconds": 3600}) as assistant:
        assert [say(assistant, "look").outcome for _ in range(5)] == ["failed"] * 5
        assert len(calls) == 3
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(time, "monotonic", lambda real=time.monotonic: real() + 3601)
            assert [say(assistant, "look").outcome for _ in range(2)] == ["answered"] * 2


def test_a_success_resets_the_count_of_failures():
    tool, calls = counter(*[OSError(), OSError(), None] * 2, attempts=1)
    with bench(asking(tool)) as assistant:
        outcomes = [say(assistant, "look").outcome for _ in range(6)]
    assert (outcomes, len(calls)) == (["failed", "failed", "answered"] * 2, 6)


def test_asking_for_what_is_not_there_never_pauses_a_tool():
    tool, _ = counter(*[ToolError("no such account", retry=False)] * 4)
    with bench(asking(tool)) as assistant:
        assert [say(assistant, "look").outcome for _ in range(5)] == ["failed"] * 4 + ["answered"]


def test_a_call_over_the_rate_limit_never_reaches_the_tool():
    tool, calls = counter(calls_per_second=0.001)
    with bench(asking(tool)) as assistant:
        assert [say(assistant, "look").outcome for _ in range(2)] == ["answered", "failed"]
    assert len(calls) == 1


def test_a_cached_read_is_shared_only_within_one_store_and_one_set_of_rights():
    with bench(asking(counter(cache_seconds=3600)[0])) as assistant:
        askers = [("keeper", "N"), ("keeper", "S"), ("viewer", "N")] * 2
        assert [say(assistant, "look", *asker).data["value"] for asker in askers] == [1, 2, 3] * 2


def test_the_cache_is_opt_in_and_tells_arguments_apart():
    (cached, _), (plain, _) = counter(cache_seconds=3600), counter()
    steps = [cached("a"), cached("b"), cached("a"), plain(), plain()]
    with bench(reading(lambda reader: [reader.read(step) for step in steps], cached, plain)) as assistant:
        assert say(assistant, "look").data["value"] == [1, 2, 1, 1, 2]


def test_a_change_is_never_checked_against_the_cache():
    (tool, _), seen = counter(cache_seconds=3600), []
    change = writing(lambda _: None, tool, check=lambda reader: seen.append(reader.read(tool())))
    with bench(asking(tool), change) as assistant:
        say(assistant, "look")
        confirm(assistant)
    assert seen == [2, 3]


def test_a_write_empties_the_cache():
    with bench(asking(counter(cache_seconds=3600)[0]), posting_to("a"), backend=Ledger()) as assistant:
        say(assistant, "look")
        confirm(assistant)
        assert say(assistant, "look").data["value"] == 2


def test_a_skill_that_loops_is_stopped_at_the_cap_on_steps():
    tool, calls = counter()
    with bench(reading(lambda r: [r.read(tool()) for _ in range(99)], tool), tools={"max_steps": 4}) as assistant:
        assert (say(assistant, "look").outcome, len(calls)) == ("failed", 4)


@pytest.mark.parametrize("result", [["x" * 200], "not a list", [None], ["\ud800"], None])
def test_a_result_that_breaks_its_schema_or_size_fails_in_verifying(result):
    @read_tool("look")
    def ledger_names(call: Call) -> list[str]:
        return result

    with bench(asking(ledger_names), tools={"max_result_bytes": 100}) as assistant:
        reply = say(assistant, "look")
        assert (reply.outcome, reply.data) == ("failed", {"changed": "no"})
        assert states_of(assistant, reply)[-2:] == ["VERIFYING", "FAIL_HANDLING"]


def test_gathered_reads_run_side_by_side_and_return_in_order():
    together = threading.Barrier(3, timeout=10)

    @read_tool("look")
    def ledger_echo(call: Call, word: str) -> str:
        together.wait()
        return word

    with bench(reading(lambda r: r.gather(*map(ledger_echo, "abc")), ledger_echo)) as assistant:
        assert say(assistant, "look").data["value"] == ["a", "b", "c"]


def test_a_gathered_read_is_retried_alone_and_counts_towards_the_cap():
    (steady, steady_calls), (shaky, _) = counter(), counter(OSError())
    look = reading(lambda reader: reader.gather(steady(), shaky()), steady, shaky)
    with bench(look) as assistant:
        assert say(assistant, "look").data["value"] == [1, 2]
    with bench(look, tools={"max_steps": 1}) as assistant:
        assert (say(assistant, "look").outcome, len(steady_calls)) == ("failed", 1)


def test_a_skill_with_passages_gets_them_only_for_those_who_may_read_documents():
    look = reading(lambda reader: [passage.source for passage in reader.passages], passages=True)
    text = "look at the freezer thermometer"
    with bench(look, classifier=ScriptedClassifier({text: "look"})) as assistant:
        assistant.knowledge.add_bytes("cold.md", b"# Freezer\nLook at the freezer thermometer every hour.")
        assert say(assistant, text).data["value"] == ["cold.md"]
        assert say(assistant, text, "viewer").data["value"] == []


def test_a_tool_is_told_its_own_deadline():
    tool, calls = counter(deadline_seconds=500)
    with bench(asking(tool)) as assistant:
        say(assistant, "look")
    assert 10 < calls[0].seconds_left <= 500


def test_an_async_tool_is_cancelled_at_its_deadline():
    cancelled = threading.Event()

    @read_tool("look", deadline_seconds=0.2, attempts=1)
    async def ledger_wait(call: Call) -> int:
        try:
            return await asyncio.Future()
        finally:
            cancelled.set()

    with bench(asking(ledger_wait)) as assistant:
        assert say(assistant, "look").outcome == "failed"
        assert cancelled.wait(10)


def test_under_ahandle_an_async_tool_runs_on_the_hosts_loop_and_in_its_context():
    tenant = contextvars.ContextVar("tenant")

    @read_tool("look")
    async def ledger_where(call: Call) -> tuple[int, str]:
        return id(asyncio.get_running_loop()), tenant.get()

    async def host(assistant):
        tenant.set("acme")
        reply = await assistant.ahandle("look", user_id="keeper", store_id="N")
        assert reply.data["value"] == [id(asyncio.get_running_loop()), "acme"]

    with bench(asking(ledger_where)) as assistant:
        asyncio.run(host(assistant))
