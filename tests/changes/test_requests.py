"""Finding the request that is meant, from any store, and taking one's own back."""

import pytest

from storeops.storage.tables import history, outbox
from tests.workbench import rows


@pytest.fixture
def two(work):
    """The ids of a clerk's request about bolts and a packer's about washers."""
    asked = [("clerk", "bolts"), ("packer", "washers")]
    return [work.do("book", user, item=item, amount=150).data["approval_id"] for user, item in asked]


@pytest.mark.parametrize("slots", [{"person": "Packer"}, {"about": "washer"}, {"about": "I2", "store": "Northgate"}])
def test_one_is_named_by_who_asked_or_for_what(work, two, slots):
    assert work.ask("approval_decide", decision="approve", **slots).slots["approval_id"] == two[1]


def test_one_is_named_by_its_place_in_the_list(work, two):
    assert work.waiting("manager") == two
    assert work.say("approve the second").slots["approval_id"] == two[1]


def test_where_several_fit_it_asks(work, two):
    assert [option.id for option in work.ask("approval_decide", decision="approve").options] == two
    assert work.say(two[1]).slots["approval_id"] == two[1]


def test_one_that_fits_only_in_part_is_never_proposed(work, two):
    assert work.ask("approval_decide", decision="reject", person="Clerk", about="washers").outcome == "answered"
    assert work.ask("approval_decide", decision="reject", approval_id=two[0], person="Packer").outcome == "refused"


def test_an_approver_sees_and_decides_it_from_another_of_their_stores(work):
    request = work.do("book", item="bolts", amount=150)
    assert work.waiting("regional", "E") == [request.data["approval_id"]]
    assert [(each.store_id, mine) for each, mine in work.assistant.approvals_for("regional", "E")] == [("N", True)]
    assert "Northgate" in work.ask("approval_decide", "regional", "E", decision="approve", store="Northgate").text
    assert work.say("yes", "regional", "E").outcome == "done"
    assert (work.shelves.state, [row.store_id for row in rows(work.assistant, history)]) == ({("N", "I1"): 150}, ["N"])


def test_a_manager_decides_their_own_stores_requests_even_where_they_are_a_clerk(work):
    here = work.do("book", "easterner", "E", item="bolts", amount=150).data["approval_id"]
    assert work.ask("approval_decide", "deputy", "E", decision="approve").outcome == "denied"
    assert work.ask("approval_decide", "deputy", "E", approval_id=here, decision="reject").outcome == "denied"
    request = work.do("book", "clerk", item="bolts", amount=150)
    assert work.waiting("deputy", "E") == [request.data["approval_id"]]
    assert (work.approve(request, "deputy", "E").outcome, work.shelves.state) == ("done", {("N", "I1"): 150})


def test_a_stranger_to_the_store_neither_sees_nor_decides_it(work, two):
    assert work.waiting("southerner", "S") == work.assistant.approvals_for("southerner", "S") == []
    assert work.ask("approval_decide", "southerner", "S", approval_id=two[0], decision="reject").outcome == "denied"
    assert work.ask("approval_list", "southerner", "S", store="Northgate").outcome == "denied"


def test_another_stores_approval_is_that_stores_alone_and_so_is_its_undo(work):
    for skill, slots, held in [("fetch", {"item": "bolts", "amount": 5}, 5), ("change_undo", {}, 0)]:
        request = work.do(skill, **slots)
        id_ = request.data["approval_id"]
        assert ("Southerner" in request.text, "Regional" in request.text) == (True, False)
        assert (work.waiting("regional"), work.waiting("southerner", "E", store="Northgate")) == ([], [id_])
        for decision in ("approve", "reject"):
            assert work.ask("approval_decide", "regional", approval_id=id_, decision=decision).outcome == "refused"
        assert (work.approve(request, "southerner", "E").outcome, work.held()) == ("done", held)


def test_a_request_is_withdrawn_by_its_asker_alone_and_its_approvers_are_told(work, two):
    assert work.ask("approval_withdraw", approval_id=two[0]).outcome == "refused"
    work.ask("approval_decide", approval_id=two[0], decision="approve")
    withdrawn = work.do("approval_withdraw", "clerk")
    assert (withdrawn.outcome, work.say("yes").outcome, work.held()) == ("done", "refused", 0)
    assert sum(row.turn_id == withdrawn.turn_id for row in rows(work.assistant, outbox)) == 3


def test_one_that_is_approved_first_is_not_withdrawn(work):
    request = work.do("book", "clerk", item="bolts", amount=150)
    work.ask("approval_withdraw", "clerk")
    work.approve(request, "manager")
    assert (work.say("yes", "clerk").outcome, work.held()) == ("refused", 150)


def test_what_became_of_my_requests(work):
    def request(item="bolts"):
        return work.do("book", "clerk", item=item, amount=150)

    request()
    work.assistant.clock.advance(hours=73)
    work.approve(request(), "manager")
    work.do("approval_decide", approval_id=request().data["approval_id"], decision="reject")
    request("washers"), request()
    assert work.ask("approval_withdraw", "clerk").outcome == "needs_input"
    work.do("approval_withdraw", "clerk", about="washers")
    reply = work.ask("approval_list", "clerk", mine=True)
    assert [item["status"] for item in reply.data["items"]] == [
        "waiting",
        "withdrawn",
        "rejected",
        "approved",
        "expired",
    ]
    assert "rejected by Manager" in reply.text
    assert work.waiting("packer", mine=True) == []
