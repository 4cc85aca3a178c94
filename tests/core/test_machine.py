"""The table of transitions, checked against a second statement of it."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from transitions import MachineError

from storeops import Outcome
from storeops.core.machine import Facts, State, Trail, Trigger, diagram

LEADS_TO = {
    "execute": "TOOL_EXECUTING",
    "verify": "VERIFYING",
    "ask": "CLARIFY",
    "answer": "ANSWER",
    "restart": "INIT",
    "fail": "FAIL_HANDLING",
}
ALLOWED = {
    "INIT": {"execute", "ask", "answer", "fail"},
    "CLARIFY": {"execute", "ask", "answer", "restart", "fail"},
    "TOOL_EXECUTING": {"verify", "fail"},
    "VERIFYING": {"execute", "ask", "answer", "fail"},
    "ANSWER": set(),
    "FAIL_HANDLING": {"execute"},
}


def cleared():
    return Facts(needed="look", held={"look"})


@pytest.mark.parametrize(("state", "trigger"), list(product(State, Trigger)))
def test_a_step_is_taken_and_recorded_only_if_it_is_allowed(state, trigger):
    trail = Trail(state, cleared())
    if trigger in ALLOWED[state]:
        trail.fire(trigger, "why")
        (step,) = trail.transitions
        assert trail.state == step["dest"] == LEADS_TO[trigger]
        assert (step["source"], step["trigger"], step["reason"]) == (state, trigger, "why")
    else:
        with pytest.raises(MachineError):
            trail.fire(trigger, "why")
        assert (trail.state, trail.transitions) == (state, [])


def test_there_are_six_states_and_a_turn_ends_in_one_of_three():
    assert set(State) == set(ALLOWED)
    assert {outcome.state for outcome in Outcome} == {"ANSWER", "CLARIFY", "FAIL_HANDLING"}


def test_the_diagram_draws_every_allowed_step_and_no_other():
    arrows = {line.strip() for line in diagram().splitlines() if ":" in line}
    assert arrows == {f"{state} --> {LEADS_TO[t]}: {t}" for state in ALLOWED for t in ALLOWED[state]}


def test_turns_in_many_threads_never_see_each_others_state():
    routes = [["execute", "verify"] * 20 + ["answer"], ["fail", "execute"] * 20, ["ask", "restart"] * 20] * 20

    def walk(route):
        trail = Trail(facts=cleared())
        for trigger in route:
            trail.fire(Trigger(trigger), "")
        return [step["dest"] for step in trail.transitions]

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(walk, routes)) == [[LEADS_TO[t] for t in route] for route in routes]
