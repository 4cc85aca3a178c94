"""A correction after the yes puts the change right, and is never a second change beside it."""


def test_the_difference_is_proposed_as_such_again_and_again(work):
    made = work.do("book", item="bolts", amount=5)
    reply = work.say("no, it was 3")
    assert (reply.skill, "difference" in reply.text, "5 → 3" in reply.text) == ("book", True, True)
    assert (work.say("yes").data["corrects"], work.held()) == (made.turn_id, 3)
    work.say("no, it was 90")
    assert "3 → 4" in work.say("no, it was 4").text
    assert (work.say("yes").outcome, work.held()) == ("done", 4)
    assert work.say("no, it was 4").outcome == "answered"


def test_undo_takes_back_the_correction_and_then_the_change(work):
    work.do("book", item="bolts", amount=5)
    work.say("no, it was 3"), work.say("yes")
    assert (work.do("change_undo").outcome, work.held()) == ("done", 5)
    assert (work.do("change_undo").outcome, work.held()) == ("done", 0)


def test_the_wrong_thing_is_undone_and_the_right_one_done_together(work):
    work.do("book", item="bolts", amount=5)
    work.say("no, it was washers")
    assert (work.say("yes").outcome, work.shelves.state) == ("done", {("N", "I2"): 5})
    work.say("no, it was 3")
    assert (work.say("yes").outcome, work.shelves.state) == ("done", {("N", "I2"): 3})
    work.do("change_undo"), work.do("change_undo")
    assert work.shelves.state == {}


def test_a_change_that_knows_no_difference_is_refused_and_can_be_undone(work):
    work.do("label", item="bolts", amount=5)
    assert work.say("no, label it 7").outcome == "refused"
    assert (work.do("change_undo").outcome, work.shelves.state) == ("done", {})


def test_a_change_that_was_undone_meanwhile_is_not_corrected(work):
    work.do("book", item="bolts", amount=5)
    work.say("no, it was 90")
    work.do("change_undo", "deputy", about="bolts")
    assert (work.say("yes").outcome, work.held()) == ("refused", 0)


def test_a_waiting_request_is_replaced(work):
    first = work.do("book", "clerk", item="bolts", amount=150).data["approval_id"]
    assert first in work.say("no, it was 160", "clerk").text
    assert work.waiting("manager") == [first]
    second = work.say("yes", "clerk")
    assert work.waiting("manager") == [second.data["approval_id"]]
    assert (work.approve(second, "manager").outcome, work.held()) == ("done", 160)
    work.approve(work.do("change_undo", "clerk"), "manager")
    assert work.held() == 0


def test_a_replacement_that_needs_no_approval_withdraws_the_request(work):
    work.do("book", "clerk", item="bolts", amount=150)
    work.say("no, it was 3", "clerk")
    assert (work.say("yes", "clerk").outcome, work.held(), work.waiting("manager")) == ("done", 3, [])


def test_a_request_that_is_approved_first_is_not_made_twice(work):
    request = work.do("book", "clerk", item="bolts", amount=150)
    work.say("no, it was 160", "clerk")
    work.approve(request, "manager")
    assert (work.say("yes", "clerk").outcome, work.held(), work.waiting("manager")) == ("refused", 150, [])


def test_correcting_an_approved_change_needs_approval_and_can_itself_be_corrected(work):
    work.approve(work.do("book", "clerk", item="bolts", amount=150), "manager")
    work.say("no, it was 3", "clerk")
    assert work.say("yes", "clerk").outcome == "awaiting_approval"
    assert "150 → 4" in work.say("no, it was 4", "clerk").text
    request = work.say("yes", "clerk")
    assert work.waiting("manager") == [request.data["approval_id"]]
    assert (work.approve(request, "manager").outcome, work.held()) == ("done", 4)


def test_small_corrections_do_not_add_up_to_a_way_round_approval(work):
    work.do("book", item="bolts", amount=90)
    work.say("no, it was 150")
    assert (work.say("yes").outcome, work.held(), work.waiting("deputy")) == ("awaiting_approval", 90, [])
