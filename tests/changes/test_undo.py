"""An undo is a change like any other: permitted, checked, confirmed, approved and made once."""

import pytest

from storeops.audit import history
from storeops.storage import tables
from tests.workbench import Killed, Then, end_leases


def listed(work):
    return history.search(work.assistant.database, "N", (), None, None, None).items


def test_it_is_shown_first_keeps_what_moved_meanwhile_and_is_linked_both_ways(work):
    made = work.do("book", item="bolts", amount=10)
    work.shelves.held["N", "I1"] += 7
    assert "17 → 7" in work.ask("change_undo").text
    assert work.held() == 17
    undone = work.say("yes")
    assert (undone.outcome, undone.data["undoes"], work.held()) == ("done", made.turn_id, 7)
    later, earlier = listed(work)
    assert (later.revises.turn_id, later.job) == (made.turn_id, "book")
    assert (earlier.revised_by, earlier.revised_as) == (undone.turn_id, "undo")


def test_cancel_that_means_this_conversations_change_and_a_plain_undo_the_last(work):
    work.do("book", item="bolts", amount=10)
    work.do("book", conversation="other", item="washers", amount=5)
    assert "I2" in work.ask("change_undo", conversation="third").text
    assert "I1" in work.say("cancel that").text


def test_undo_beside_a_proposal_leaves_the_change_before_it_alone(work):
    work.do("book", item="bolts", amount=10)
    work.ask("book", item="washers", amount=5)
    assert work.ask("change_undo").outcome == "answered"
    work.say("yes")
    assert work.shelves.state == {("N", "I1"): 10}


def test_one_is_named_by_its_subject_or_by_what_was_shown(work):
    work.do("book", item="bolts", amount=10)
    work.do("book", item="washers", amount=55)
    work.do("label", item="washers", amount=2)
    assert "10 → 0" in work.ask("change_undo", about="bolts").text
    assert "55 → 0" in work.ask("change_undo", about="55").text
    assert work.ask("change_undo", about="nails").outcome == "refused"


def test_what_is_undone_is_not_undone_again(work):
    work.shelves.held["N", "I1"] = 50
    work.do("book", item="bolts", amount=10)
    work.ask("change_undo", conversation="late")
    work.do("change_undo")
    assert work.say("yes", conversation="late").outcome == "refused"
    assert "already been undone" in work.ask("change_undo", about="bolts").text
    assert work.held() == 50


def test_undoing_an_undo_says_so_and_makes_the_change_again(work):
    work.do("book", item="bolts", amount=10)
    work.do("change_undo")
    assert "makes the first change again" in work.ask("change_undo").text
    assert (work.say("yes").outcome, work.held()) == ("done", 10)
    assert (work.do("change_undo", about="bolts").outcome, work.held()) == ("done", 0)


@pytest.mark.parametrize("after_the_proposal", [False, True])
@pytest.mark.parametrize(
    ("skill", "meanwhile", "why"),
    [
        ("label", lambda shelves: shelves.held.update({("N", "I1 label"): 1}), "changed since"),
        ("book", lambda shelves: shelves.held.subtract({("N", "I1"): 1}), "not that many"),
        ("book", lambda shelves: shelves.collected.add("slip 1"), "collected"),
    ],
)
def test_it_is_refused_once_the_change_is_changed_or_used(work, skill, meanwhile, why, after_the_proposal):
    work.do(skill, item="bolts", amount=10)
    if after_the_proposal:
        work.ask("change_undo")
    meanwhile(work.shelves)
    before = work.shelves.state
    reply = work.say("yes") if after_the_proposal else work.ask("change_undo")
    assert (reply.outcome, why in reply.text, work.shelves.state) == ("refused", True, before)


def test_a_change_with_no_inverse_says_so_and_is_not_skipped(work):
    work.do("book", item="bolts", amount=10)
    work.do("pour", item="washers", amount=5)
    reply = work.ask("change_undo", conversation="other")
    assert (reply.outcome, "cannot be taken back" in reply.text) == ("refused", True)


def test_it_is_possible_for_a_day_and_only_in_its_store(work):
    work.do("book", "regional", item="bolts", amount=10)
    assert work.ask("change_undo", "regional", "E").outcome == "refused"
    work.assistant.clock.advance(hours=24)
    assert work.ask("change_undo", "regional").outcome == "needs_confirmation"
    work.assistant.clock.advance(seconds=1)
    assert work.ask("change_undo", "regional").outcome == "refused"


