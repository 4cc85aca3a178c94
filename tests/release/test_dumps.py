"""What each release stored can be upgraded, opened and carried on with."""

from pathlib import Path

import pytest

from storeops import Checkpoint
from storeops.core.release import VERSION
from tests.stores import talk

DUMPS = sorted(Path(__file__).parent.glob("*.sql"))


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.stem)
def dump(request):
    return request.param


def stock_of(assistant, sku):
    [item] = talk(assistant, f"how many {sku} in stock", conversation="look").data["items"]
    return float(item["on_hand"]), float(item["in_transit"])


def test_this_release_has_a_dump():
    assert VERSION in [dump.stem for dump in DUMPS]


def test_the_pending_confirmation_is_confirmed(restored):
    assert stock_of(restored, "P1") == (37, 0)
    assert talk(restored, "yes", conversation="shown").outcome == "done"
    assert stock_of(restored, "P1") == (37, 24)


def test_the_pending_approval_is_approved(restored):
    [(approval, is_theirs)] = restored.approvals_for("manager", "S01")

    assert is_theirs
    assert stock_of(restored, "P2") == (20, 0)
    assert talk(restored, f"approve {approval.id}", "yes").outcome == "done"
    assert stock_of(restored, "P2") == (18, 0)


def test_a_repeated_request_gets_its_stored_reply(restored):
    assert talk(restored, "yes", conversation="finished", request_id="finished-done").outcome == "done"
    assert stock_of(restored, "P1") == (37, 0)


def test_the_document_is_quoted(restored):
    reply = talk(restored, "what is the policy on returning unopened goods?")

    assert [citation.source for citation in reply.citations] == ["returns.md"]
    assert "within 14 days" in reply.text


def test_the_log_is_searched_and_still_verifies_once_it_has_grown(restored, dump):
    [finished] = restored.audit.search(subject="P1", outcome="done").items
    assert restored.audit.show(finished.turn_id).change.words == "write off 3 cartons of oat milk"

    checkpoint = Checkpoint.model_validate_json(dump.with_suffix(".json").read_text())
    before = restored.audit.verify(checkpoint)
    talk(restored, "yes", conversation="shown")
    after = restored.audit.verify(checkpoint)
    assert (before.problem, after.problem) == (None, None)
    assert any("release 0.1.0" in caveat for caveat in before.caveats) == (dump.stem == "0.1.0")
    assert after.ok and after.keyed and after.records > before.records


def test_every_stored_turn_replays_as_it_was_recorded(restored, dump):
    turns = [turn for turn in restored.audit.search().items if turn.outcome]

    assert turns
    assert restored.audit.replay(turns[0].turn_id).recorded_by == (None if dump.stem == VERSION else dump.stem)
    assert [difference for turn in turns for difference in restored.audit.replay(turn.turn_id).differences] == []


def test_the_pending_proposal_is_corrected_and_outlasts_a_side_question(restored):
    aside = talk(restored, "how many P2 in stock", conversation="shown")
    [resume] = (option for option in aside.options if option.id == "resume")
    assert talk(restored, resume.label, "no, 30", "yes", conversation="shown").outcome == "done"
    assert stock_of(restored, "P1") == (37, 30)
