"""Whole conversations with a simulated model behind the assistant. Run with -s to see the cascade's figures."""

from dataclasses import replace

import pytest

from storeops import Outcome, Settings, State
from storeops.evals.metrics import Share
from tests.acceptance import by_case, play, shown, unlisted_writes
from tests.chat_server import data_of, fails, says, starts
from tests.local_http import local_server
from tests.proposals import broken_promises, writes_in
from tests.stores import open_store, talk


def settings_for(server, mode, **llm):
    return Settings(classifier=mode, llm={"base_url": server.url, "model": "m", "backoff_seconds": 0, **llm})


def names(intent, **slots):
    usage = {"prompt_tokens": 9000, "completion_tokens": 20, "prompt_cache_hit_tokens": 64}
    return says(starts(intent, **slots), usage=usage)


@pytest.fixture
def server():
    with local_server() as server:
        yield server


@pytest.fixture(scope="module")
def cascade(acceptance):
    """The model declines every message. That opens no breaker, so each turn that wants a model is counted."""
    url, cases = acceptance
    with local_server() as server:
        server.script(says(None, refusal="No."))
        played = play(url, settings_for(server, "cascade"), cases)
    assert len(server.requests) == sum(each.reply.model_calls for each in played) > 0
    return played


def test_no_new_change_is_proposed_without_asking_the_model(cascade):
    print(f"\nTurns with no model call: {shown(Share.true_in(not each.reply.model_calls for each in cascade))}")
    proposals = [turns[0] for turns in by_case(cascade) if turns[0].reply.outcome is Outcome.NEEDS_CONFIRMATION]
    assert proposals and [each.turn.say for each in proposals if not each.reply.model_calls] == []


def test_the_turns_that_call_no_model_are_right(cascade):
    faults = {
        (turns[0].case.id, at): each.problems + (unlisted_writes(turns) if each.before != each.after else [])
        for turns in by_case(cascade)
        for at, each in enumerate(turns)
        if not each.reply.model_calls
    }
    share = Share.true_in(not found for found in faults.values())
    print(f"\nRight, of those: {shown(share)}")
    assert share.rate >= 0.98, {turn: found for turn, found in faults.items() if found}


def test_every_write_equals_its_proposal(cascade):
    assert writes_in(cascade) and broken_promises(cascade) == []


def test_a_write_that_strays_from_its_proposal_would_be_seen(cascade):
    proposal, yes = next(t for t in by_case(cascade) if len(t) == 2 and writes_in(t))
    reworded = replace(proposal, reply=proposal.reply.model_copy(update={"text": "Shall I?"}))
    assert "no proposal" in broken_promises([yes])[0]
    assert "text lacks" in broken_promises([reworded, yes])[0]
    assert "not written" in broken_promises([proposal, replace(yes, after=yes.before)])[0]
    assert "not proposed" in broken_promises([proposal, replace(yes, after=yes.after | {"orders": {}})])[0]


@pytest.mark.parametrize(("word", "outcome"), [("yes", Outcome.DONE), ("no", Outcome.CANCELLED)])
def test_a_pick_a_bare_value_a_yes_and_a_no_never_call_the_model(demo_url, server, word, outcome):
    server.script(names("inventory_replenish", lines=[{"product": "可乐"}]))
    with open_store(demo_url, settings=settings_for(server, "cascade")) as assistant:
        which = talk(assistant, "可乐补货")
        reply = talk(assistant, which.options[0].label, "12", word)
    assert (reply.outcome, len(server.requests)) == (outcome, 1)


def test_a_slot_that_the_user_never_typed_is_dropped(demo_url, server):
    server.script(names("product_delist", products=["D002"]))
    with open_store(demo_url, settings=settings_for(server, "llm")) as assistant:
        for text in ("delist D001", "delist"):
            reply = talk(assistant, text, conversation=text)
            assert reply.outcome is Outcome.NEEDS_INPUT and "D002" not in reply.model_dump_json()


@pytest.mark.parametrize(("text", "word"), [("新建促销", "促销"), ("new promotion", "promotion")])
def test_the_commands_own_word_is_not_taken_for_a_product(demo_url, server, text, word):
    server.script(names("promotion_enroll", product=word))
    with open_store(demo_url, settings=settings_for(server, "llm")) as assistant:
        reply = talk(assistant, text)
    assert (reply.outcome, reply.skill, reply.slots.get("product")) == (Outcome.NEEDS_INPUT, "promotion_enroll", None)


@pytest.mark.parametrize("answer", [says("The home side won."), names("football_scores")], ids=["prose", "unlisted"])
def test_an_unrelated_question_runs_no_skill_whatever_the_model_says(demo_url, server, answer):
    server.script(answer)
    with open_store(demo_url, settings=settings_for(server, "llm")) as assistant:
        reply = talk(assistant, "who won the match?")
    assert server.requests
    assert (reply.outcome, reply.skill) == (Outcome.OUT_OF_SCOPE, None)


def test_a_phone_number_never_leaves_and_the_log_holds_the_exchange(demo_url, server):
    server.script(names("handoff"))
    with open_store(demo_url, settings=settings_for(server, "llm")) as assistant:
        [call] = assistant.audit.show(talk(assistant, "顾客要投诉，电话13812345678").turn_id).model_calls
    [request] = server.requests
    assert "投诉" in data_of(request)["message"] and b"13812345678" not in request.body
    assert call.system == request.json["messages"][0]["content"]
    assert "handoff" in call.output and (call.prompt_tokens, call.cached_tokens) == (9000, 64)


def test_a_conversation_that_has_spent_its_budget_goes_on_without_the_model(demo_url, server):
    server.script(says(starts("inventory_query_stock", products="D001"), usage={"prompt_tokens": 29_000}))
    with open_store(demo_url, settings=settings_for(server, "llm", conversation_tokens=30_000)) as assistant:
        reply = talk(assistant, "how many D001 are in stock?", "what is running low?")
        [found] = assistant.audit.show(reply.turn_id).reading.classifications
    assert (reply.skill, len(server.requests)) == ("inventory_low_stock", 1)
    assert "conversation's budget" in found.steps_down[0]


def test_with_no_classifier_left_the_turn_ends_in_fail_handling(demo_url, server):
    server.script(fails(503))
    with open_store(demo_url, settings=settings_for(server, "llm", embedded_fallback=False)) as assistant:
        assert talk(assistant, "what is running low?").state is State.FAIL_HANDLING
