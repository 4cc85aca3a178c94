"""Each guard on the table is what keeps its guarantee: with it the attempt fails, and without it the attempt works."""

import ast
from pathlib import Path

import pytest
from transitions import MachineError

import storeops
from storeops import Answer, Call, skill, write_tool
from storeops.core.machine import TABLE, Facts, Rules, Trail, confirmed, permitted, verified
from tests.workbench import Ledger, Then, bench, confirm, look_up, posting_to, say, writing


def a_viewer_is_told_what_only_a_keeper_may_know():
    @skill("post")
    def look(reader):
        return Answer("value", {"value": "the safe's code"})

    with bench(look, skill("look")(lambda reader: Answer("posted"))) as assistant:  # The second lets a viewer in.
        return "the safe's code" in say(assistant, "look", user="viewer").text


def a_yes_to_an_earlier_proposal_writes():
    ledger = Ledger()
    with bench(posting_to("a"), backend=ledger) as assistant:
        earlier = say(assistant, "move").data["confirmation_id"]
        say(assistant, "no")
        say(assistant, "move")
        say(assistant, "", confirmation_id=earlier)
    return bool(ledger.posted)


def a_write_that_never_landed_is_called_done():
    @write_tool("post", verify=look_up, undo=None)
    def ledger_post(call: Call, account: str) -> int | None:
        return call.backend.post(call.key, account, 1)

    ledger = Ledger(Then.PRETENDS)
    with bench(writing(lambda writer: writer.write(ledger_post("a")), ledger_post), backend=ledger) as assistant:
        return confirm(assistant).outcome == "done" and not ledger.posted


BREACHES = {
    permitted: a_viewer_is_told_what_only_a_keeper_may_know,
    confirmed: a_yes_to_an_earlier_proposal_writes,
    verified: a_write_that_never_landed_is_called_done,
}
UNMET = {permitted: {"held": ()}, confirmed: {"proposal": "this", "yes_to": "that"}, verified: {"unverified": True}}


@pytest.mark.parametrize("guard", dict.fromkeys(guard for row in TABLE for guard in row.guards))
def test_without_any_one_guard_its_guarantee_is_broken_and_no_other(guard, monkeypatch):
    assert not BREACHES[guard]()

    without = [row._replace(guards=tuple(other for other in row.guards if other is not guard)) for row in TABLE]
    monkeypatch.setattr(Trail, "rules", Rules(without))

    assert [each for each, breach in BREACHES.items() if breach()] == [guard]


@pytest.mark.parametrize(
    ("source", "trigger", "guard"),
    [
        *((state, "execute", permitted) for state in ("INIT", "CLARIFY", "VERIFYING", "FAIL_HANDLING")),
        *((state, "execute", confirmed) for state in ("INIT", "CLARIFY", "VERIFYING", "FAIL_HANDLING")),
        *(("VERIFYING", trigger, verified) for trigger in ("execute", "ask", "answer")),
    ],
)
def test_a_handler_that_does_not_ask_is_stopped_at_the_step(source, trigger, guard):
    trail = Trail(source, Facts(**{"needed": "look", "held": ["look"], **UNMET[guard]}))

    with pytest.raises(MachineError, match=guard.__name__):
        trail.fire(trigger, "why")
    assert (trail.state, trail.transitions) == (source, [])


def test_only_the_loop_and_the_gate_move_the_machine():
    root = Path(storeops.__file__).parent

    def moves_it(node):
        is_set = isinstance(getattr(node, "ctx", None), ast.Store) and ast.unparse(node).endswith("trail.state")
        return isinstance(node, ast.Attribute) and (is_set or node.attr in ("fire", "start_in"))

    files = [file for file in root.rglob("*.py") if any(map(moves_it, ast.walk(ast.parse(file.read_bytes()))))]
    assert sorted(file.relative_to(root).as_posix() for file in files) == ["execution/gate.py", "runtime/loop.py"]
