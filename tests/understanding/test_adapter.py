"""What a program written for 0.1.0 relies on: a `Classifier`, a slot's own `take`, word files and stored frames."""

from typing import Annotated, Literal

import pytest

from storeops import Answer, Classification, Pack, skill
from storeops.dialogue.frame import Frame
from storeops.dialogue.stored import fitted
from storeops.language.mention import Mention
from storeops.slots import Choice, Named, Names, Slot, Text
from storeops.testing import ScriptedClassifier
from storeops.understanding import adapter
from tests.toolshed import ROLES, SKILLS, TOOLS, Entry, changes, lent, open_shed
from tests.workbench import say

WORDS = """
[common]
proposal = "Write {{ entry }}."
done = "Written."

[tool_hang]
when = "hangs a tool on a hook"
verbs = ["hang", "suspend"]
go_ahead = ["hang it"]
asides = ["hook"]
tests = ["free"]

[tool_hang.cues.wall]
left = ["left", "port"]
right = ["right", "starboard"]

[tool_weigh]
when = "asks what a tool weighs"
topics = ["heft"]
weight = "Heavy."
"""
EXAMPLES = {
    "tool_hang": "hang {tool} on hook {number}\nput {tool} on hook {number}\n{tool} goes on a hook\nhang a tool",
    "tool_weigh": "how heavy is {tool}\nweigh {tool}\nwhat does {tool} weigh\nweight of {tool}\nweigh a tool",
}


class Hook(Slot):
    def take(self, said):
        numbers = said.of("number")
        return [number for number in numbers if said.before(number).rstrip().endswith("hook")] or numbers


@changes
def tool_hang(
    reader,
    tool: Annotated[str, Named("tool")],
    hook: Annotated[int, Hook("number")],
    wall: Annotated[Literal["left", "right"] | None, Choice()] = None,
    note: Annotated[str, Text()] = "",
):
    return Entry(entry={"hung": tool})


@skill("look")
def tool_weigh(reader, tool: Annotated[str, Named("tool")]):
    return Answer("weight")


@pytest.fixture(scope="module")
def old_pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phrases")
    (folder / "en" / "examples").mkdir(parents=True)
    (folder / "en" / "hooks.toml").write_text(WORDS)
    for name, lines in EXAMPLES.items():
        (folder / "en" / "examples" / f"{name}.txt").write_text(lines)
    return Pack(
        skills=[tool_hang, tool_weigh], phrases=folder, backend={}, resolvers=[Names("tool", TOOLS)], roles=ROLES
    )


@pytest.fixture
def talk(old_pack):
    with open_shed(packs=[old_pack]) as assistant:
        yield lambda *texts: [say(assistant, text) for text in texts][-1]


def classified(script, *texts, **options):
    classifier = ScriptedClassifier(script)
    with open_shed(classifier=classifier, **options) as assistant:
        return [say(assistant, text) for text in texts][-1], [query.text for query in classifier.queries]


def test_a_slots_own_code_chooses_among_the_mentions(talk, old_pack):
    text = "hang the rake on hook 4, it weighs 2"
    assert classified({text: "tool_hang"}, text, packs=[old_pack])[0].slots["hook"] == 4
    assert talk("hang the rake on hook 4").slots == {"tool": "RAK", "hook": 4}
    assert talk("no", "hang the rake", "7").slots == {"tool": "RAK", "hook": 7}


@pytest.mark.parametrize(("cue", "wall"), [("port", "left"), ("starboard", "right")])
def test_cue_words_give_a_choice(talk, cue, wall):
    assert talk(f"hang the rake on {cue} hook 4").slots == {"tool": "RAK", "hook": 4, "wall": wall}
    assert talk("hang the rake on hook 4", f"no, {cue}").slots == {"tool": "RAK", "hook": 4, "wall": wall}


def test_verbs_ask_for_their_skill_and_can_be_negated(talk):
    assert talk("don't hang the rake on hook 4").outcome == "answered"
    assert talk("suspend the rake from hook 4").outcome == "needs_confirmation"


def test_a_clause_without_a_verb_is_the_free_text(talk):
    assert talk("hang the rake on hook 4, people keep tripping").slots["note"] == "people keep tripping"


def test_asides_topics_tests_and_go_ahead_still_count(talk):
    assert talk("hang the rake on hook 4", "hook 5").slots == {"tool": "RAK", "hook": 5}
    assert talk("hang it").outcome == "done"
    assert talk("heft of the rake").skill == "tool_weigh"
    assert talk("hang the rake on hook 4 if it is free").outcome == "needs_confirmation"


def test_a_classifier_fixes_the_skill_and_the_slots_that_it_leaves_out_are_filled():
    text = "2 hammers, 3 rakes"
    assert lent(classified({text: "tool_lend"}, text)[0]) == [("HAM", 2), ("RAK", 3)]


def test_a_classifier_is_not_asked_about_answers_and_corrections():
    reply, asked = classified({"lend hammers": "tool_lend"}, "lend hammers", "4", "no, 5")
    assert (lent(reply), asked) == ([("HAM", 5)], ["lend hammers"])


def test_a_classifiers_spans_are_honoured_if_they_were_typed():
    text = "move the rake from the cellar to the garage"
    slots = {"source": "garage", "target": "cellar", "tool": "ladder", "colour": "red"}
    reply, _ = classified({text: Classification(intent="tool_move", slots=slots)}, text)
    assert reply.slots == {"tool": "RAK", "source": "garage", "target": "cellar"}


@pytest.mark.parametrize(
    ("answer", "outcome", "options"),
    [
        (Classification(intent="tool_count", rival="tool_scrap"), "needs_input", ["tool_count", "tool_scrap"]),
        (Classification(intent="greeting"), "answered", []),
        (Classification(intent=None), "out_of_scope", []),
        (Classification(intent=None, error="down"), "failed", []),
    ],
)
def test_a_rival_small_talk_no_intent_and_an_error_mean_what_they_did(answer, outcome, options):
    reply, _ = classified({"scrap the rake": answer}, "scrap the rake")
    assert (reply.outcome, [option.id for option in reply.options]) == (outcome, options)


def tool(value):
    return Mention(kind="tool", text=value, value=value)


def count(value):
    return Mention(kind="number", text=value, value=value)


@pytest.mark.parametrize(
    ("flat", "lines"),
    [
        ([tool("HAM"), count("2"), tool("RAK"), count("3")], [["HAM", "2"], ["RAK", "3"]]),
        ([count("2"), tool("HAM"), count("3"), tool("RAK")], [["HAM", "2"], ["RAK", "3"]]),
        ([tool("HAM"), tool("RAK"), count("3")], [["HAM"], ["RAK", "3"]]),
    ],
)
def test_lines_that_were_stored_flat_become_records(flat, lines):
    stored = Frame(skill="tool_lend", words="lend", slots={"lines": flat, "colour": [tool("LAD")]})
    frame = fitted(stored, SKILLS["tool_lend"])
    assert [[each.fields[name].value for name in sorted(each.fields)[::-1]] for each in frame.slots["lines"]] == lines
    assert frame.unused == [tool("LAD")]


def test_the_retail_pack_and_the_engine_use_none_of_it(assistant):
    """These are all that the adapter acts on, but for a `Classifier`."""
    registry = assistant._services.registry
    slots = [part for each in registry.skills.values() for slot in each.slots.values() for part in (slot, *slot.parts)]
    assert [slot.name for slot in slots if type(slot).take is not Slot.take] == []
    old_keys = {"cues", "tests", *adapter._EXAMPLES_FROM}
    assert [name for name in registry.phrases.words.lists if old_keys & {*name.split(".")}] == []
