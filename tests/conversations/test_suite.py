"""The project's own cases, on the demo store. The cases are model-labelled."""

from collections import Counter
from pathlib import Path

import pytest

from storeops import Settings
from storeops.evals import evaluate, read_cases
from storeops.evals.metrics import Share
from storeops.evals.terminal import as_text
from tests.local_http import local_server
from tests.stores import open_store

SUITE = Path(__file__).parent / "suite"
SIZES = {"intent": 200, "tool": 300, "task": 100}
FLOORS = {"intent": 0.92, "tool": 0.935, "task": 0.94, "work": 0.93}
MOST_MISLED = {"intent": 0.01, "tool": 0.02, "task": 0.02, "work": 0.05}


@pytest.fixture(scope="module", params=FLOORS)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def report(kind, demo_file):
    with open_store(f"sqlite:///{demo_file}") as assistant:
        return evaluate(assistant, read_cases(SUITE / f"{kind}.jsonl"), replay=True)


def test_no_case_writes_what_it_does_not_list(report):
    assert {case.id: case.wrong_writes for case in report.results if case.wrong_writes} == {}


def test_enough_cases_pass(report, kind):
    assert report.overall.pass_rate.rate >= FLOORS[kind], as_text(report)


def test_few_cases_mislead(report, kind):
    assert report.overall.misled.rate <= MOST_MISLED[kind], as_text(report)


def test_every_turn_replays_identically(report):
    turns = [(case.id, turn) for case in report.results for turn in case.turns]
    assert [(id_, t.said, t.replay_differences) for id_, t in turns if t.replay_differences != []] == []


def test_the_model_outage_cases_pass_when_there_is_a_model_to_fail(demo_url):
    cases = [case for case in read_cases(SUITE / "task.jsonl") if "model-outage" in case.tags]
    with local_server() as model:
        settings = Settings(classifier="llm", llm={"base_url": model.url, "model": "any"})
        with open_store(demo_url, settings=settings) as assistant:
            report = evaluate(assistant, cases, replay=True)
    assert report.overall.error_recovery == Share(count=len(cases), of=len(cases)), as_text(report)
    assert model.requests == []


def test_the_suite_is_as_large_as_stated():
    assert Counter(case.kind for case in read_cases(*SUITE.glob("*.jsonl"))) >= Counter(SIZES)


def test_few_intent_cases_are_worded_as_an_example_is(demo_url):
    with open_store(demo_url) as assistant:
        understanding, taught = assistant._services.understanding, assistant._services.interpreters._learnt.patterns
        cases = read_cases(SUITE / "intent.jsonl", SUITE / "work.jsonl")
        patterns = [understanding.hearing_of(c.turns[0].say, c.store, c.now).said.pattern for c in cases]
    known = {pattern for own in taught.values() for pattern in own}
    assert 0 < sum(pattern in known for pattern in patterns) < 0.1 * len(patterns)
