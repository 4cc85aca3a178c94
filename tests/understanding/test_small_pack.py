"""The embedded interpreter on a pack that has ten examples a skill."""

import pytest

from tests.toolshed import CODES, lent, open_shed
from tests.workbench import say


@pytest.fixture
def talk():
    with open_shed() as assistant:
        yield lambda *texts: [say(assistant, text) for text in texts][-1]


@pytest.mark.parametrize(
    "texts",
    [
        ["move the rake from the cellar to the garage"],
        ["move the rake to the garage from the cellar"],
        ["move the rake", "cellar", "garage"],
        ["move the rake", "from the cellar", "the garage"],
        ["move the rake to the garage", "the cellar"],
        ["move the rake from the cellar to the attic", "no, to the garage"],
    ],
)
def test_two_slots_of_one_type_are_both_filled(talk, texts):
    reply = talk(*texts)
    assert (reply.outcome, reply.slots) == (
        "needs_confirmation",
        {"tool": "RAK", "source": "cellar", "target": "garage"},
    )


@pytest.mark.parametrize(
    ("text", "tools"),
    [
        ("scrap the rake, the ladder", ["RAK", "LAD"]),
        ("scrap rake, ladder", ["RAK", "LAD"]),
        ("how many rakes, ladders", ["RAK", "LAD"]),
        ("scrap the rake, the ladder and the rake", ["RAK", "LAD", "RAK"]),
    ],
)
def test_a_list_keeps_every_item_and_its_repeats(talk, text, tools):
    assert talk(text).slots == {"tools": tools}


@pytest.mark.parametrize("answer", ["spare blade", "the spare blade"])
def test_the_answer_to_a_question_about_a_list_adds_to_it(talk, answer):
    assert talk("scrap the handsaw", answer).slots == {"tools": ["SAW", "BLA"]}


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("scrap the ladder, a rung has split", "tool_scrap"),
        ("scrap the rake, it came back with no teeth", "tool_scrap"),
        ("lend 2 hammers, she is building a treehouse", "tool_lend"),
        ("move the rake from the cellar to the attic, the floor is being painted", "tool_move"),
    ],
)
def test_a_trailing_clause_is_no_request_of_its_own(talk, text, skill):
    reply = talk(text)
    assert (reply.outcome, reply.skill) == ("needs_confirmation", skill), reply.text
    assert [option.id for option in reply.options] == ["confirm", "cancel"] and "can't" not in reply.text


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("thanks, now lend 2 hammers", "tool_lend"),
        ("scrap the rake, thanks", "tool_scrap"),
        ("scrap the ladder, it does not open", "tool_scrap"),
        ("scrap the hammer, we don't need it", "tool_scrap"),
        ("how many ladders are waiting", "tool_count"),
        ("show me how many rakes we have", "tool_count"),
    ],
)
def test_thanks_a_negation_and_the_engines_own_skills_leave_its_requests_alone(talk, text, skill):
    assert talk(text).skill == skill


def test_a_change_with_words_left_over_names_them(talk):
    reply = talk("move the rake from the cellar to the attic, we need the ladder")
    assert (reply.skill, reply.outcome, reply.unused) == ("tool_move", "needs_input", ["ladder"])


@pytest.mark.parametrize("text", ["don't scrap the rake", "do not lend 2 hammers"])
def test_a_request_that_is_negated_is_not_proposed(talk, text):
    assert talk(text).outcome != "needs_confirmation"


@pytest.mark.parametrize("text", ["scrap a tool", "lend some tools", "move a tool", "scrap the trombone"])
def test_a_carried_slot_stays_empty_when_nothing_points_back(talk, text):
    reply = talk("how many rakes do we have", text)
    assert reply.outcome == "needs_input" and "RAK" not in str(reply.slots)


def test_a_carried_slot_is_filled_when_something_does(talk):
    assert talk("how many rakes do we have", "scrap it").slots == {"tools": ["RAK"]}


def test_a_lists_numbering_counts_nothing(talk):
    reply = talk("lend:\n1. hammer 5\n2. rake 7")
    assert lent(reply) == [("HAM", 5), ("RAK", 7)]


@pytest.mark.parametrize("figure", ["1e30", "1½", "1/2", "2-3", "5。5", "2 or 3"])
def test_a_number_is_taken_whole_or_not_at_all(talk, figure):
    assert talk(f"lend {figure} rakes").outcome == "needs_input"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\n\n"])
def test_a_scanners_list_of_two_hundred_codes_is_read_whole(talk, ending):
    codes = list(CODES)[:200]
    assert talk("scrap these:" + ending + ending.join(codes)).slots == {"tools": codes}
    counted = [(code, at % 7 + 1) for at, code in enumerate(codes)]
    pasted = ending.join(f"{code}\t{count}" if count > 1 else code for code, count in counted)
    assert lent(talk(f"lend these:{ending}{pasted}")) == counted


def test_a_pasted_list_answers_a_question(talk):
    codes = list(CODES)[:50]
    assert talk("scrap a tool", "\n".join(codes)).slots == {"tools": codes}


@pytest.mark.parametrize("place", [0, 2, 5])
def test_an_unknown_code_in_a_list_is_named_and_not_passed_over(talk, place):
    codes = list(CODES)[:5]
    reply = talk("\n".join(["scrap these:", *codes[:place], "K9999", *codes[place:]]))
    assert reply.outcome == "needs_input" and "K9999" in reply.text


def test_figures_beside_codes_that_a_skill_has_no_use_for_are_owned_up_to(talk):
    reply = talk("scrap these:\nK0001\nK0002 3\nK0003 4")
    assert reply.outcome == "needs_input" and {"3", "4"} <= {*reply.unused}


def test_a_list_past_the_limit_is_refused(talk):
    assert talk("\n".join(["scrap these:", *CODES])).outcome == "refused"


@pytest.mark.parametrize("text", ["polish the rake", "sharpen the rake"])
def test_a_verb_that_no_example_has_proposes_no_change(talk, text):
    assert talk(text).outcome in ("needs_input", "out_of_scope")
