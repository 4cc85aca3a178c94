"""An undo happens once: among real processes that race, and wherever one is killed, on each real database."""

from collections import Counter
from itertools import count

from storeops.audit import history
from storeops.changes import effects
from storeops.changes.approvals import Approvals
from tests.processes import FORK, PATIENCE_SECONDS, Worker, at_once
from tests.runtime.test_processes import floor, saying_yes, url, yes_until_killed  # noqa: F401
from tests.shop_floor import LOSS, SKU, TRANSFER, both_ends, stock
from tests.stores import talk
from tests.workbench import end_leases

# ruff: noqa: F811


def ask(assistant, skill, user="manager", conversation="talk", **slots):
    reply = assistant.handle(skill=skill, slots=slots, user_id=user, store_id="S01", conversation_id=conversation)
    assert reply.outcome == "needs_confirmation", reply.text


def meet_before(monkeypatch, owner, name, parties):
    """Hold each process there until all have passed their checks."""
    together, write = FORK.Barrier(parties, timeout=PATIENCE_SECONDS), getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: (together.wait(), write(*arguments)))


def test_of_four_undos_that_all_passed_the_check_one_is_made(floor, monkeypatch):
    held = stock(floor).on_hand
    made = talk(floor, LOSS, "yes", conversation="raced")
    racers = [{"user": user, "conversation": name} for user in ("manager", "manager2") for name in ("a", "b")]
    for who in racers:
        ask(floor, "change_undo", **who, about=SKU, person="manager")
    meet_before(monkeypatch, effects, "move_claim", len(racers))
    replies = at_once(saying_yes(floor, **who) for who in racers)
    assert (Counter(reply.outcome for reply in replies), stock(floor).on_hand) == ({"done": 1, "refused": 3}, held)
    (winner,) = (reply for reply in replies if reply.outcome == "done")
    assert history.get(floor.database, "S01", made.turn_id).revised_by == winner.turn_id


def test_a_request_is_approved_or_withdrawn_and_never_both(floor, monkeypatch):
    held = stock(floor).on_hand
    approval = talk(floor, LOSS, "yes", user="clerk").data["approval_id"]
    ask(floor, "change_undo", "clerk")
    ask(floor, "approval_decide", approval_id=approval, decision="approve")
    meet_before(monkeypatch, Approvals, "move", 2)
    withdrawal, decision = at_once(saying_yes(floor, user=user) for user in ("clerk", "manager"))
    assert (withdrawal.outcome, decision.outcome, held - stock(floor).on_hand) in [
        ("done", "refused", 0),
        ("refused", "done", 5),
    ]


def test_an_undo_of_two_writes_killed_at_any_point_is_made_whole_and_once(floor):
    for point in count():
        name, before = f"undo killed {point}", both_ends(floor)
        made = talk(floor, TRANSFER, "yes", conversation=name)
        assert both_ends(floor) != before
        ask(floor, "change_undo", conversation=name)
        survived = Worker(yes_until_killed, floor, point, name).result()
        end_leases(floor)
        floor.recover()
        reply = talk(floor, "yes", conversation=name, request_id=name)
        assert (reply.outcome, both_ends(floor)) == ("done", before)
        assert history.get(floor.database, "S01", made.turn_id).revised_by == reply.turn_id
        if survived:
            break
    assert point > 2 * 7  # Before and after each journal record, each write and the turn's own record.
