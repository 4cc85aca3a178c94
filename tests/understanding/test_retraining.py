"""Training is done at start or in the background, and never inside a turn that could go without it."""

import threading
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from storeops import Orchestrator, Settings
from storeops.cli import storeops
from storeops.understanding.embedded import training
from tests.toolshed import open_shed
from tests.workbench import say

JARGON = "give the rake a viking funeral"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def run(assistant, *words):
    with patch("storeops.cli.opening._hosts", return_value=assistant):
        result = CliRunner().invoke(storeops, ["--app", "shed", *words])
    assert result.exit_code == 0, result.output
    return result


def test_serve_trains_before_it_serves_and_says_so_on_stderr(tmp_path):
    with patch("uvicorn.Server.run"):
        result = run(open_shed(settings=Settings(embedded={"cache_dir": tmp_path})), "serve", "--port", "0")
    assert result.output.index("Learning") < result.output.index("Serving on") and "Learning" not in result.stdout


def test_the_demo_warms_up_before_its_first_turn(demo_url):
    with (
        patch.object(Orchestrator, "warm_up", side_effect=SystemExit(7)),
        patch.object(Orchestrator, "handle", side_effect=AssertionError),
    ):
        assert CliRunner().invoke(storeops, ["--db", demo_url, "demo"]).exit_code == 7


def test_no_turn_waits_for_the_retraining_that_a_review_starts(cache):
    begun, may_end, train = threading.Event(), threading.Event(), training.train

    def slowly(*arguments):
        begun.set()
        assert may_end.wait(60)
        return train(*arguments)

    with open_shed(settings=Settings(embedded={"cache_dir": cache})) as assistant:
        misread = say(assistant, JARGON, conversation="first")
        with patch.object(training, "train", slowly):
            assistant.feedback.review(misread.turn_id, intent="tool_move", user_id="warden")
            assert begun.wait(60)
            meanwhile = [say(assistant, text, conversation=text).skill for text in (JARGON, "count the rakes")]
            may_end.set()
            assistant.warm_up()
        assert meanwhile == ["tool_move", "tool_count"]
        assert assistant.classify("a viking funeral for the ladder") == "tool_move"


def test_a_review_from_the_command_line_leaves_the_next_process_nothing_to_train(cache, sqlite_url):
    def opened():
        return open_shed(sqlite_url, settings=Settings(embedded={"cache_dir": cache}))

    first = opened()
    result = run(first, "feedback", "review", say(first, JARGON).turn_id, "tool_scrap", "--user", "warden")
    assert "reviewed turns" in result.stderr
    with patch.object(training, "train") as train, opened() as second:
        second.warm_up()
        assert say(second, JARGON, conversation="again").skill == "tool_scrap"
    train.assert_not_called()
