"""Cases on an assistant that asks a language model, here a local server."""

import pytest

from storeops import Settings
from storeops.evals import evaluate
from tests.chat_server import says, starts
from tests.evals.test_evals import ASK_STOCK, STOCK, case, turn
from tests.local_http import local_server
from tests.stores import open_store

OUTAGE = {"model": "timeout"}


@pytest.fixture
def server():
    with local_server() as server:
        answer = starts("inventory_query_stock", products=["D001"])
        server.script(says(answer, usage={"prompt_tokens": 900, "completion_tokens": 20}))
        yield server


def run(url, server, *cases, **llm):
    settings = Settings(classifier="llm", llm={"base_url": server.url, "model": "m", **llm})
    with open_store(url, settings=settings) as assistant:
        return evaluate(assistant, cases, replay=True)


def test_model_calls_and_tokens_are_counted(demo_url, server):
    report = run(demo_url, server, case("stock", ASK_STOCK, turn("yes", outcome="answered")))
    assert (report.failures, report.overall.no_model_share.rate, report.overall.tokens) == ([], 0.5, 920)


def test_in_an_outage_the_embedded_classifier_answers(demo_url, server):
    report = run(demo_url, server, case("outage", ASK_STOCK | {"faults": OUTAGE}))
    assert (report.overall.error_recovery.rate, server.requests) == (1, [])


def test_with_no_fallback_an_outage_fails_its_own_turn_alone(demo_url, server):
    outage = case("outage", *[turn(STOCK, OUTAGE, outcome="failed")] * 2, ASK_STOCK)
    report = run(demo_url, server, outage, embedded_fallback=False, breaker_failures=1)
    assert (report.failures, len(server.requests)) == ([], 1)
