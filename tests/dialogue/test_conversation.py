"""Given the right commands, a conversation goes right: digressions, corrections, picks and follow-ups."""

import pytest

from tests.toolshed import do, lent, line

LEND = "lend 2 hammers and 3 rakes", do("start", "tool_lend", lines=[line("hammers", "2"), line("rakes", "3")])
LENT = [("HAM", 2), ("RAK", 3)]
COUNT = "how many ladders", do("start", "tool_count", tools=["ladders"])
SCRAP = "scrap the ladder", do("start", "tool_scrap", tools=["ladder"])
BOTH = f"{LEND[0]}, and {SCRAP[0]}", LEND[1] | {"words": LEND[0]}, SCRAP[1] | {"words": SCRAP[0]}
TO_YARD = (
    "move the rake from the attic to the yard",
    do("start", "tool_move", tool="rake", source="attic", target="yard"),
)
CARRY_ON, CANCEL = ("carry on", do("resume")), ("cancel that", do("cancel"))


def button(reply):
    [label] = (option.label for option in reply.options if option.id == "resume")
    return label


@pytest.mark.parametrize("way_back", ["button", "carry on", "继续"])
def test_a_side_question_is_answered_and_the_change_is_shown_again_for_a_new_yes(shed, way_back):
    shed(*LEND)
    aside = shed(*COUNT)
    assert (aside.outcome, aside.slots) == ("answered", {"tools": ["LAD"]})
    again = shed(button(aside)) if way_back == "button" else shed(way_back, do("resume"))
    assert (again.outcome, lent(again), shed.written) == ("needs_confirmation", LENT, [])
    assert shed("yes").outcome == "done" and len(shed.written) == 1


def test_a_bare_yes_after_a_side_question_writes_nothing_and_keeps_the_change(shed):
    shed(*LEND), shed(*COUNT)
    assert [shed("yes").outcome for _ in range(2)] == ["answered"] * 2 and shed.written == []
    assert lent(shed(*CARRY_ON)) == LENT


def test_a_correction_reaches_the_change_behind_a_side_question(shed):
    shed(*LEND), shed(*COUNT)
    reply = shed("make the rakes 5", do("set", "tool_lend", lines=[line("rakes", "5")]))
    assert (reply.outcome, lent(reply)) == ("needs_confirmation", [("HAM", 2), ("RAK", 5)])
    assert "Still waiting" not in reply.text


def test_hang_on_keeps_a_proposal_for_its_yes(shed):
    shed(*LEND)
    assert lent(shed("hang on", do("hold"))) == LENT
    assert shed("yes").outcome == "done"


def test_hang_on_keeps_a_choice_between_readings_and_runs_neither(shed):
    asked = shed("the ladder", do("clarify", skills=["tool_count", "tool_scrap"]))
    held = shed("hang on", do("hold"))
    assert (held.outcome, held.options) == ("needs_input", asked.options)
    assert shed(held.options[1].label).skill == "tool_scrap"


@pytest.mark.parametrize("ending", [("yes",), CANCEL])
def test_the_second_of_two_changes_waits_and_is_offered_when_the_first_ends(shed, ending):
    first = shed(*BOTH)
    assert (first.skill, first.outcome) == ("tool_lend", "needs_confirmation") and SCRAP[0] in first.text
    ended, written = shed(*ending), shed.written
    second = shed(button(ended))
    assert (second.outcome, second.slots, shed.written) == ("needs_confirmation", {"tools": ["LAD"]}, written)
    assert shed("yes").outcome == "done" and shed.written[-1] == {"scrapped": ["LAD"]}


def test_a_question_beside_a_change_is_answered_first(shed):
    reply = shed(f"{LEND[0]}, and {COUNT[0]}", LEND[1], COUNT[1])
    assert (reply.outcome, lent(reply)) == ("needs_confirmation", LENT)
    assert reply.text.startswith("Counted LAD") and "Still waiting" not in reply.text


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("how many drills", do("start", "tool_count", tools=["drills"])),
        ("could we scrap the ladder", SCRAP[1] | {"only_asks": True}),
        ("approve it", do("start", "handoff")),
    ],
)
def test_a_request_behind_one_that_ends_the_turn_is_not_lost(shed, text, first):
    assert LEND[0] in shed(f"{text}; {LEND[0]}", first | {"words": text}, LEND[1] | {"words": LEND[0]}).text


def test_a_new_change_names_the_one_that_it_replaces(shed):
    shed(*LEND)
    reply = shed(*SCRAP)
    assert "dropped" in reply.text and LEND[0] in reply.text
    shed("yes")
    assert shed(*CARRY_ON).outcome == "answered" and shed.written == [{"scrapped": ["LAD"]}]


def test_a_change_that_is_taken_back_in_the_same_breath_is_not_proposed(shed):
    assert shed(f"{SCRAP[0]}, no, forget it", SCRAP[1], do("cancel")).outcome == "cancelled"


@pytest.mark.parametrize(
    ("text", "command", "lines"),
    [
        ("no, 4 rakes", do("set", "tool_lend", lines=[line("rakes", "4")]), [("HAM", 2), ("RAK", 4)]),
        ("and 1 ladder", do("add", "tool_lend", lines=[line("ladder", "1")]), [*LENT, ("LAD", 1)]),
        ("2 more hammers", do("add", "tool_lend", lines=[line("hammers", "2")]), [("HAM", 4), ("RAK", 3)]),
        ("not the hammers", do("remove", "tool_lend", lines=[line("hammers")]), [("RAK", 3)]),
        ("1 rake fewer", do("remove", "tool_lend", lines=[line("rake", "1")]), [("HAM", 2), ("RAK", 2)]),
    ],
)
def test_one_line_among_several_is_corrected(shed, text, command, lines):
    shed(*LEND)
    assert lent(shed(text, command)) == lines
    shed("yes")
    assert shed.written == [{"lent": list(map(list, lines))}]


