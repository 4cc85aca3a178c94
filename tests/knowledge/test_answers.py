"""Whole turns: the nearest headings, follow-ups, and a rule beside a live figure."""

import pytest

from storeops.core.settings import Settings
from storeops.testing import ScriptedInterpreter
from tests.stores import open_store, talk

RULES = b"""# Staff discount

## How much

Staff discount is 12% after probation.

## Exclusions

Staff discount does not apply to tobacco.

# Restricted sales

## Proof of age

Ask for a passport before you sell tobacco or knives.
"""
BOTH = "can opened skincare be returned, and how many D006 do we have"


class AlwaysARule(ScriptedInterpreter):
    def interpret(self, hearing):
        self.script.setdefault(hearing.said.original, {"commands": [{"do": "start", "skill": "knowledge_answer"}]})
        return super().interpret(hearing)


@pytest.fixture
def opened(demo_url):
    def open_with(script={}, **knowledge):  # noqa: B006
        assistant = open_store(demo_url, classifier=AlwaysARule(script), settings=Settings(knowledge=knowledge))
        assistant.knowledge.add_bytes("staff.md", RULES)
        return assistant

    return open_with


def test_when_unsure_it_quotes_nothing_and_each_heading_offered_gives_its_section(opened):
    with opened(min_confidence=1) as assistant:
        reply = talk(assistant, "how much is staff discount")
        assert (reply.data["found"], list(reply.citations), "12%" in reply.text) == (False, [], False)
        assert reply.options[0].label == "Staff discount › How much"
        for option in reply.options:
            pressed = talk(assistant, "how much is staff discount", option.label)
            assert [each.title for each in pressed.citations] == [option.label]


def test_no_heading_is_offered_for_what_nothing_is_near(opened):
    with opened() as assistant:
        reply = talk(assistant, "who won the cricket in zanzibar")
    assert (reply.data["found"], list(reply.options)) == (False, [])


@pytest.mark.parametrize(
    ("then", "titles"),
    [
        ("does it work on cigarettes", ["Staff discount › Exclusions"]),
        ("can my sister use it", []),
        ("what proof of age for tobacco", ["Restricted sales › Proof of age"]),
    ],
)
def test_a_follow_up_needs_a_rule_that_meets_both_questions(opened, then, titles):
    with opened() as assistant:
        reply = talk(assistant, "how much is staff discount", then)
        assert [each.title for each in reply.citations] == titles
        assert assistant.audit.replay(reply.turn_id).same


@pytest.mark.parametrize("order", [1, -1])
def test_a_question_for_a_rule_and_a_live_figure_gets_both(opened, order):
    rule = {"do": "start", "skill": "knowledge_answer", "words": "can opened skincare be returned"}
    stock = {"do": "start", "skill": "inventory_query_stock", "slots": {"products": ["D006"]}}
    with opened({BOTH: {"commands": [rule, stock][::order]}, "D006": {"commands": [stock]}}) as assistant:
        figure, reply = talk(assistant, "D006", conversation="other"), talk(assistant, BOTH)
    assert figure.data["items"]
    assert str(figure.data["items"][0]["on_hand"]) in reply.text
    assert "opened skincare" in reply.text.lower()
    assert reply.citations[0].source == "returns.md"
