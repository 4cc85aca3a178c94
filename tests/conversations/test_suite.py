"""The project's own cases, on the demo store. The cases are model-labelled."""

import re
from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest
from storeops.understanding.hearing import hear, nobody_in

from storeops import Settings
from storeops.evals import evaluate, read_cases
from storeops.evals.metrics import Share
from storeops.evals.terminal import as_text
from storeops.language.text import BREAK, normalise, units
from tests.local_http import local_server
from tests.stores import DEMO_NOW, open_store

SUITE = Path(__file__).parent / "suite"
SIZES = {"intent": 200, "tool": 300, "task": 100}
FLOORS = {"intent": 0.92, "tool": 0.95, "task": 0.95}


@pytest.fixture(scope="module", params=SIZES)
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


def wording(text):
    return tuple(unit for unit in units(normalise(text).lower()) if unit != BREAK)


def training_examples():
    paths = Path(str(files("storeops_prompts"))).glob("*/*/examples/*.txt")
    return {wording(line) for path in paths for line in path.read_text("utf-8").splitlines() if line.strip()}


def pattern_of(assistant, text, store_id):
    """As the classifier is given it. An example holds {product} where a text names one."""
    services = assistant._services
    return wording(hear(services, nobody_in(services, store_id), DEMO_NOW, text).pattern)


def test_no_case_opens_with_the_text_of_a_training_example():
    examples, cases = training_examples(), read_cases(*SUITE.glob("*.jsonl"))
    assert [case.id for case in cases if wording(case.turns[0].say) in examples] == []


def test_no_intent_case_is_a_training_example_with_its_placeholders_filled(assistant):
    examples, cases = training_examples(), read_cases(SUITE / "intent.jsonl")
    assert [c.id for c in cases if pattern_of(assistant, c.turns[0].say, c.store) in examples] == []


def test_an_example_with_its_placeholder_filled_counts_as_seen(assistant):
    examples = training_examples()
    plain = (" ".join(e) for e in sorted(examples) if re.fullmatch(r"[a-z ]+ \{product\}", " ".join(e)))
    text = next(plain).replace("{product}", "D001").capitalize() + "?"
    assert wording(text) not in examples
    assert pattern_of(assistant, text, "S01") in examples
