"""A host's button, form or scanner: the same permission, confirmation and log, and no interpreter."""

import json
from contextlib import closing

import pytest
from click.testing import CliRunner

from storeops import InvalidInput
from storeops.cli import storeops
from storeops.storage.tables import log
from tests.toolshed import do, lent, line, open_shed
from tests.web.serving import Served
from tests.workbench import rows

LEND = {"skill": "tool_lend", "slots": {"lines": [line("HAM", 2), line("rakes", "three")]}}


def test_ids_and_typed_values_are_proposed_confirmed_and_logged(shed):
    reply = shed("", **LEND)
    assert (reply.outcome, lent(reply), shed.written) == ("needs_confirmation", [("HAM", 2), ("RAK", 3)], [])
    done = shed("", confirmation_id=reply.data["confirmation_id"])
    assert shed.written == [{"lent": [["HAM", 2], ["RAK", 3]]}]
    assert all(shed.assistant.audit.replay(each.turn_id).same for each in (reply, done))


def test_the_slots_of_a_reply_make_the_same_request_again(shed):
    first = shed("", skill="tool_count", slots={"tools": ["rake", 4052], "day": "last week", "state": "lent"})
    assert first.slots["tools"] == ["RAK", "4052"]
    assert shed("", skill="tool_count", slots=first.slots).slots == first.slots


def test_it_needs_the_same_permission(shed):
    assert shed("", user="viewer", **LEND).outcome == "denied"
    assert shed("", user="viewer", skill="tool_count", slots={"tools": "RAK", "in_store": "S"}).outcome == "denied"


def test_what_is_missing_or_ambiguous_is_asked_for(shed):
    which = shed("", skill="tool_move", slots={"tool": "drill", "source": "attic"})
    assert shed(which.options[0].label).outcome == "needs_input"
    reply = shed("the cellar", do("set", "tool_move", target="cellar"))
    assert reply.slots == {"tool": "DR1", "source": "attic", "target": "cellar"}


@pytest.mark.parametrize(
    ("request_", "name"),
    [
        ({"skill": "tool_paint"}, "tool_paint"),
        ({"skill": "tool_count", "slots": {"colour": "red"}}, "colour"),
        ({"skill": "tool_count", "slots": {"state": "shiny"}}, "state"),
        ({"skill": "tool_lend", "slots": {"lines": [{"tool": "HAM", "price": 2}]}}, "price"),
        ({"skill": "tool_count", "context": {"planet": "Mars"}}, "planet"),
    ],
)
def test_an_unknown_name_fails_and_is_named_and_the_open_change_is_kept(shed, request_, name):
    shed("", **LEND)
    reply = shed("", **request_)
    assert reply.outcome == "failed" and name in reply.text
    assert shed("carry on", do("resume")).outcome == "needs_confirmation"


@pytest.mark.parametrize(
    "request_",
    [
        {"text": "lend it", **LEND},
        {"text": "", "slots": {"tools": "RAK"}},
        {"text": "", "skill": "tool_count", "slots": {"tools": object()}},
        {"text": "", "skill": "tool_count", "slots": {"tools": float("nan")}},
        {"text": "", "skill": "tool_count", "slots": {"tools": "x" * 100_000}},
        {"text": "", "skill": "tool_count", "slots": {"tools": "\0"}},
    ],
)
def test_a_request_of_the_wrong_shape_is_refused(shed, request_):
    with pytest.raises(InvalidInput):
        shed(**request_)


@pytest.mark.parametrize("slots", [{}, {"tools": ["earlier:this"]}])
def test_this_and_a_missing_slot_mean_what_is_on_the_screen(shed, slots):
    shed("how many rakes", do("start", "tool_count", tools=["rakes"]))
    assert shed("scrap this", do("start", "tool_scrap", **slots), context={"tool": "LAD"}).slots == {"tools": ["LAD"]}


def test_the_screen_fills_a_lines_name_and_gives_way_to_one_that_is_typed(shed):
    screen = {"context": {"tool": "LAD"}}
    assert lent(shed("lend 2", do("start", "tool_lend", lines=[line(count="2")]), **screen)) == [("LAD", 2)]
    assert lent(shed("lend 2 rakes", do("start", "tool_lend", lines=[line("rakes", "2")]), **screen)) == [("RAK", 2)]
    assert shed("scrap it", do("start", "tool_scrap"), context={"tool": "ZZZ"}).outcome == "needs_input"


def test_a_phone_number_in_free_text_is_never_stored(shed):
    reply = shed("", skill="tool_scrap", slots={"tools": "LAD", "reason": "lost, ring 13812345678"})
    assert reply.slots["reason"].startswith("lost, ring")
    assert not any("13812345678" in row.body + row.memory for row in rows(shed.assistant, log))


def test_in_a_batch():
    who = {"user_id": "keeper", "store_id": "N", "conversation_id": "c"}
    requests = [LEND, {"text": "yes"}, {"skill": "tool_count", "context": {"tool": "RAK"}}, {"skill": "tool_paint"}]
    lines = "\n".join(json.dumps(who | request) for request in requests)
    result = CliRunner().invoke(storeops, ["--app", f"tests.toolshed:{open_shed.__name__}", "batch"], input=lines)
    replies = [json.loads(each) for each in result.stdout.splitlines()]
    assert [reply["outcome"] for reply in replies] == ["needs_confirmation", "done", "answered", "failed"]
    assert replies[2]["slots"] == {"tools": ["RAK"]}


def test_over_http(shed):
    with closing(Served(shed.assistant)) as site:
        client = site.api("keeper")

        def post(request):
            return client.post("/api/turns", json={"store_id": "N", "conversation_id": "c"} | request)

        assert [post(each).json()["outcome"] for each in (LEND, {"text": "yes"})] == ["needs_confirmation", "done"]
        assert post({"skill": "tool_count", "context": {"tool": "RAK"}}).json()["slots"] == {"tools": ["RAK"]}
        assert post({"text": "lend it", **LEND}).is_client_error