def test_a_bare_figure_among_several_lines_asks_which(shed):
    shed(*LEND)
    asked = shed("make it 9", do("set", "tool_lend", lines=[line(count="9")]))
    assert [option.id for option in asked.options][:2] == ["HAM", "RAK"]
    assert lent(shed(asked.options[1].label)) == [("HAM", 2), ("RAK", 9)]


def test_an_ambiguous_name_in_a_line_is_asked_about_once(shed):
    asked = shed("lend 2 drills", do("start", "tool_lend", lines=[line("drills", "2")]))
    reply = shed(asked.options[1].label)
    assert (reply.outcome, lent(reply)) == ("needs_confirmation", [("DR2", 2)])


def test_a_figure_that_will_not_do_is_asked_again_and_the_other_lines_stay(shed):
    asked = shed(
        "lend 2 hammers and 0 rakes", do("start", "tool_lend", lines=[line("hammers", "2"), line("rakes", "0")])
    )
    assert asked.outcome == "needs_input" and "“0”" in asked.text
    assert lent(shed("3", do("set", "tool_lend", lines=[line(count="3")]))) == LENT


def test_removing_the_last_line_cancels(shed):
    shed(*SCRAP)
    assert shed("not the ladder", do("remove", "tool_scrap", tools=["ladder"])).outcome == "cancelled"


def test_a_correction_that_is_not_understood_leaves_nothing_for_a_yes(shed):
    shed(*LEND)
    assert shed("not the ladder", do("remove", "tool_lend", lines=[line("ladder")])).outcome == "needs_input"
    assert (shed("yes").outcome, shed.written) == ("needs_confirmation", [])


def test_a_line_added_after_the_write_does_not_write_the_others_again(shed):
    shed(*LEND), shed("yes")
    assert lent(shed("and 1 ladder", do("add", "tool_lend", lines=[line("ladder", "1")]))) == [("LAD", 1)]


def test_a_correction_after_the_write_is_never_proposed_as_a_second_whole_change(shed):
    shed(*LEND), shed("yes")
    assert shed("no, it was 4 rakes", do("set", "tool_lend", lines=[line("rakes", "4")])).outcome == "refused"


def test_a_follow_up_changes_what_it_names_and_keeps_the_rest(shed):
    first = shed("broken rakes yesterday", do("start", "tool_count", tools=["rakes"], day="yesterday", state="broken"))
    assert shed("and ladders?", do("set", "tool_count", tools=["ladders"])).slots == first.slots | {"tools": ["LAD"]}
    there = shed("in Southgate?", do("set", "tool_count", in_store="Southgate"))
    assert (there.data["store"], there.slots) == ("S", first.slots | {"tools": ["LAD"]})
    today = shed("today?", do("set", "tool_count", day="today"))
    assert (today.data["store"], today.slots["state"], today.slots["day"]["start"]) == ("S", "broken", "2026-05-04")


@pytest.mark.parametrize(
    ("text", "selector", "tools"),
    [
        ("the second", {"place": "second"}, ["GL2"]),
        ("最小的", {"which": "smallest"}, ["GL1"]),
        ("the 500ml", {"name": "500ml"}, ["GL2"]),
        ("both", {"which": "all"}, ["GL1", "GL2"]),
        ("all but the 500ml", {"which": "all", "but": "500ml"}, ["GL1"]),
        ("the ninth", {"place": "ninth"}, None),
    ],
)
def test_a_pick_chooses_among_the_options_shown(shed, text, selector, tools):
    asked = shed("scrap the glue", do("start", "tool_scrap", tools=["glue"]))
    assert [option.id for option in asked.options] == ["GL1", "GL2", "all"]
    assert shed(text, do("pick", **selector)).slots.get("tools") == tools


@pytest.mark.parametrize("yes", ["yes", "ok", "yes please", "嗯", "确认", "確認"])
def test_a_plain_yes_writes(shed, yes):
    shed(*LEND)
    assert shed(yes).outcome == "done"


@pytest.mark.parametrize("doubtful", ["yeah, right", "yeah right", "fine, thanks", "ok?", "嗯……"])
def test_a_doubtful_yes_asks_again(shed, doubtful):
    shed(*LEND)
    assert (shed(doubtful).outcome, shed.written) == ("needs_confirmation", [])
    assert shed("yes").outcome == "done"


def test_thanks_to_a_proposal_asks_again(shed):
    shed(*LEND)
    assert (shed("thanks", do("thanks")).outcome, shed.written) == ("needs_confirmation", [])


@pytest.mark.parametrize("afterwards", [("yes",), CANCEL, CARRY_ON])
def test_after_a_write_no_reply_says_that_nothing_happened(shed, afterwards):
    shed(*SCRAP), shed("yes")
    reply = shed(*afterwards)
    assert reply.outcome != "cancelled" and len(shed.written) == 1
    assert any(truth in reply.text for truth in ("already done", "undo")), reply.text


def test_never_mind_after_an_approval_request_says_cancelled_only_if_it_is(shed):
    shed(*TO_YARD)
    assert shed("yes").outcome == "awaiting_approval"
    assert "already been sent for approval" in shed("yes").text
    reply = shed("never mind", do("cancel"))
    assert reply.outcome == "needs_confirmation" and shed.assistant.approvals_for("warden", "N")
    assert shed("yes").outcome == "done" and not shed.assistant.approvals_for("warden", "N")
