"""A typed yes counts only for the proposal that its screen last showed."""

import json

import pytest
from click.testing import CliRunner

from storeops import InvalidInput
from storeops.cli import storeops
from tests.workbench import Ledger, bench, posting_to, say


@pytest.mark.parametrize("has_shown_one", [True, False])
def test_a_yes_from_a_screen_that_missed_the_proposal_is_asked_again(has_shown_one):
    ledger = Ledger()
    with bench(posting_to("a"), backend=ledger) as assistant:
        on_this_screen = say(assistant, "move").data["confirmation_id"] if has_shown_one else ""
        say(assistant, "no")
        say(assistant, "move")

        again = say(assistant, "yes", last_shown=on_this_screen)
        assert (again.outcome, ledger.posted) == ("needs_confirmation", [])
        assert assistant.audit.replay(again.turn_id).same
        assert say(assistant, "yes", last_shown=again.data["confirmation_id"]).outcome == "done"


def test_a_malformed_id_is_refused():
    with bench(posting_to("a")) as assistant, pytest.raises(InvalidInput, match="last_shown"):
        say(assistant, "yes", last_shown=7)


def test_batch_takes_it(demo_url):
    who = {"user_id": "manager", "store_id": "S01", "conversation_id": "talk"}
    lines = [{"text": "报损柠檬汽水2瓶"}, {"text": "确认", "last_shown": ""}, {"text": "确认"}]
    ran = CliRunner().invoke(storeops, ["--db", demo_url, "batch"], "\n".join(json.dumps(who | each) for each in lines))

    outcomes = [json.loads(line)["outcome"] for line in ran.stdout.splitlines()]
    assert outcomes == ["needs_confirmation", "needs_confirmation", "done"]
