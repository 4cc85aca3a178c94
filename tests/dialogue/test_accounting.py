"""Never something else instead: every part of a message is applied, a remark, or owned up to."""

import pytest

from tests.toolshed import CODES, do, lent, line

SCRAP = do("start", "tool_scrap", tools=["ladder"])


def test_an_answer_names_the_words_that_it_did_not_apply(shed):
    reply = shed("how many red rakes", do("start", "tool_count", tools=["rakes"], cannot=["red"]))
    assert (reply.outcome, reply.unused) == ("answered", ["red"]) and "“red”" in reply.text


@pytest.mark.parametrize(
    ("text", "command", "unused"),
    [
        ("scrap the ladder if it is bent", SCRAP | {"cannot": ["if it is bent"]}, "if it is bent"),
        ("scrap the ladder tomorrow", SCRAP, "tomorrow"),
        ("scrap the ladder and the rake", SCRAP, "rake"),
        ("scrap 3 of the ladder", SCRAP, "3"),
    ],
)
def test_no_change_is_proposed_while_words_remain_even_if_the_interpreter_passed_over_them(shed, text, command, unused):
    reply = shed(text, command)
    assert (reply.outcome, reply.unused) == ("needs_input", [unused]) and unused in reply.text
    assert (shed("yes").outcome, shed.written) == ("needs_input", [])
    without = shed(reply.options[0].label)
    assert (without.outcome, without.unused) == ("needs_confirmation", [])


def test_words_remain_whatever_else_their_message_does(shed):
    reply = shed(
        "scrap the ladder at noon, and the rake", SCRAP | {"cannot": ["at noon"]}, do("add", "tool_scrap", tools="rake")
    )
    assert (reply.outcome, reply.unused) == ("needs_input", ["at noon"])


def test_words_remain_through_a_question_about_a_slot(shed):
    shed("how many red drills", do("start", "tool_count", tools=["drills"], cannot=["red"]))
    assert shed("Pillar drill").unused == ["red"]


def test_words_remain_with_the_second_change_that_they_bear_on(shed):
    lend = do("start", "tool_lend", lines=[line("rakes", "2")])
    assert shed("lend 2 rakes, scrap the ladder at noon", lend, SCRAP | {"cannot": ["at noon"]}).unused == []
    shed("yes")
    assert shed("carry on", do("resume")).unused == ["at noon"]


def test_a_remark_is_not_listed(shed):
    reply = shed("scrap the ladder, it fell on 2 rakes yesterday", SCRAP, remarks=["it fell on 2 rakes yesterday"])
    assert (reply.outcome, reply.unused) == ("needs_confirmation", [])


def test_what_a_pack_declines_gets_its_reason(shed):
    reply = shed("sell the rake", do("unsupported", words="sell the rake", topic="tool_sale"))
    assert reply.outcome == "out_of_scope" and "sell the rake" in reply.text and "only lent" in reply.text


def test_a_real_request_beside_a_declined_one_is_served_and_the_rest_is_named(shed):
    reply = shed(
        "scrap the ladder and sell the rake", SCRAP, do("unsupported", words="sell the rake", topic="tool_sale")
    )
    assert (reply.outcome, reply.slots) == ("needs_confirmation", {"tools": ["LAD"]})
    assert "sell the rake" in reply.text and "only lent" in reply.text


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("lend 2 of something", [line("hammer", "2")]),
        ("lend 2 of something", [line("HAM", "2")]),
        ("lend a few rakes", [line("rakes", "3")]),
        ("lend 12 rakes", [line("rakes", "2")]),
        ("lend 2.5 rakes", [line("rakes", "2")]),
    ],
)
def test_a_span_that_was_never_typed_is_dropped(shed, text, lines):
    assert shed(text, do("start", "tool_lend", lines=lines)).outcome == "needs_input"


@pytest.mark.parametrize(
    ("typed", "pointed_at"),
    [
        *((whole, whole) for whole in ("1e30", "1½", "1/2", "2-3", "2 or 3", "两三把", "-2")),
        *[("1e30", "1"), ("1e30", "30"), ("1½", "1"), ("1/2", "2"), ("2-3", "2"), ("2-3", "3"), ("5。5", "5")],
        *[("-2", "2"), ("twenty two hundred", "two"), ("二十三万", "三"), ("2k", "2"), ("1,200", "200")],
    ],
)
def test_part_of_a_number_is_never_taken_for_the_number(shed, typed, pointed_at):
    reply = shed(f"lend {typed} rakes", do("start", "tool_lend", lines=[line("rakes", pointed_at)]))
    assert reply.outcome == "needs_input", reply.text


def test_a_lists_numbering_and_a_size_in_a_name_are_not_missed_as_figures(shed):
    reply = shed("scrap: 1、rake 2、Glue 500ml", do("start", "tool_scrap", tools=["rake", "Glue 500ml"]))
    assert (reply.outcome, reply.slots) == ("needs_confirmation", {"tools": ["RAK", "GL2"]})


def test_a_figure_is_found_whole_beside_a_longer_one(shed):
    reply = shed(
        "lend 12 rakes and 2 hammers", do("start", "tool_lend", lines=[line("rakes", "12"), line("hammers", "2")])
    )
    assert lent(reply) == [("RAK", 12), ("HAM", 2)]


def test_an_id_of_four_digits_is_found(shed):
    assert shed("how many 4052", do("start", "tool_count", tools=["4052"])).slots == {"tools": ["4052"]}


def test_a_set_past_the_limit_is_refused_and_an_open_change_outlasts_it(shed):
    shed("scrap the ladder", SCRAP)
    reply = shed("count " + " 1 ".join(CODES), do("start", "tool_count", tools=list(CODES)))
    assert reply.outcome == "refused" and "scrap the ladder" in reply.text
