"""A write follows only its own user's yes to that very proposal, in time and once."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from storeops import Member, StaticDirectory, Store
from storeops.storage.tables import log
from tests.stores import talk
from tests.workbench import STAFF, Ledger, bench, confirm, posting_to, reading, rows, say


@pytest.fixture
def ledger():
    return Ledger()


@pytest.fixture
def proposed(ledger):
    """An assistant that waits for the keeper's yes."""
    with bench(reading(lambda _: 0), posting_to("a"), backend=ledger) as assistant:
        assistant.button = say(assistant, "move").data["confirmation_id"]
        assert ledger.keys_tried == []
        yield assistant


def test_a_yes_writes_once(proposed, ledger):
    assert [say(proposed, "yes").outcome for _ in range(2)] == ["done", "answered"]
    assert len(ledger.keys_tried) == 1


@pytest.mark.parametrize("who", [{"user": "viewer"}, {"store": "S"}, {"conversation": "another"}])
def test_a_yes_from_anywhere_else_neither_confirms_nor_disturbs(proposed, ledger, who):
    say(proposed, "yes", **who)
    say(proposed, "", confirmation_id=proposed.button, **who)
    assert ledger.keys_tried == []
    assert say(proposed, "yes").outcome == "done"


@pytest.mark.parametrize("text", ["no", "算了", "look"])
def test_a_withdrawal_or_another_request_discards_the_proposal(proposed, ledger, text):
    say(proposed, text)
    say(proposed, "yes")
    say(proposed, "", confirmation_id=proposed.button)
    assert ledger.keys_tried == []


@pytest.mark.parametrize("text", ["yes?", "yes but not now", "don't confirm", "不确认", "确认吗", "yesterday", "", "?"])
def test_only_a_plain_yes_confirms(proposed, ledger, text):
    say(proposed, text)
    assert ledger.keys_tried == []


@pytest.mark.parametrize(("seconds", "writes"), [(600, 1), (601, 0), (86_400, 0)])
def test_a_proposal_lasts_ten_minutes(proposed, ledger, seconds, writes):
    proposed.clock.advance(seconds=seconds)
    assert (say(proposed, "yes").outcome == "done") == bool(writes)
    say(proposed, "yes")
    assert len(ledger.keys_tried) == writes


def test_a_time_without_a_zone_is_the_stores_own(ledger):
    east = Store(id="N", name="Northgate", timezone="Asia/Shanghai")
    directory = StaticDirectory([Member(**{**dict(STAFF[0]), "store": east})])
    with bench(posting_to("a"), backend=ledger, directory=directory) as assistant:
        assert confirm(assistant, now=datetime(2026, 5, 4, 10)).outcome == "done"


def test_a_button_confirms_only_the_proposal_that_it_came_with(proposed, ledger):
    say(proposed, "move")
    asked_again = say(proposed, "", confirmation_id=proposed.button)
    assert (asked_again.outcome, ledger.keys_tried) == ("needs_confirmation", [])
    assert say(proposed, "", confirmation_id=asked_again.data["confirmation_id"]).outcome == "done"


def test_a_buttons_id_does_not_turn_a_no_into_a_yes(proposed, ledger):
    assert say(proposed, "cancel", confirmation_id=proposed.button).outcome == "cancelled"
    assert ledger.keys_tried == []


@pytest.mark.parametrize(
    ("old", "new"), [('"change":{}', '"change":{"amount":9}'), ('"digest":"', '"digest":"0'), ("{", "[")]
)
def test_a_stored_proposal_that_was_altered_is_an_error(proposed, ledger, old, new):
    (record,) = rows(proposed, log)
    assert old in record.memory
    with proposed.database.statement() as connection:
        connection.execute(log.update().values(memory=record.memory.replace(old, new)))
    reply = say(proposed, "yes")
    assert (reply.outcome, reply.data["changed"], ledger.keys_tried) == ("failed", "no", [])
    assert confirm(proposed).outcome == "done"


def test_a_repeated_request_gets_its_first_reply_and_does_nothing(proposed, ledger):
    first = say(proposed, "yes", request_id="r1")
    say(proposed, "move")
    records = len(rows(proposed, log))
    assert say(proposed, "yes", request_id="r1") == first
    assert (len(rows(proposed, log)), len(ledger.keys_tried)) == (records, 1)


@pytest.mark.parametrize("other", [{"text": "yes"}, {"store": "S"}, {"confirmation_id": "another"}])
def test_a_request_id_used_for_something_else_fails(proposed, ledger, other):
    say(proposed, "move", request_id="r1")
    assert say(proposed, **{"text": "move", **other}, request_id="r1").outcome == "failed"
    assert ledger.keys_tried == []


def test_one_users_request_id_never_fetches_anothers_reply(proposed):
    replies = [say(proposed, "look", user, request_id="r1") for user in ("keeper", "viewer")]
    assert replies[0].turn_id != replies[1].turn_id


@pytest.mark.parametrize(("text", "conversation"), [("yes", "talk"), ("look", None)])
def test_repeats_that_arrive_at_once_all_get_one_reply(database_url, ledger, text, conversation):
    skills = reading(lambda _: 0), posting_to("ab")
    with (
        bench(*skills, backend=ledger, url=database_url) as one,
        bench(*skills, backend=ledger, url=database_url) as other,
        ThreadPoolExecutor(8) as threads,
    ):
        say(one, "move")
        sent = [threads.submit(say, w, text, conversation=conversation, request_id="r1") for w in [one, other] * 4]
        replies = [future.result() for future in sent]
        assert replies == replies[:1] * 8
        assert [record.kind for record in rows(one, log)].count("turn") == 2
    assert len(ledger.keys_tried) == (2 if text == "yes" else 0)


def test_a_yes_typed_before_the_proposal_was_shown_does_not_confirm_it(sqlite_url, ledger):
    directory = StaticDirectory(STAFF)
    change = posting_to("a")

    def members_after_a_new_proposal(**where):
        del directory.members
        say(other, "move")
        return directory.members(**where)

    with (
        bench(change, backend=ledger, url=sqlite_url, directory=directory) as slow,
        bench(change, backend=ledger, url=sqlite_url) as other,
    ):
        say(other, "move")
        directory.members = members_after_a_new_proposal
        assert say(slow, "yes").outcome == "needs_confirmation"
    assert ledger.keys_tried == []


@pytest.mark.parametrize("meanwhile", ["yes", "how much lemon soda do we have?"], ids=["expired", "set aside"])
def test_a_proposal_made_without_words_is_offered_again_by_its_title(assistant, meanwhile):
    first = talk(assistant, "", skill="product_delist", slots={"products": "D001"})
    assistant.clock.advance(minutes=11)
    reply = talk(assistant, meanwhile)
    [label] = (option.label for option in reply.options if option.id in ("again", "resume"))

    assert "product_delist" not in label + reply.text
    assert talk(assistant, label).data["change"] == first.data["change"]
    assert talk(assistant, "yes").outcome == "done"
