"""What is remembered of a message must never outlast what it depended on."""

from unittest.mock import patch

import pytest

from storeops import Settings
from storeops.language.vocabulary import Vocabulary
from storeops.understanding.embedded.names import NameTagger
from storeops_skills.exchange import import_tables
from tests.stores import talk
from tests.toolshed import open_shed
from tests.workbench import say

SODA = "is Fizzvale Lemon Soda in stock?"


def skus(reply):
    return [item["sku"] for item in reply.data.get("items", ())]


@pytest.mark.parametrize(("text", "found"), [(SODA, ["D004"]), ("is Quorvex in stock?", [])])
def test_a_message_that_comes_again_is_not_tagged_again(assistant, text, found):
    first = talk(assistant, text, conversation="one")
    with patch.object(NameTagger, "sentence", side_effect=AssertionError):
        again = talk(assistant, text, conversation="two")
    assert skus(first) == found and (again.text, again.confidence) == (first.text, first.confidence)


@pytest.mark.parametrize("name", ["Quorvex Tonic", "Quorvix Tonic"], ids=["found", "looked up"])
def test_a_new_product_is_known_to_a_message_that_was_heard_before(assistant, tmp_path, name):
    question = f"how many {name} do we have?"
    assert skus(talk(assistant, question, conversation="before")) == []
    (tmp_path / "products.csv").write_text("sku,name,price\nD900,Quorvex Tonic,3.00\n")
    import_tables(assistant, tmp_path / "products.csv")
    assert skus(talk(assistant, question, conversation="after")) == ["D900"]


def test_the_same_words_are_read_by_the_state_of_each_conversation(assistant):
    """Both conversations last spoke of the same order, which is still open in only one."""

    def command_after(*texts):
        reply = talk(assistant, "order 2 cases of Fizzvale Lemon Soda", *texts, conversation=" ".join(texts))
        return assistant.audit.show(reply.turn_id).reading.commands[0]["do"]

    assert [command_after("order 3 cases"), command_after("cancel", "order 3 cases")] == ["set", "start"]


def test_the_next_process_reads_the_vocabulary_from_the_cache_unless_it_is_damaged(tmp_path):
    def skill_and_countings():
        with (
            patch.object(Vocabulary, "of", side_effect=Vocabulary.of) as counting,
            open_shed(settings=Settings(embedded={"cache_dir": tmp_path})) as assistant,
        ):
            return say(assistant, "count the rakes").skill, counting.call_count

    assert [skill_and_countings(), skill_and_countings()] == [("tool_count", 1), ("tool_count", 0)]
    [kept] = tmp_path.glob("words-*")
    kept.write_text("[{}")
    assert skill_and_countings() == ("tool_count", 1)
