import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from storeops import ConfigurationError
from storeops.core.settings.models import ModelSettings
from storeops.dialogue import commands as c
from storeops.dialogue.commands import Span
from storeops.sdk.classifier import Intent
from storeops.understanding.llm.answers import Unusable, read_commands
from storeops.understanding.llm.profiles import profile_for
from storeops.understanding.llm.schema import in_schema_form, schema_for
from tests.chat_server import COUNT, REGISTRY, starts
from tests.toolshed import SKILLS, do, line

GOOD, DRAFT = json.dumps(COUNT), json.dumps(starts("tool_scrap", tools=["rakes"]))
INTENTS = tuple(map(REGISTRY.intent, SKILLS))


def read(answer):
    return read_commands(answer if isinstance(answer, str) else json.dumps(answer), SKILLS)[0]


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        f"Here you are {{ok}}:\n```json\n{GOOD}\n```\nAnything else?",
        f"<think>maybe {DRAFT}</think>\n```json\n{GOOD}\n```",
        f"maybe {DRAFT}</think>{GOOD}",
        f"[{GOOD}]",
        '{"Commands": [{"Do": "Start", "Skill": "toolCount", "Slots": {"Tools": "rakes", "Day": ""}}], "sure": 0.9}',
        {"commands": COUNT["commands"][0]},
        starts("tool_count", tools='["rakes"]', day="null"),
        {"commands": [{"do": "start", "skill": "tool_count", "slots": '{"tools": [" rakes ", null]}'}]},
        {"commands": [{"do": "start", "skill": "tool_count", "tools": ["rakes"]}]},
        starts("tool_count", tools=["rakes"], other=None),
    ],
)
def test_the_form_of_an_answer_is_forgiven(text):
    assert read(text) == [c.Start("tool_count", {"tools": [Span("rakes")]})]


@pytest.mark.parametrize(
    ("value", "span"), [("0", "0"), ("19.90", "19.90"), ('["3"]', "3"), ('"</think>3"', "</think>3")]
)
def test_a_value_stays_as_it_was_written(value, span):
    [start] = read(f'{{"commands": [{{"do": "start", "skill": "tool_lend", "slots": {{"count": {value}}}}}]}}')
    assert start.given == {"lines": [{"count": Span(span)}]}


def test_fields_beside_the_slots_are_paired_only_where_there_is_one_way_to():
    [start] = read(starts("tool_lend", tool=["rake", "ladder"], count="2"))
    assert start.given["lines"] == [{"tool": Span(tool), "count": Span("2")} for tool in ("rake", "ladder")]
    with pytest.raises(Unusable):
        read(starts("tool_lend", tool=["rake", "ladder", "hammer"], count=["2", "3"]))


def test_a_command_that_names_no_skill_carries_no_slots():
    assert read({"commands": [do("unsupported", words="fly", slots={"tools": ["rakes"]})]}) == [c.Unsupported("fly")]


@pytest.mark.parametrize(
    "answer",
    [
        "The home side won.",
        starts("football"),
        starts(["tool_count"]),
        {"commands": [do("yes")]},
        {"commands": ["start"]},
        {"commands": [do("clarify", skills=["tool_count", "football"])]},
        f"<think>{DRAFT}",
        f"<think>{DRAFT}</think>",
        f"{DRAFT} or rather {GOOD}",
        GOOD[:-1],
        {"commands": [{"do": "start", "skill": "tool_count", "slots": ["rakes"]}]},
        starts("tool_count", user_id="m1"),
        starts("tool_count", tools=[{"id": "RAK"}]),
        starts("tool_count", state="maybe"),
        starts("tool_lend", lines=[{"tool": "rake", "price": "3"}]),
        pytest.param('{"commands":' * 1500, id="deep"),
    ],
)
def test_wrong_content_is_rejected(answer):
    with pytest.raises(Unusable):
        read(answer)


NAMES = st.sampled_from(["tools", "tool", "count", "lines", "state", "day", "start", "end"])
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["lent", "BROKEN", "[1]", "{}", "", "rake", "all:"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)


