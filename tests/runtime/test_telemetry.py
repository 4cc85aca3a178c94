"""Spans, as the real OpenTelemetry SDK exports them, and standard logging."""

import asyncio
import logging
import subprocess
import sys
from contextlib import closing
from itertools import pairwise

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from storeops import Call, Settings, read_tool
from storeops.understanding.llm.chain import Chain
from tests.chat_server import REGISTRY, Embedded, hearing, says
from tests.local_http import local_server
from tests.workbench import Ledger, bench, confirm, posting_to, reading, say


@pytest.fixture
def spans(monkeypatch):
    provider, exporter = TracerProvider(shutdown_on_exit=False), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    # The real one can be set only once in a process.
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return lambda start="": [span for span in exporter.get_finished_spans() if span.name.startswith(start)]


@read_tool("look")
def count(call: Call, shelf: str) -> int:
    return 7


COUNTING = reading(lambda reader: sum(reader.gather(count("top"), count("bottom"))), count)


def test_a_turn_has_a_span_for_each_state_and_each_tool_call(spans):
    with bench(COUNTING) as assistant:
        reply = say(assistant, "look")
    (turn,), states, tools = spans("turn"), spans("state"), spans("tool")
    assert dict(turn.attributes) == {
        "storeops.turn_id": reply.turn_id,
        "storeops.store_id": "N",
        "storeops.skill": "look",
        "storeops.outcome": "answered",
    }
    assert [span.name for span in states] == [f"state {s}" for s in ("INIT", "TOOL_EXECUTING", "VERIFYING", "ANSWER")]
    assert [span.name for span in tools] == ["tool count"] * 2
    assert {span.parent.span_id for span in states + tools} == {turn.context.span_id}
    assert states[0].start_time == turn.start_time
    assert all(first.end_time == second.start_time for first, second in pairwise(states))
    assert all(turn.start_time <= span.start_time <= span.end_time <= turn.end_time for span in states + tools)


def test_a_write_and_its_read_back_each_have_a_span(spans):
    with bench(posting_to("a"), backend=Ledger()) as assistant:
        confirm(assistant)
    assert [span.name for span in spans("tool")] == ["tool ledger_post"] * 2


def test_a_models_span_follows_the_conventions_for_generative_ai(spans):
    with local_server() as server:
        server.script(says(usage={"prompt_tokens": 90, "completion_tokens": 7}))
        settings = Settings(classifier="llm", llm={"base_url": server.url, "model": "m", "provider": "openai"})
        with closing(Chain(settings, REGISTRY, Embedded)) as chain:
            chain.interpret(hearing())
    assert dict(spans("model")[0].attributes) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "m",
        "gen_ai.request.max_tokens": settings.llm.max_output_tokens,
        "gen_ai.output.type": "json",
        "gen_ai.response.finish_reasons": ("stop",),
        "gen_ai.usage.input_tokens": 90,
        "gen_ai.usage.output_tokens": 7,
        "server.address": "127.0.0.1",
    }


def test_an_async_turn_joins_the_hosts_trace(spans):
    async def request(assistant):
        with trace.get_tracer_provider().get_tracer("host").start_as_current_span("request"):
            await assistant.ahandle("look", user_id="keeper", store_id="N")

    with bench(COUNTING) as assistant:
        asyncio.run(request(assistant))
    assert spans("turn")[0].parent.span_id == spans("request")[0].context.span_id


def test_a_failed_call_is_marked_without_its_message(spans):
    @read_tool("look", attempts=2)
    def leaking(call: Call) -> int:
        raise RuntimeError("the password is hunter2")

    with bench(reading(lambda reader: reader.read(leaking()), leaking)) as assistant:
        say(assistant, "look")
    statuses = [(span.status.status_code, span.status.description) for span in spans("tool")]
    assert statuses == [(trace.StatusCode.ERROR, "RuntimeError")] * 2
    assert not any("hunter2" in span.to_json() for span in spans())


def test_a_turn_is_logged_by_id_and_no_trace_or_log_has_its_words(spans, caplog):
    caplog.set_level(logging.INFO, "storeops")
    with bench(COUNTING) as assistant:
        reply = say(assistant, "something private")
    assert reply.turn_id in caplog.text
    assert "private" not in caplog.text + "".join(span.to_json() for span in spans())


def test_a_host_that_does_not_trace_never_loads_opentelemetry(pytestconfig):
    program = (
        "import sys; from tests.workbench import bench, reading, say\n"
        "with bench(reading(lambda _: 1)) as assistant:\n"
        "    print(say(assistant, 'look').outcome, 'opentelemetry' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", program], cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert result.stdout.split() == ["answered", "False"], result.stderr
