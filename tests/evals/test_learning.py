"""Learning from use: what is offered, what a review then changes, and taking one back."""

import json
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from storeops import InvalidInput, Settings
from storeops.storage.tables import examples
from storeops.testing import ScriptedInterpreter
from storeops.understanding.embedded import training
from tests.chat_server import says
from tests.local_http import local_server
from tests.toolshed import do, line, open_shed
from tests.understanding.test_retraining import run
from tests.workbench import say

MOVE = "the cellar wants the ladder that the attic has"
COUNT = "tally ho on the rake"
DONT = "don't keep the rake"


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    return {"cache_dir": tmp_path_factory.mktemp("cache"), "cached_models": 50}


@pytest.fixture
def modelled(embedded):
    """Opens the shed behind a model that gives these commands, one a call."""

    @contextmanager
    def opened(*commands, url="sqlite://", classifier="llm"):
        with local_server() as server:
            server.script(*(says({"commands": [command]}) for command in commands))
            llm = {"base_url": server.url, "model": "m"}
            settings = Settings(classifier=classifier, llm=llm, embedded=embedded)
            with open_shed(url, settings=settings) as assistant:
                yield assistant

    return opened


def offered(assistant):
    return [offer.example for offer in assistant.feedback.offers()]


def accept(assistant):
    (offer,) = assistant.feedback.offers()
    assistant.feedback.review(offer.turn_id, intent=offer.skill, user_id="warden", example=offer.example)
    assistant.warm_up()
    return offer


@pytest.mark.parametrize(
    ("text", "command", "example"),
    [
        (
            "K0002 x 2 and 2 Rakes go out",
            do("start", "tool_lend", lines=[line("K0002", "2"), line("rakes", "2")]),
            "{tool:K0002} x {count:2} and {count:2} {tool:Rakes} go out",
        ),
        (
            "3 apiece: hammer, rake",
            do("start", "tool_lend", lines=[line("hammer", "3"), line("rake", "3")]),
            "{count:3} apiece: {tool:hammer}, {tool:rake} | each",
        ),
        (
            "坏了的锤子今天有几把",
            do("start", "tool_count", tools=["锤子"], day="今天", state="broken"),
            "坏了的{tools:锤子}{day:今天}有几把 | state=broken",
        ),
        ("count every glue", do("start", "tool_count", tools=["all:glue"]), "count every {tools.all:glue}"),
        ("count the {rake}", do("start", "tool_count", tools=["rake"]), None),
        ("rake >> tool_scrap: count", do("start", "tool_count", tools=["rake"]), None),
        ("attic lock 4471", do("start", "locker_check", locks=[{"room": "attic", "combination": "4471"}]), None),
    ],
)
def test_a_models_reading_is_offered_with_its_roles_marked(modelled, text, command, example):
    with modelled(command) as assistant:
        reply = say(assistant, text)
        if reply.outcome == "needs_confirmation":
            assert offered(assistant) == []
            reply = say(assistant, "yes")
        assert reply.outcome in ("answered", "done", "awaiting_approval"), reply.text
        assert offered(assistant) == ([example] if example else [])


def test_what_was_corrected_or_marked_bad_is_not_offered_and_a_dismissed_wording_stays_away(modelled):
    count, scrap = do("start", "tool_count", tools=["rake"]), do("start", "tool_scrap", tools=["rake"])
    with modelled(scrap, do("set", "tool_scrap", tools=["ladder"]), count) as assistant:
        assert [say(assistant, text) for text in ("lose the rake", "no, the ladder", "yes")][-1].outcome == "done"
        assistant.feedback.mark(say(assistant, "rake?").turn_id, user_id="keeper", good=False)
        latest = [say(assistant, COUNT) for _ in range(2)][-1]
        (offer,) = assistant.feedback.offers()
        assert (offer.turn_id, offer.times, offer.source) == (latest.turn_id, 2, "model")
        assert assistant.feedback.offers(["elsewhere"]) == []
        assistant.feedback.dismiss(offer.turn_id, user_id="warden")
        assert offered(assistant) == []


def test_a_picked_reading_is_offered(modelled):
    with modelled(do("clarify", skills=["tool_scrap", "tool_count"])) as assistant:
        assert say(assistant, say(assistant, COUNT).options[1].label).skill == "tool_count"
        (offer,) = assistant.feedback.offers()
        assert (offer.source, offer.skill, offer.example) == ("picked", "tool_count", "tally ho on the {tools:rake}")


def test_an_accepted_question_no_longer_needs_the_model_until_it_is_taken_back(modelled):
    count = do("start", "tool_count", tools=["rake"])
    with modelled(count, classifier="cascade") as assistant:
        assert say(assistant, COUNT).model_calls == 1
        offer = accept(assistant)
        reply = say(assistant, "tally ho on the ladder", conversation="after")
        assert (reply.model_calls, reply.skill, reply.slots["tools"]) == (0, "tool_count", ["LAD"])
        assert [(each.turn_id, each.example) for each in assistant.feedback.reviews()] == [
            (offer.turn_id, offer.example)
        ]
        assistant.feedback.take_back(offer.turn_id, user_id="warden")
        assert say(assistant, COUNT, conversation="undone").model_calls == 1
        assert (assistant.feedback.reviews(), assistant.audit.verify().ok) == ([], True)
        with pytest.raises(InvalidInput, match="No review"):
            assistant.feedback.take_back(offer.turn_id, user_id="warden")


