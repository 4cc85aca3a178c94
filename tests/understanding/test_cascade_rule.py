"""The embedded interpreter answers alone only a plain question that it is sure of, or a plain answer to one."""

import pytest

from storeops import Settings
from storeops.understanding.llm.meter import estimate_tokens
from tests.chat_server import data_of, fails, says, starts
from tests.local_http import local_server
from tests.toolshed import do, lent, line, open_shed
from tests.workbench import say

LEND = "lend 2 hammers"


@pytest.fixture
def server():
    with local_server() as server:
        server.script(says(starts("tool_lend", lines=[line("hammers", "2")])))
        yield server


@pytest.fixture
def talk(server):
    llm = {"base_url": server.url, "model": "m", "backoff_seconds": 0, "cascade_confidence": 0.6}
    with open_shed(settings=Settings(llm=llm)) as assistant:
        yield lambda *texts: [say(assistant, text) for text in texts][-1]


def test_a_plain_question_needs_no_model(talk):
    reply = talk("how many rakes do we have")
    assert (reply.slots, reply.model_calls) == ({"tools": ["RAK"]}, 0)


@pytest.mark.parametrize(
    "text",
    [
        LEND,
        "how many galvanised rakes do we have",
        "how many trombones do we have",
        "count the rakes and lend 2 hammers",
    ],
)
def test_a_new_change_and_a_word_in_doubt_go_to_the_model(talk, text):
    assert talk(text).model_calls == 1


def test_a_plain_answer_needs_no_model_and_a_correction_does(talk, server):
    server.script(says(starts("tool_lend", tool="hammers")), says({"commands": [do("add", "tool_lend", count="2")]}))
    answered = talk("lend hammers", "4")
    assert (lent(answered), answered.model_calls) == ([("HAM", 4)], 0)
    corrected = talk("plus another 2")
    assert (lent(corrected), corrected.model_calls) == ([("HAM", 6)], 1)


def test_every_slot_honours_the_model_even_against_the_examples(talk, server):
    server.script(says(starts("tool_move", tool="rake", source="garage", target="cellar")))
    reply = talk("move the rake from the cellar to the garage")
    assert reply.slots == {"tool": "RAK", "source": "garage", "target": "cellar"}


def test_with_the_model_down_the_embedded_one_answers_as_it_would_alone(talk, server):
    server.script(fails(503))
    with open_shed() as alone:
        for text in (LEND, "no, 3", "how many galvanised rakes", "sell the rake"):
            assert talk(text).text == say(alone, text).text
    assert server.requests


def test_a_reading_that_the_model_offers_still_owns_up_to_what_it_leaves(talk, server):
    server.script(says({"commands": [do("clarify", skills=["tool_count", "tool_move"])]}))
    asked = talk("move the rake from the cellar to the garage tomorrow")
    reply = talk(asked.options[1].label)
    assert (reply.outcome, reply.unused) == ("needs_input", ["tomorrow"])


def test_with_nothing_left_to_read_a_message_an_open_change_waits(server):
    llm = {"base_url": server.url, "model": "m", "backoff_seconds": 0, "embedded_fallback": False}
    with open_shed(settings=Settings(classifier="llm", llm=llm)) as assistant:
        say(assistant, LEND)
        server.script(fails(503))
        failed = say(assistant, "make that three")
        assert failed.outcome == "failed" and say(assistant, "yes").outcome == "answered"
        assert lent(say(assistant, failed.options[0].label)) == [("HAM", 2)]


def test_words_that_moderation_refused_are_not_sent_with_later_messages(talk, server):
    refusal, answer = fails(400, code="data_inspection_failed"), says({"commands": [{"do": "cancel"}]})
    server.respond = lambda request: refusal if "hammers" in str(data_of(request)) else answer
    assert lent(talk(LEND)) == [("HAM", 2)]
    assert talk("on reflection we shall do without").outcome == "cancelled"
    assert data_of(server.requests[-1])["last"] == {"skill": "tool_lend", "state": "proposed"}


def test_a_small_context_gets_as_many_skills_as_fit(server):
    llm = {"base_url": server.url, "model": "m"}
    with open_shed(settings=Settings(classifier="llm", llm=llm)) as assistant:
        (whole,) = assistant.audit.show(say(assistant, LEND).turn_id).model_calls
    room = estimate_tokens(whole.system + whole.user) - 20
    small = llm | {"context_tokens": room + 100, "max_output_tokens": 100}
    with open_shed(settings=Settings(classifier="llm", llm=small)) as assistant:
        reply = say(assistant, LEND)
    assert (lent(reply), reply.model_calls) == ([("HAM", 2)], 1)
    assert "tool_lend(" in data_of(server.requests[-1])["skills"]
