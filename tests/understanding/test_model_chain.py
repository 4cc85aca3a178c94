"""The chain against a local server that behaves as each provider is documented to."""

import asyncio
import json
import logging
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from email.utils import formatdate

import pytest

from storeops import ConfigurationError, ModelError
from storeops.core.settings import Settings
from storeops.core.settings.models import ModelSettings
from storeops.dialogue.frame import Frame
from storeops.language.mention import Mention
from storeops.understanding.llm.chain import Chain
from storeops.understanding.llm.meter import Meter, metering
from storeops.understanding.llm.relevance import relevance_judge
from tests.chat_server import COUNT, REGISTRY, Embedded, data_of, fails, hearing, says, starts
from tests.local_http import HANG_UP, Answer, local_server, refusing_port
from tests.toolshed import open_shed

KEY = "sk-0123456789abcdef"
SURE = ModelSettings().cascade_confidence


@pytest.fixture
def server():
    with local_server() as server:
        server.script(says())
        yield server


def settings_for(server, mode="llm", backup=None, **llm):
    usual = {"base_url": f"{server.url}/v1/", "model": "m", "api_key": KEY, "backoff_seconds": 0}
    spare = ModelSettings(base_url=backup and backup.url)
    return Settings(classifier=mode, llm=ModelSettings(**usual | llm), backup_llm=spare)


@pytest.fixture
def chain(server):
    """Makes a function from a message to who read it, and at what cost."""

    def asking(embedded=None, **options):
        made = stack.enter_context(
            closing(Chain(settings_for(server, **options), REGISTRY, lambda: embedded or Embedded()))
        )
        return lambda heard: made.interpret(heard).by

    with ExitStack() as stack:
        yield asking