def test_the_roles_are_learnt_and_the_next_process_trains_nothing(modelled, embedded, database_url):
    move = do("start", "tool_move", tool="ladder", source="attic", target="cellar")
    with modelled(move, url=database_url) as assistant:
        say(assistant, MOVE)
        say(assistant, "yes")
        accept(assistant)
        answer = json.loads(json.loads(assistant.feedback.fine_tuning()[0])["messages"][-1]["content"])
        assert answer["commands"][0]["slots"].items() >= move["slots"].items()
    with (
        patch.object(training, "train") as train,
        open_shed(database_url, settings=Settings(embedded=embedded)) as next_,
    ):
        reply = say(next_, "the yard wants the rake that the garage has", conversation="after")
    assert reply.slots == {"tool": "RAK", "source": "garage", "target": "yard"}
    train.assert_not_called()


@pytest.mark.parametrize("text", [DONT, "别留着梯子了"])
@pytest.mark.parametrize("stored_by", ["now", "0.1.0"])
def test_a_review_that_says_dont_is_learnt(embedded, sqlite_url, text, stored_by):
    with open_shed(sqlite_url, settings=Settings(embedded=embedded)) as assistant:
        misread = say(assistant, text)
        assert misread.outcome != "needs_confirmation"
        assistant.feedback.review(misread.turn_id, intent="tool_scrap", user_id="warden")
        assistant.warm_up()
        if stored_by == "0.1.0":
            with assistant.database.statement() as connection:
                connection.execute(examples.update().values(marked=None, pattern="as 0.1.0 saw it"))
    with open_shed(sqlite_url, settings=Settings(embedded=embedded)) as assistant:
        assistant.warm_up()
        reply = say(assistant, text, conversation="after")
        assert (reply.skill, reply.outcome) == ("tool_scrap", "needs_confirmation")
        for refusal in ("don't scrap the rake", "don't lend the ladder"):
            assert say(assistant, refusal, conversation=refusal).outcome != "needs_confirmation"


@pytest.mark.parametrize(
    ("intent", "example", "message"),
    [
        ("tool_count", "tally ho on the {tools:ladder}", "own words"),
        ("tool_count", f"{COUNT}\n{COUNT}", "own words"),
        ("tool_count", "tally ho on the {colour:rake}", "no role colour"),
        ("tool_count", "tally ho on the {tools.up:rake}", "no role tools.up"),
        ("tool_count", f"{COUNT} | state=shiny", "no choice state=shiny"),
        ("oos", COUNT, "no skill"),
    ],
)
def test_an_example_that_cannot_be_used_is_refused(embedded, intent, example, message):
    with open_shed(settings=Settings(embedded=embedded)) as assistant:
        with pytest.raises(InvalidInput, match=message):
            assistant.feedback.review(say(assistant, COUNT).turn_id, intent=intent, user_id="warden", example=example)
        assert assistant.feedback.reviews() == []


def test_offers_and_reviews_from_the_command_line(modelled, sqlite_url):
    def feedback(*words):
        with modelled(count, url=sqlite_url) as assistant:
            return run(assistant, "feedback", *words).stdout

    count = do("start", "tool_count", tools=["rake"])
    with modelled(count, url=sqlite_url) as assistant:
        turn_id = say(assistant, COUNT).turn_id
    assert feedback("offers").split()[:4] == [turn_id, "model", "1x", "tool_count"]
    feedback("accept", turn_id, "--user", "warden")
    assert (feedback("offers"), json.loads(feedback("reviews", "--json"))["reviewed_by"]) == ("", "warden")
    feedback("take-back", turn_id, "--user", "warden")
    assert (feedback("reviews"), feedback("unmet")) == ("", "")


def test_what_no_skill_does_is_counted_by_topic_or_by_wording(database_url):
    sale = {"commands": [do("unsupported", topic="tool_sale")]}
    both = {"commands": [do("start", "tool_count", tools=["rake"]), do("unsupported", words="oil the gate")]}
    script = {"sell the rake": sale, "auction it": sale, "count the rake and oil the gate": both}
    with open_shed(database_url, classifier=ScriptedInterpreter(script)) as assistant:
        for at, text in enumerate([*script, "paint the rake", "paint the ladder!", "Paint the rake"]):
            say(assistant, text, conversation=str(at))
        assert [(each.times, each.topic, each.wordings) for each in assistant.feedback.unmet()] == [
            (3, None, ["Paint the rake", "paint the ladder!", "paint the rake"]),
            (2, "tool_sale", ["auction it", "sell the rake"]),
            (1, None, ["oil the gate"]),
        ]
        assert assistant.feedback.unmet(["elsewhere"]) == []
