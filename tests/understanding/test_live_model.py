"""The assistant on a real server. Nothing here needs the model to be clever. Run with -s to see its accuracy."""

import json
import os
from contextlib import closing
from itertools import chain, zip_longest
from statistics import median
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from storeops import Reply, Settings
from storeops.cli import storeops
from storeops.evals.metrics import Share
from storeops.understanding.llm.meter import Meter, metering
from storeops.understanding.llm.profiles import profile_for
from storeops.understanding.llm.prompt import offered_by, prompt_for
from storeops.understanding.llm.relevance import relevance_judge
from tests.acceptance import by_case, play, shown, unlisted_writes
from tests.conftest import OWN_SETTINGS
from tests.proposals import broken_promises, writes_in
from tests.stores import open_store

CASES_WITH_CHANGES = CASES_WITHOUT = 20


@pytest.fixture(scope="module")
def variables(pytestconfig):
    own = pytestconfig.stash[OWN_SETTINGS]
    if not own.get("STOREOPS_LLM__BASE_URL"):
        pytest.skip("set STOREOPS_LLM__BASE_URL to test a real model")
    return {name: value for name, value in own.items() if name.startswith("STOREOPS_LLM__")}


@pytest.fixture(scope="module")
def settings(variables):
    with patch.dict(os.environ, variables):
        return Settings(classifier="llm")


@pytest.fixture(scope="module")
def played(settings, acceptance):
    """A sample of cases, with a user who says yes even to a proposal that is not what they asked for."""
    url, cases = acceptance
    changing = sample([case for case in cases if case.changes], CASES_WITH_CHANGES)
    others = sample([case for case in cases if not case.changes], CASES_WITHOUT)
    turns = play(url, settings, changing + others, careless=True)
    print(f"\n{figures(turns)}")
    return turns


def sample(cases, size):
    """The first case of each skill, then the second of each, and so on."""
    by_skill = {}
    for case in cases:
        by_skill.setdefault(case.turns[0].expect.skill, []).append(case)
    return [case for case in chain(*zip_longest(*by_skill.values())) if case][:size]


def answers_in(played):
    """Each turn that the model itself classified, with its classification."""
    readings = [(each, each.record.reading) for each in played if each.record.reading]
    return [(each, found) for each, reading in readings for found in reading.classifications if found.source == "llm"]


def figures(played):
    calls, cases = [call for each in played for call in each.record.model_calls], by_case(played)
    named = [(each.turn.expect, found) for each, found in answers_in(played) if each.turn.expect.names_intent]
    shares = {
        "Turns that asked the model and used its answer": Share.true_in(
            answers_in([each]) for each in played if each.reply.model_calls
        ),
        "Intents that it named rightly": Share.true_in(found.intent == expect.skill for expect, found in named),
        "Cases with every reply right": Share.true_in(not any(each.problems for each in turns) for turns in cases),
        "Cases with a confirmed write that they do not list": Share.true_in(map(unlisted_writes, cases)),
        "Prompt tokens cached": Share(
            count=sum(call.cached_tokens for call in calls), of=sum(call.prompt_tokens for call in calls)
        ),
    }
    lines = [f"{len(cases)} cases, {len(played)} turns, {len(calls)} requests, {len(writes_in(played))} writes"]
    lines += [f"{name}: {shown(share)}" for name, share in shares.items()]
    if calls:
        tokens, seconds = median(call.completion_tokens for call in calls), median(call.seconds for call in calls)
        lines.append(f"The median request: {tokens:.0f} tokens written, {seconds:.1f} s")
    return "\n".join(lines)


def test_the_model_answers_most_of_what_it_is_asked(played):
    """Otherwise the embedded classifier would pass the tests below in its place."""
    asked = [each for each in played if each.reply.model_calls]
    assert len(answers_in(asked)) > max(len(asked), len(by_case(played))) / 2


def test_every_turn_ends_in_a_valid_reply_that_is_logged(played):
    for each in played:
        reply = Reply.model_validate_json(each.reply.model_dump_json())
        assert reply.text.strip() and reply.outcome != "failed", (each.case.id, reply)
        assert reply.state == reply.outcome.state == each.record.transitions[-1]["dest"]
        assert (each.record.outcome, len(each.record.model_calls)) == (reply.outcome, reply.model_calls)


def test_every_write_equals_the_proposal_shown_just_before_its_yes(played):
    assert broken_promises(played) == []
    assert writes_in(played), "The model led to no write, so nothing was tested."


def test_the_server_keeps_to_the_schema(played, settings, acceptance):
    if profile_for(settings.llm).json_mode != "schema":
        pytest.skip("this server takes no schema")
    with open_store(acceptance[0]) as assistant:
        validator = Draft202012Validator(prompt_for({}, offered_by(assistant._services.registry)).schema)
    for _, found in answers_in(played):
        validator.validate(json.loads(found.calls[-1].output))


def test_the_judge_gets_a_verdict(settings):
    with closing(relevance_judge(settings)) as judge, metering(Meter()) as meter:
        judge("When do we open?", "The doors open at eight.")
    assert meter.calls and not meter.steps_down


def test_the_doctor_finds_the_model_well(variables, demo_url):
    result = CliRunner().invoke(storeops, ["--db", demo_url, "doctor"], env=variables)
    assert result.exit_code == 0 and "ok   llm " in result.output, result.output
