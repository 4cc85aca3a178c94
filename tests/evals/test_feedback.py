"""From a bad turn to an eval case, a training example and a line to fine-tune on."""

import json

import jsonschema
import pytest
from click.testing import CliRunner

from storeops import Classification, InvalidInput, Settings
from storeops.cli import storeops
from storeops.evals import Case, evaluate
from storeops.testing import ScriptedClassifier
from tests.chat_server import says
from tests.local_http import local_server
from tests.stores import open_demo, open_store, talk
from tests.toolshed import do, open_shed
from tests.workbench import say

JARGON = "run a code nine"
"""One shop's own name for the expiry check, which no example could have taught."""
STOCK, SHAKY = "how many D001 in stock", "D001 situation"
SCRIPT = {
    STOCK: "inventory_query_stock",
    SHAKY: Classification(intent="inventory_query_stock", confidence=0.4),
    "broken": Classification(intent=None, error="down"),
    "delist D001": "product_delist",
}


@pytest.fixture
def scripted(demo_url):
    with open_store(demo_url, classifier=ScriptedClassifier(SCRIPT)) as assistant:
        yield assistant


def ask(assistant, text, **who):
    return assistant.handle(text, **{"user_id": "manager", "store_id": "S01"} | who)


def listed(assistant, *where):
    return [(case.text, case.why) for case in assistant.feedback.bad_cases(*where)]


def test_a_misread_utterance_is_read_rightly_after_feedback_and_review(assistant, demo_url):
    misread = ask(assistant, JARGON)
    assert misread.skill != "inventory_expiring"
    assistant.feedback.mark(misread.turn_id, user_id="manager", good=False, comment="I meant the dates")
    (bad,) = assistant.feedback.bad_cases()
    assert (bad.turn_id, bad.why, bad.comment) == (misread.turn_id, "marked", "I meant the dates")

    assistant.feedback.review(bad.turn_id, intent="inventory_expiring", user_id="regional")
    assert assistant.feedback.bad_cases() == []
    assistant.warm_up()
    for text in (JARGON, "Run a code nine please"):
        reply = ask(assistant, text)
        assert (reply.skill, reply.outcome) == ("inventory_expiring", "answered")
    assert ask(assistant, STOCK).skill == "inventory_query_stock"

    cases = [Case(**case) for case in assistant.feedback.cases()]
    with open_store(demo_url) as restarted:
        assert evaluate(restarted, cases).overall.passed == 1
    with open_store(demo_url, classifier=ScriptedClassifier()) as untaught:
        assert evaluate(untaught, cases).overall.passed == 0
    assert assistant.audit.verify().ok


def test_the_loop_from_the_command_line(demo_url, tmp_path):
    def run(*words):
        result = CliRunner().invoke(storeops, ["--db", demo_url, *map(str, words)])
        assert result.exit_code == 0, result.output
        return result.stdout

    def ask():
        return json.loads(run("ask", JARGON, "--user", "manager", "--store", "S01", "--json"))

    turn_id, other = ask()["turn_id"], ask()["turn_id"]
    run("feedback", "mark", turn_id, "bad", "--user", "manager", "--comment", "dates\nplease")
    run("feedback", "dismiss", other, "--user", "regional")
    assert run("feedback", "list").split()[:2] == [turn_id, "marked"]
    assert json.loads(run("feedback", "list", "--json"))["comment"] == "dates\nplease"
    assert run("feedback", "list", "--store", "S02") == ""
    run("feedback", "review", turn_id, "inventory_expiring", "--user", "regional")
    assert ask()["skill"] == "inventory_expiring"
    (cases := tmp_path / "reviewed.jsonl").write_text(run("feedback", "export"), "utf-8")
    assert "1 of 1 cases pass" in run("eval", cases)
    chat = json.loads(run("feedback", "export", "--format", "chat"))
    assert json.loads(chat["messages"][-1]["content"])["commands"][0]["skill"] == "inventory_expiring"