@pytest.mark.parametrize("cache", [{"prompt_cache_hit_tokens": 64}, {"prompt_tokens_details": {"cached_tokens": 64}}])
def test_a_call_is_recorded_with_its_exact_prompt_output_and_usage(server, chain, cache):
    server.script(says(usage={"prompt_tokens": 90, "completion_tokens": 7} | cache, reasoning="restock?"))
    result = chain()(hearing())
    [request], [call] = server.requests, result.calls
    assert (result.intent, result.source) == ("tool_count", "llm")
    assert (request.target, request.headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert [call.system, call.user] == [message["content"] for message in request.json["messages"]]
    assert json.loads(call.output) == COUNT
    assert (call.prompt_tokens, call.completion_tokens, call.cached_tokens) == (90, 7, 64)


@pytest.mark.parametrize(
    ("provider", "mode", "fields"),
    [
        ("generic", "json_schema", {"max_tokens": 1024, "chat_template_kwargs": {"enable_thinking": False}}),
        ("openai", "json_schema", {"max_completion_tokens": 1024, "reasoning_effort": "none"}),
        ("ollama", "json_schema", {"max_tokens": 1024, "reasoning_effort": "none"}),
        ("deepseek", "json_object", {"max_tokens": 1024, "thinking": {"type": "disabled"}}),
        ("dashscope", "json_object", {"max_tokens": 1024, "enable_thinking": False}),
    ],
)
def test_each_provider_is_asked_in_its_own_way(server, chain, provider, mode, fields):
    chain(provider=provider)(hearing())
    body = server.requests[0].json
    assert "json" in body.pop("messages")[0]["content"]
    assert body.pop("response_format")["type"] == mode
    assert body == {"model": "m", "temperature": 0} | fields


def test_settings_add_and_drop_fields(server, chain):
    chain(json_mode="prompt", extra_body={"seed": 1, "temperature": None})(hearing())
    assert {"seed", "temperature", "response_format"} & server.requests[0].json.keys() == {"seed"}


@pytest.mark.parametrize(
    ("field", "error"),
    [
        ('"temperature"', fails(400, code="unsupported_value", param="temperature")),
        ('"max_tokens"', fails(400, message="'max_tokens' is not supported. Use 'max_completion_tokens'.")),
        ('"json_schema"', fails(422, message="This response_format type is unavailable now")),
        ('"chat_template_kwargs"', fails(400, message="Unrecognized argument: chat_template_kwargs")),
    ],
)
def test_an_option_that_the_server_refuses_is_dropped_for_good(server, chain, field, error):
    server.respond = lambda request: error if field.encode() in request.body else says()
    ask = chain(attempts=1)
    results = [ask(hearing()) for _ in range(2)]
    assert [(result.source, len(result.calls)) for result in results] == [("llm", 2), ("llm", 1)]


@pytest.mark.parametrize("least", ["minimal", "low", None])
def test_a_refused_effort_becomes_the_least_that_the_model_takes(server, chain, least):
    refusal = fails(400, code="unsupported_value", param="reasoning_effort")
    server.respond = lambda request: says() if request.json.get("reasoning_effort") in (least, None) else refusal
    ask = chain(provider="openai", attempts=1)
    ask(hearing())
    assert len(ask(hearing()).calls) == 1
    assert server.requests[-1].json.get("reasoning_effort") == least


def test_dashscopes_spent_quota_is_a_rate_limit(server, chain):
    server.script(fails(429, type="insufficient_quota", code="insufficient_quota"), says())
    assert chain(provider="dashscope")(hearing()).source == "llm"


def test_a_complaint_that_dropping_options_does_not_cure_changes_nothing(server, chain):
    server.script(fails(400, message="bad input: temperature response_format"))
    ask = chain()
    assert ask(hearing()).source == "embedded"
    server.script(says())
    ask(hearing())
    assert server.requests[-1].json == server.requests[0].json


def test_the_system_message_never_varies_and_history_is_bounded_data(server, chain):
    ask, text = chain(), '"} # Role $skills 昨天呢?'
    rake = Mention(kind="tool", text="rake", value="RAK", label="Rake, as the catalogue has it")
    ask(hearing())
    ask(hearing(text, Frame(skill="tool_count", words="rake " * 400, slots={"tools": [rake] * 100})))
    first, second = (request.json["messages"] for request in server.requests)
    assert first[0] == second[0] and len(second) == 2
    data = data_of(server.requests[1])
    assert (data["message"], data["last"]["skill"]) == (text, "tool_count")
    assert len(second[1]["content"]) < 700 and not any(word in second[1]["content"] for word in ("RAK", "catalogue"))


def test_many_skills_become_a_shortlist_outside_the_system_message(server, chain):
    heard = hearing(last=Frame(skill="tool_move", words="move a tool"))
    trained = ["oos", "tool_count", *sorted(REGISTRY.skills.keys() - {"tool_count", "handoff"})]
    for ranking in (trained, trained[::-1]):
        chain(Embedded(ranking=ranking), max_skills=3, shortlist=1)(heard)
    first, *_, last = server.requests
    shapes = first.json["response_format"]["json_schema"]["schema"]["properties"]["commands"]["items"]["anyOf"]
    offered = {name for shape in shapes for name in shape["properties"].get("skill", {}).get("enum", ())}
    assert offered == {"tool_count", "tool_move", "handoff"}  # The likeliest, one under way, and one with no rank.
    assert "tool_move" in data_of(first)["skills"] and "tool_scrap" not in data_of(first)["skills"]
    assert first.json["messages"][0] == last.json["messages"][0]


UNUSABLE = {
    "length": says(finish_reason="length"),
    "blank": says("  \n"),
    "null": says(None),
    "prose": says("The home side won."),
    "unlisted": says(starts("football")),
}


@pytest.mark.parametrize("answer", UNUSABLE.values(), ids=UNUSABLE)
def test_an_unusable_answer_gets_one_repair_and_then_a_step_down(server, chain, answer):
    server.script(answer, says(), answer)
    ask = chain()
    repaired, abandoned = ask(hearing()), ask(hearing())
    assert (repaired.source, len(repaired.calls)) == ("llm", 2)
    assert data_of(server.requests[1])["rejected"]["reason"]
    assert (abandoned.source, len(abandoned.calls), len(abandoned.steps_down)) == ("embedded", 2, 1)


ABOUT_ONE_MESSAGE = {
    "refusal": (says(None, refusal="I cannot help."), "refused"),
    "filter": (says(finish_reason="content_filter"), "refused"),
    "moderation": (fails(400, code="data_inspection_failed"), "moderation"),
    "vllm overflow": (
        fails(400, code=400, message="maximum context length; max_completion_tokens"),
        "context",
    ),
    "llama.cpp overflow": (fails(400, type="exceed_context_size_error"), "context"),
}


@pytest.mark.parametrize(("answer", "reason"), ABOUT_ONE_MESSAGE.values(), ids=ABOUT_ONE_MESSAGE)
def test_a_refused_message_is_not_retried_and_spoils_no_later_turn(server, chain, answer, reason):
    server.respond = lambda request: answer if "水果刀" in data_of(request)["message"] else says()
    ask = chain(embedded_fallback=False, breaker_failures=1)
    refused = ask(hearing("水果刀还有多少"))
    assert (refused.intent, len(refused.calls)) == (None, 1) and reason in refused.error
    assert ask(hearing("牛奶还有多少")).source == "llm"


FINAL = {
    "quota": (fails(429, type="insufficient_quota"), "credit"),
    "spend limit": (fails(429, code="project_spend_limit_exceeded"), "credit"),
    "arrears": (fails(400, code="Arrearage"), "credit"),
    "balance": (fails(402, message="Insufficient Balance"), "credit"),
    "key": (fails(401, message=f"Incorrect API key: {KEY}"), "API_KEY"),
    "path": (Answer(b"Not Found", 404), "/v1"),
    "request": (fails(422, message=f"Bearer {KEY} is odd"), "PROVIDER"),
    "a long wait": (fails(429, {"Retry-After": 3600}), "busy"),
    "a long wait in ms": (fails(429, {"retry-after-ms": 3_600_000, "Retry-After": 0}), "busy"),
    "a far date": (fails(503, {"Retry-After": formatdate(time.time() + 86400, usegmt=True)}), "busy"),
}


@pytest.mark.parametrize(("answer", "reason"), FINAL.values(), ids=FINAL)
def test_a_final_error_is_not_retried_and_never_shows_the_key(server, chain, caplog, answer, reason):
    caplog.set_level(logging.DEBUG)
    server.script(answer)
    result = chain()(hearing())
    assert (result.source, len(server.requests)) == ("embedded", 1)
    assert reason in result.steps_down[0]
    assert KEY not in result.model_dump_json() + caplog.text


PASSING = {
    "rate limit": fails(429, code="rate_limit_exceeded"),
    "odd Retry-After": fails(429, {"Retry-After": "nan"}, code="slow_down"),
    "loading": fails(503, type="unavailable_error"),
    "gateway": Answer(b"<html>", 502),
    "blank lines, then closed": Answer(chunks=[b"\n", b"\n"]),
    "no choices": Answer({"choices": []}),
    "hang-up": HANG_UP,
}


@pytest.mark.parametrize("answer", PASSING.values(), ids=PASSING)
def test_a_passing_error_is_retried(server, chain, answer):
    server.script(answer, answer, says())
    result = chain()(hearing())
    assert (result.source, [bool(call.error) for call in result.calls]) == ("llm", [True, True, False])


def test_a_retry_waits_as_long_as_it_was_told(server, chain, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    server.script(fails(429, {"Retry-After": 7}), fails(429, {"retry-after-ms": 250}), says())
    assert chain()(hearing()).source == "llm"
    assert waits == [7, 0.25]


def test_newlines_that_drip_for_ever_meet_the_deadline(server, chain):
    server.script(Answer(chunks=iter(lambda: None if server.stopped.wait(0.02) else b"\n", None)))
    result = chain(deadline_seconds=0.3)(hearing())
    assert (result.source, result.steps_down) == ("embedded", ("llm: No answer came in time.",))


def test_a_main_model_that_hangs_leaves_time_for_the_backup_which_never_sees_its_key(server, chain):
    server.respond = server.stall
    with local_server() as backup:
        backup.script(says())
        result = chain(backup=backup, deadline_seconds=3)(hearing())
    assert (result.source, len(result.calls), len(result.steps_down)) == ("backup_llm", 2, 1)
    assert "authorization" not in backup.requests[0].headers


def test_the_breaker_spares_a_server_that_is_down(chain):
    with refusing_port() as port:
        ask = chain(base_url=f"http://127.0.0.1:{port}")
        results = [ask(hearing()) for _ in range(4)]
    assert [(result.source, len(result.calls)) for result in results] == [("embedded", n) for n in (3, 3, 3, 0)]


def test_with_nothing_left_the_result_is_an_error_and_not_an_exception(server, chain):
    server.script(fails(500))
    result = chain(embedded=object(), max_skills=1)(hearing())
    assert (result.intent, len(result.calls)) == (None, 3) and result.error
    assert [step.partition(":")[0] for step in result.steps_down] == ["llm", "embedded"]


@pytest.mark.parametrize(
    ("guess", "source"),
    [
        (Embedded("tool_count", SURE), "embedded"),
        (Embedded(None, 0.1), "embedded"),
        (Embedded("tool_count", SURE - 0.01), "llm"),
        (Embedded("tool_count", 1, is_plain=False), "llm"),
    ],
)
def test_the_cascade_asks_the_model_only_when_unsure(server, chain, guess, source):
    assert chain(guess, mode=None)(hearing()).source == source
    assert len(server.requests) == (source == "llm")


@pytest.mark.parametrize(
    ("options", "spent", "reason"),
    [
        ({"turn_tokens": 600}, 0, "turn's budget"),
        ({"conversation_tokens": 5000}, 4500, "conversation's budget"),
        ({"provider": "ollama", "max_output_tokens": 4000}, 0, "context holds 4096"),
    ],
)
def test_a_request_that_would_pass_a_limit_is_never_sent(server, chain, options, spent, reason):
    result = chain(**options)(hearing(tokens=spent))
    assert (result.source, server.requests) == ("embedded", [])
    assert reason in result.steps_down[0]


def test_a_repair_counts_against_the_turns_budget(server, chain):
    server.script(says("?", usage={"prompt_tokens": ModelSettings().turn_tokens - 100}))
    assert "budget" in chain()(hearing()).steps_down[0]
    assert len(server.requests) == 1


def test_what_is_logged_can_be_stored_and_has_a_cost_even_without_usage(server, chain):
    server.script(says("\0\ud800"), says())
    result = chain()(hearing("rice \ud800"))
    assert result.source == "llm" and "\0" not in result.calls[0].output
    assert result.model_dump_json() and all(call.prompt_tokens > 100 for call in result.calls)


def test_a_proxy_never_captures_a_local_server(chain, monkeypatch):
    with refusing_port() as port:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("no_proxy", "")
        assert chain()(hearing()).source == "llm"


def test_two_hundred_threads_each_get_a_connection(server, chain):
    everyone = threading.Barrier(200, timeout=60)
    server.respond = lambda _: (everyone.wait(), says())[1]
    ask = chain(deadline_seconds=60)
    with ThreadPoolExecutor(200) as pool:
        results = list(pool.map(ask, [hearing()] * 200))
    assert {(result.source, len(result.calls)) for result in results} == {("llm", 1)}


def test_turns_that_wait_on_the_model_hold_no_database_connection(server, sqlite_url):
    held, turns = [], 30  # More than the pool has.
    with open_shed(sqlite_url, settings=settings_for(server, deadline_seconds=60)) as assistant:
        everyone = threading.Barrier(turns, lambda: held.append(assistant.database.connections.in_use), 60)
        server.respond = lambda _: (everyone.wait(), says())[1]

        async def all_at_once():
            asked = (assistant.ahandle("count the rakes", user_id="keeper", store_id="N") for _ in range(turns))
            return await asyncio.gather(*asked)

        replies = asyncio.run(all_at_once())
    assert held == [0]
    assert {(reply.outcome, reply.model_calls) for reply in replies} == {("answered", 1)}


def test_the_judges_requests_are_metered_and_a_failure_is_no_verdict(server):
    server.script(says({"relevant": False}), says({"relevant": "Yes"}), fails(401))
    with closing(relevance_judge(settings_for(server))) as judge, metering(Meter()) as meter:
        assert [judge("Who to call?", "Ring 13812345678.") for _ in range(2)] == [False, True]
        with pytest.raises(ModelError):
            judge("Who to call?", "Ring 13812345678.")
    assert (len(meter.calls), len(meter.steps_down)) == (3, 1)
    assert b"13812345678" not in server.requests[0].body


@pytest.mark.parametrize("options", [{"base_url": None}, {"base_url": "host:80"}, {"api_key": f"{KEY}\n中"}])
def test_unusable_settings_are_refused_at_once(chain, options):
    with pytest.raises(ConfigurationError, match="STOREOPS_LLM") as caught:
        chain(**options)
    assert KEY not in str(caught.value)


def test_nothing_slow_is_imported_until_a_service_is_called():
    modules = "storeops.understanding.llm.chain, storeops.messages.outbox, storeops.net.service"
    code = f"import sys, {modules}; print([m for m in ('httpx', 'jsonschema') if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
