import tomllib
import unicodedata
from importlib.resources import files

from hypothesis import given
from hypothesis import strategies as st

from storeops.chat.plain import inert, parts_of, without_tables
from storeops.sdk.formats import align_tables


def test_a_tables_rows_become_lines_that_name_their_cells():
    table = align_tables("Low:\n| Product | On hand | Note |\n| 可乐 | 12 | |\n| Milk | 3 | late |\nThat is all.")

    assert without_tables(table) == "Low:\n• 可乐 · On hand 12\n• Milk · On hand 3 · Note late\nThat is all."


@given(st.text("@<>[]*_a 奶"))
def test_inert_text_has_no_markup_and_is_read_as_the_same_when_typed_back(text):
    assert set(inert(text, "*_")).isdisjoint("@<>[]*_")
    assert unicodedata.normalize("NFKC", inert(text, "*_")) == text


@given(st.text("a奶🥛\n"), st.integers(4, 20))
def test_long_text_is_split_and_none_is_lost(text, limit):
    parts = list(parts_of(text, limit))

    assert all(len(part.encode()) <= limit for part in parts)
    assert "".join(parts).replace("\n", "") == text.replace("\n", "")


def test_the_bot_has_its_words_in_both_languages():
    en, zh = (files("storeops_prompts") / "bot" / language / "replies.toml" for language in ("en", "zh"))

    assert (
        tomllib.loads(en.read_text("utf-8"))["common"].keys() == tomllib.loads(zh.read_text("utf-8"))["common"].keys()
    )