def test_bad_cases_are_the_marked_then_the_newest_doubtful(database_url):
    with open_demo(database_url, classifier=ScriptedClassifier(SCRIPT)) as assistant:
        feedback = assistant.feedback
        sure, shaky, broken, _ = (ask(assistant, text) for text in (STOCK, SHAKY, "broken", "xylophone giraffe"))
        doubtful = [("xylophone giraffe", "not understood"), ("broken", "failed"), (SHAKY, "unsure")]
        assert listed(assistant) == doubtful
        feedback.mark(sure.turn_id, user_id="manager", good=False, comment="stale")
        assert listed(assistant) == [(STOCK, "marked"), *doubtful]
        assert [case.comment for case in feedback.bad_cases(["S01"], 1)] == ["stale"]
        assert listed(assistant, ["S02"]) == []

        feedback.mark(sure.turn_id, user_id="manager", good=True)
        feedback.mark(shaky.turn_id, user_id="manager", good=True)
        feedback.dismiss(broken.turn_id, user_id="regional")
        assert listed(assistant) == doubtful[:1]
        verdicts = feedback.verdicts([sure.turn_id, broken.turn_id, "unknown"])
        assert verdicts == {sure.turn_id: "good", broken.turn_id: "dismissed"}
        days = feedback.outcomes_by_day(["S01"], 3)
        totals = {o: sum(day.get(o, 0) for day in days.values()) for o in ("answered", "failed", "done")}
        assert (len(days), totals) == (3, {"answered": 2, "failed": 1, "done": 0})
        assert assistant.audit.verify().ok


def test_a_fine_tuning_line_is_the_real_prompt_with_an_answer_that_meets_its_schema():
    with local_server() as server:
        server.script(says({"commands": [do("unsupported")]}))
        with open_shed(settings=Settings(classifier="llm", llm={"base_url": server.url, "model": "m"})) as assistant:
            turn_id = say(assistant, "bin the rake and the ladder").turn_id
            assistant.feedback.review(turn_id, intent="oos", user_id="warden")
            assistant.feedback.review(turn_id, intent="tool_scrap", user_id="warden")
            (line,) = assistant.feedback.fine_tuning()
    *prompt, answer = json.loads(line)["messages"]
    sent = server.requests[0].json
    assert prompt == sent["messages"]
    content = json.loads(answer["content"])
    jsonschema.validate(content, sent["response_format"]["json_schema"]["schema"])
    [command] = content["commands"]
    assert (command["skill"], command["slots"]["tools"]) == ("tool_scrap", ["rake", "ladder"])


def test_a_phone_number_in_a_comment_is_not_kept(scripted):
    turn_id = ask(scripted, STOCK).turn_id
    note_id = scripted.feedback.mark(turn_id, user_id="manager", good=False, comment="call 13912345678 back")
    comment = scripted.audit.show(note_id).details["comment"]
    assert comment.startswith("call")
    assert not any(part in comment for part in ("1391234", "5678"))


def test_feedback_that_cannot_be_used_is_refused_and_leaves_nothing(scripted):
    feedback, turn_id = scripted.feedback, ask(scripted, STOCK).turn_id
    yes, stranger = talk(scripted, "delist D001", "yes"), ask(scripted, STOCK, user_id="nobody")
    refused = [
        ("There is no turn", lambda: feedback.mark("missing", user_id="manager", good=True)),
        ("at most 2000", lambda: feedback.mark(turn_id, user_id="manager", good=False, comment="x" * 2001)),
        ("user_id must be", lambda: feedback.mark(turn_id, user_id="", good=False)),
        ("intent must be one of", lambda: feedback.review(turn_id, intent="dance", user_id="manager")),
        ("teaches nothing", lambda: feedback.review(yes.turn_id, intent="help", user_id="manager")),
        ("teaches nothing", lambda: feedback.review(stranger.turn_id, intent="help", user_id="manager")),
        ("limit must be", lambda: feedback.bad_cases(limit=0)),
        ("a list of ids", lambda: feedback.bad_cases("S01")),
    ]
    for message, attempt in refused:
        with pytest.raises(InvalidInput, match=message):
            attempt()
    assert (feedback.bad_cases(), feedback.cases()) == ([], [])