def test_only_a_manager_may_name_anothers(work):
    work.do("book", "packer", item="bolts", amount=10)
    assert work.ask("change_undo", "clerk", person="Packer").outcome == "denied"
    assert work.ask("change_undo", "clerk", about="bolts").outcome == "denied"
    assert work.ask("change_undo").outcome == "refused"
    assert (work.do("change_undo", person="Packer").outcome, work.held()) == ("done", 0)


def test_it_takes_the_rights_that_the_change_took(work):
    work.do("label", item="bolts", amount=10)
    work.ask("change_undo")
    staff = work.assistant.directory._members
    staff[:] = [m.model_copy(update={"role": "clerk"}) if m.user_id == "manager" else m for m in staff]
    assert (work.say("yes").outcome, work.held("I1 label")) == ("denied", 10)


def test_it_needs_approval_if_the_change_did_and_from_the_same_rank(work):
    work.approve(work.do("book", item="bolts", amount=150), "regional")
    request = work.do("change_undo")
    assert (request.outcome, work.held()) == ("awaiting_approval", 150)
    assert work.waiting("deputy") == []
    assert (
        work.ask("approval_decide", "deputy", approval_id=request.data["approval_id"], decision="approve").outcome
        == "refused"
    )
    assert (work.approve(request, "regional").outcome, work.held()) == ("done", 0)
    assert (work.do("change_undo", conversation="again").outcome, work.held()) == ("awaiting_approval", 0)


def test_an_approver_who_takes_an_approval_back_needs_a_second_person_too(work):
    work.do("book", item="washers", amount=5)
    work.approve(work.do("book", "clerk", item="bolts", amount=150), "manager")
    assert "150 → 0" in work.say("cancel that").text
    assert (work.say("yes").outcome, work.held()) == ("awaiting_approval", 150)


def test_of_two_undos_that_wait_for_approval_one_is_made(work):
    work.shelves.held["N", "I1"] = 500
    work.approve(work.do("book", "clerk", item="bolts", amount=150), "manager")
    first, second = work.do("change_undo"), work.do("change_undo", "clerk")
    work.approve(first, "regional")
    assert work.ask("approval_decide", approval_id=second.data["approval_id"], decision="approve").outcome == "refused"
    assert work.held() == 500


def test_a_change_that_still_waits_is_withdrawn(work):
    work.do("book", "clerk", item="washers", amount=5)
    work.do("book", "clerk", item="bolts", amount=150)
    assert work.ask("change_undo", person="Clerk").outcome == "refused"
    assert work.do("change_undo", "clerk", conversation="other").outcome == "done"
    assert (work.waiting("manager"), work.shelves.state, len(listed(work))) == ([], {("N", "I2"): 5}, 1)
    assert work.say("cancel that", "clerk", conversation="other").outcome == "refused"


@pytest.mark.parametrize("mishap", [[Then.REJECTS], [Then.FAILS] * 3])
def test_an_undo_that_fails_can_be_asked_for_again(work, mishap):
    work.do("book", item="bolts", amount=10)
    work.shelves.script = list(mishap)
    assert (work.do("change_undo").outcome, work.held(), listed(work)[0].revised_by) == ("failed", 10, None)
    assert (work.do("change_undo").outcome, work.held()) == ("done", 0)


@pytest.mark.parametrize("death", [Then.KILLED_BEFORE, Then.KILLED_AFTER])
def test_an_interrupted_undo_holds_off_others_and_is_finished(work, death):
    work.shelves.held["N", "I1"] = 50
    work.do("book", item="bolts", amount=10)
    work.shelves.script = [death]
    with pytest.raises(Killed):
        work.do("change_undo")
    assert work.ask("change_undo", "deputy", about="bolts").outcome == "refused"
    end_leases(work.assistant)
    assert ([reply.outcome for reply in work.assistant.recover()], work.held()) == (["done"], 50)


@pytest.mark.parametrize("column", ["effect", "user_id", "job"])
def test_an_edit_of_what_an_undo_relies_on_is_found(work, column):
    work.do("book", item="bolts", amount=10)
    with work.assistant.database.statement() as connection:
        was = connection.execute(tables.history.select()).one()._mapping[column]
        connection.execute(tables.history.update().values({column: was.replace("10", "99") + " "}))
    assert "change history differs" in work.assistant.audit.verify().problem
    with work.assistant.database.statement() as connection:
        connection.execute(tables.history.update().values({column: was}))