@given(st.sampled_from(list(SKILLS)), st.dictionaries(NAMES, ANY_JSON, max_size=2) | ANY_JSON)
def test_whatever_is_accepted_fits_the_skills_slots(skill, slots):
    try:
        [start] = read({"commands": [{"do": "start", "skill": skill, "slots": slots}]})
    except Unusable:
        return
    for name, values in start.given.items():
        slot = SKILLS[skill].slots[name]
        assert all(isinstance(value, Span) or value.keys() <= slot.fields.keys() for value in values)
        assert not slot.choices or all(value.words in slot.choices for value in values)


def test_the_schema_keeps_to_the_strict_subset():
    def check(node):
        assert node.keys() <= {"type", "enum", "anyOf", "items", "properties", "required", "additionalProperties"}
        if node.get("type") == "object":
            assert node["required"] == list(node["properties"]) != []
            assert node["additionalProperties"] is False
        for child in [*node.get("properties", {}).values(), *node.get("anyOf", []), *filter(None, [node.get("items")])]:
            check(child)

    for intents in (INTENTS, (Intent("hello", "Greets."),)):
        schema = schema_for(intents, ())
        Draft202012Validator.check_schema(schema)
        check(schema)
        assert {shape["required"][0] for shape in schema["properties"]["commands"]["items"]["anyOf"]} == {"do"}


def test_an_answer_holds_the_slots_of_its_own_skill_alone():
    def fits(**slots):
        command = do("start", "tool_count", **slots) | {"words": None}
        return Draft202012Validator(schema_for(INTENTS, ())).is_valid({"commands": [command], "remarks": []})

    own = dict.fromkeys(SKILLS["tool_count"].slots)
    assert fits(**own) and fits(**own | {"tools": ["rake"], "state": "lent"})
    assert not fits(**own | {"lines": None}) and not fits(**own | {"state": "maybe"})


@pytest.mark.parametrize(
    "written",
    [
        do("start", "tool_lend", lines=[line("earlier:it", "2"), line("rake")]),
        do("start", "tool_move", tool="rake", target="yard", cannot=["at noon"]),
        do("start", "tool_scrap", tools=["rake"]) | {"only_asks": True},
        do("remove", "tool_count", tools=["rake"], state="lent"),
        do("unsupported", words="sell it", topic="tool_sale"),
        do("clarify", skills=["tool_count", "tool_lend"]),
        do("cancel"),
        do("thanks"),
    ],
)
def test_commands_written_for_a_model_to_learn_from_meet_the_schema_and_read_back_the_same(written):
    commands = read({"commands": [written]})
    answer = in_schema_form(commands, [], SKILLS)
    Draft202012Validator(schema_for(INTENTS, ("tool_sale",))).validate(answer)
    assert read(answer) == commands


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://api.openai.com/v1", "openai"),
        ("https://eu.api.openai.com/v1", "openai"),
        ("https://shop.openai.azure.com/openai/v1", "openai"),
        ("https://shop.services.ai.azure.com/openai/v1", "openai"),
        ("https://shop.cognitiveservices.azure.com/openai/v1", "openai"),
        ("https://api.openai.com.example/v1", "generic"),
        ("https://cn-hongkong.dashscope.aliyuncs.com/compatible-mode/v1", "dashscope"),
        ("https://ws-1.eu-central-1.maas.aliyuncs.com/compatible-mode/v1", "dashscope"),
        ("https://api.deepseek.com", "deepseek"),
        ("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "dashscope"),
        ("http://localhost:11434/v1", "ollama"),
        ("http://localhost:8000/v1", "generic"),
    ],
)
def test_the_url_chooses_a_profile(url, name):
    assert profile_for(ModelSettings(base_url=url)).name == name


def test_an_unknown_provider_is_refused_with_the_known_ones():
    with pytest.raises(ConfigurationError, match="deepseek"):
        profile_for(ModelSettings(provider="other"))
