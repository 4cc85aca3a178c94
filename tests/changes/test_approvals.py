"""A change that needs a second person is made only on that person's own yes, and while its rules hold."""

import pytest

from storeops import ConfigurationError, Rejected
from storeops.changes.approvals import Approvals
from storeops.sdk.phrasebook import Phrasebook
from storeops.sdk.skill import digest_of
from storeops.storage.tables import approvals, history, outbox
from storeops_skills.sql.tables import staff
from tests.shop_floor import LOSS, open_floor, propose, set_stock, stock
from tests.stores import talk
from tests.workbench import Killed, Mishaps, Then, end_leases, rows


@pytest.fixture
def mishaps():
    return Mishaps()


@pytest.fixture
def floor(demo_url, mishaps):
    with open_floor(demo_url, mishaps) as assistant:
        set_stock(assistant, 20)
        yield assistant


@pytest.fixture
def approval(floor):
    """A clerk's write-off of 5."""
    reply = talk(floor, LOSS, "yes", user="clerk")
    assert (reply.outcome, stock(floor).on_hand) == ("awaiting_approval", 20)
    return reply.data["approval_id"]


def test_it_takes_the_approvers_yes_and_is_made_once(floor, approval):
    propose(floor, f"approve {approval}", user="manager2")
    propose(floor, f"approve {approval}")
    assert stock(floor).on_hand == 20
    assert [talk(floor, "yes", user=user).outcome for user in ("manager", "manager2")] == ["done", "refused"]
    assert stock(floor).on_hand == 15


def test_history_and_the_notice_hold_the_figures_of_the_moment_of_approval(floor, approval):
    set_stock(floor, 12)
    assert talk(floor, f"approve {approval}", "yes").outcome == "done"
    (change,) = rows(floor, history)
    assert "12 → 7" in change.body
    assert "20 → 15" not in change.body
    assert any("12 → 7" in str(message) for message in rows(floor, outbox))


def test_a_change_stored_before_its_class_gained_a_field_is_still_made(floor, approval):
    stored = Approvals(floor.database).get(approval)
    del stored.change["lines"][0]["as_typed"]
    older = stored.model_copy(update={"digest": digest_of(stored.origin.skill, stored.change)})
    with floor.database.statement() as connection:
        connection.execute(approvals.update().values(body=older.model_dump_json()))
    assert (talk(floor, f"approve {approval}", "yes").outcome, stock(floor).on_hand) == ("done", 15)


def test_a_rejected_change_cannot_be_approved_later(floor, approval):
    assert talk(floor, f"reject {approval}", "yes").outcome == "cancelled"
    assert talk(floor, f"approve {approval}", user="regional").outcome == "refused"


@pytest.mark.parametrize(
    ("user", "store", "outcome"),
    [
        ("clerk2", "S01", "denied"),
        ("auditor", "S01", "denied"),
        ("manager3", "S02", "denied"),
    ],
)
def test_nobody_else_can_approve_it(floor, approval, user, store, outcome):
    assert talk(floor, f"approve {approval}", user=user, store=store).outcome == outcome
    talk(floor, "yes", user=user, store=store)
    assert stock(floor).on_hand == 20


def give_role(assistant, user, role):
    with assistant.database.statement() as connection:
        connection.execute(staff.update().filter_by(user_id=user).values(role=role))


def test_a_promotion_does_not_let_its_asker_approve_it(floor, approval):
    give_role(floor, "clerk", "regional")
    assert talk(floor, f"approve {approval}", user="clerk").outcome == "refused"


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda floor: floor.clock.advance(minutes=2),
        lambda floor: set_stock(floor, 4),
        lambda floor: give_role(floor, "clerk", "auditor"),
    ],
    ids=["it expires", "the stock is sold", "its asker loses the right"],
)
def test_it_is_checked_again_at_the_approvers_yes(floor, approval, meanwhile):
    floor.clock.advance(hours=71, minutes=59)
    propose(floor, f"approve {approval}")
    meanwhile(floor)
    reply = talk(floor, "yes")
    assert (reply.outcome, [use for use in reply.tools if use.write]) == ("refused", [])


def test_a_stored_change_that_was_altered_is_never_made(floor, approval):
    (row,) = rows(floor, approvals)
    with floor.database.statement() as connection:
        connection.execute(approvals.update().values(body=row.body.replace('"-5"', '"-9"')))
    assert talk(floor, f"approve {approval}").outcome == "failed"


def test_it_waits_again_if_its_write_fails_and_a_late_copy_of_that_decision_is_void(floor, approval, mishaps):
    mishaps.script, notices = [Then.REJECTS], len(rows(floor, outbox))
    failed = talk(floor, f"approve {approval}", "yes")
    assert (failed.data["changed"], len(rows(floor, outbox))) == ("undone", notices)
    with pytest.raises(Rejected):
        Approvals(floor.database).move(approval, "waiting", "approved", "manager", f"{failed.turn_id}-1")
    assert talk(floor, f"approve {approval}", "yes", user="regional").outcome == "done"
    assert stock(floor).on_hand == 15


@pytest.mark.parametrize("then", [Then.KILLED_BEFORE, Then.KILLED_AFTER])
def test_an_interrupted_approval_is_finished_once(floor, approval, mishaps, then):
    mishaps.script = [then]
    with pytest.raises(Killed):
        talk(floor, f"approve {approval}", "yes")
    assert talk(floor, f"approve {approval}", user="regional").outcome == "refused"
    end_leases(floor)
    assert ([reply.outcome for reply in floor.recover()], stock(floor).on_hand) == (["done"], 15)


def test_a_yes_that_fails_leaves_nothing_to_approve(floor, monkeypatch):
    render = Phrasebook.render

    def failing(book, say, *more):
        if say.key == "awaiting_approval":
            raise ConfigurationError("This template is broken.")
        return render(book, say, *more)

    monkeypatch.setattr(Phrasebook, "render", failing)
    assert talk(floor, LOSS, "yes", user="clerk").data == {"changed": "no"}
    assert (rows(floor, approvals), rows(floor, outbox)) == ([], [])
