import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from storeops import ConfigurationError
from storeops.core.settings.models import ModelSettings
from storeops.sdk.classifier import Intent, SlotSpec
from storeops.understanding.llm.answers import Unusable, read_classification
from storeops.understanding.llm.profiles import profile_for
from storeops.understanding.llm.schema import schema_for
from tests.chat_server import INTENTS, STOCK

GOOD = json.dumps(STOCK)
DRAFT = json.dumps({"intent": "restock", "slots": {"products": ["rice"]}})


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        f'{{"request": {GOOD}}}',
        '{"Request": {"Intent": "queryStock", "Slots": {"Products": ["rice"]}}}',
        f"Here you are {{ok}}:\n```json\n{GOOD}\n```\nAnything else?",
        f"<think>maybe {DRAFT}</think>\n```json\n{GOOD}\n```",
        f"maybe {DRAFT}</think>{GOOD}",
        f"[{GOOD}]",
        '{"Intent": "queryStock", "Slots": {"Products": "rice", "onDate": ""}, "confidence": 0.9}',
        '{"intent": "query_stock", "slots": {"products": "[\\"rice\\"]", "on_date": "null"}}',
        '{"intent": "query_stock", "slots": "{\\"products\\": [\\" rice \\", null]}"}',
        '{"intent": "query_stock", "products": ["rice"]}',
        '{"intent": "query_stock", "slots": {"products": ["rice"], "quantity": "9", "other": null}}',
    ],
)
def test_the_form_of_an_answer_is_forgiven(text):
    result = read_classification(text, INTENTS)
    assert (result.intent, result.slots) == ("query_stock", {"products": ["rice"]})


@pytest.mark.parametrize(
    ("value", "span"), [("0", "0"), ("19.90", "19.90"), ('["3"]', "3"), ('"</think>3"', "</think>3")]
)
def test_a_value_stays_as_it_was_written(value, span):
    text = f'{{"intent": "restock", "slots": {{"quantity": {value}}}}}'
    assert read_classification(text, INTENTS).slots == {"quantity": span}


@pytest.mark.parametrize("intent", ["unknown", "oos", None])
def test_no_intent_carries_no_slots(intent):
    result = read_classification(json.dumps(STOCK | {"intent": intent}), INTENTS)
    assert (result.intent, result.slots) == (None, {})


@pytest.mark.parametrize(
    "text",
    [
        "The home side won.",
        '{"intent": "football"}',
        '{"intent": ["restock"]}',
        f"<think>{DRAFT}",
        f"<think>{DRAFT}</think>",
        f"{DRAFT} or rather {GOOD}",
        GOOD[:-1],
        '{"intent": "restock", "slots": ["rice"]}',
        '{"intent": "restock", "slots": {"user_id": "m1"}}',
        '{"intent": "restock", "slots": {"quantity": ["1", "2"]}}',
        '{"intent": "restock", "slots": {"products": [{"sku": "A1"}]}}',
        '{"intent": "decide", "slots": {"decision": "maybe"}}',
        pytest.param('{"intent":' * 1500, id="deep"),
    ],
)
def test_wrong_content_is_rejected(text):
    with pytest.raises(Unusable):
        read_classification(text, INTENTS)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["yes", "NO", "[1]", "{}", "", "rice"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)


@given(
    st.sampled_from(INTENTS),
    st.dictionaries(st.sampled_from(["products", "quantity", "decision"]), ANY_JSON) | ANY_JSON,
)
def test_whatever_is_accepted_fits_the_skills_slots(intent, slots):
    try:
        result = read_classification(json.dumps({"intent": intent.name, "slots": slots}), INTENTS)
    except Unusable:
        return
    specs = {spec.name: spec for spec in intent.slots}
    for name, value in result.slots.items():
        assert isinstance(value, list if specs[name].many else str)
        assert not specs[name].choices or value in specs[name].choices


def test_the_schema_keeps_to_the_strict_subset():
    def check(node):
        assert node.keys() <= {
            "type",
            "enum",
            "anyOf",
            "items",
            "properties",
            "required",
            "additionalProperties",
        }
        if node.get("type") == "object":
            assert node["required"] == list(node["properties"]) != []
            assert node["additionalProperties"] is False
        for child in [*node.get("properties", {}).values(), *node.get("anyOf", [])]:
            check(child)

    for intents in (INTENTS, (Intent("hello", "Greets."),)):
        schema = schema_for(intents)
        Draft202012Validator.check_schema(schema)
        check(schema)
        shapes = schema["properties"]["request"]["anyOf"]
        assert {shape["required"][0] for shape in shapes} == {"intent"}
        assert shapes[-1]["properties"]["intent"]["enum"] == ["unknown"]


def test_an_answer_holds_the_slots_of_its_own_skill_alone():
    fits = Draft202012Validator(schema_for(INTENTS)).is_valid
    assert fits({"request": {"intent": "decide", "slots": {"decision": None}}})
    assert fits({"request": {"intent": "unknown"}})
    assert not fits({"request": {"intent": "decide", "slots": {"decision": "yes", "products": None}}})
    assert not fits({"request": {"intent": "restock", "slots": {"decision": "yes"}}})


def test_a_slot_name_that_skills_use_differently_serves_both():
    one = Intent("one", "", slots=(SlotSpec("thing", "", choices=("a",)),))
    many = Intent("many", "", slots=(SlotSpec("thing", "", many=True),))
    for name, value in [("one", "a"), ("many", ["x", "y"])]:
        answer = {"request": {"intent": name, "slots": {"thing": value}}}
        Draft202012Validator(schema_for((one, many))).validate(answer)
        assert read_classification(json.dumps(answer), [one, many]).slots == {"thing": value}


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
