"""The demo store and `storeops demo`."""

from datetime import timedelta
from pathlib import Path

import pytest

from storeops_skills.demo import DOCUMENTS, USERS, load_demo
from storeops_skills.demo.script import CONVERSATION, SUGGESTIONS
from tests.sheets import Chain
from tests.stores import DEMO_NOW, talk


@pytest.mark.parametrize(("english", "chinese"), SUGGESTIONS)
def test_every_suggestion_works_alike_in_both_languages(assistant, english, chinese):
    first, second = (talk(assistant, text, conversation=text[:3]) for text in (english, chinese))
    assert first.outcome in ("answered", "needs_confirmation"), first.text
    assert (first.outcome, first.skill) == (second.outcome, second.skill)
    for reply in (first, second):
        assert reply.data.get("items", True) and reply.data.get("found", True), reply.text


def test_the_played_conversation_is_understood_and_changes_nothing(assistant, tmp_path):
    chain = Chain(assistant, tmp_path)
    before = chain.files()
    outcomes = [talk(assistant, text).outcome for text in CONVERSATION]
    assert outcomes == ["answered"] * 3 + ["needs_confirmation", "cancelled", "answered"]
    assert chain.files() == before


def test_loading_again_brings_the_sales_up_to_date_and_keeps_changes(assistant, tmp_path):
    chain, later = Chain(assistant, tmp_path), DEMO_NOW.date() + timedelta(3)
    assert max(chain.rows("sales", "date")) == str(DEMO_NOW.date())
    chain.load("inventory.csv", "store_id,sku,on_hand\nS01,D001,1\n")
    load_demo(assistant, later)
    assert max(chain.rows("sales", "date")) == str(later)
    assert "S01,D001,1" in chain.rows("inventory", "store_id,sku,on_hand")
    assert len(assistant.knowledge.documents()) == len(DOCUMENTS)
    assert {member.user_id for member in assistant.members(store_id="S01")} == set(USERS)


def test_with_no_terminal_the_command_plays_a_conversation_and_exits(run, demo_url):
    printed = run("--db", demo_url, "demo").stdout
    assert all(text in printed for pair in SUGGESTIONS for text in pair)
    assert [line[2:] for line in printed.splitlines() if line[2:] in CONVERSATION] == list(CONVERSATION)
    assert "choose from manager" in run("--db", demo_url, "demo", "--user", "nobody", status=2).stderr


def test_the_demo_never_mixes_with_real_stores(run):
    Path("stores.csv").write_text("store_id,name\nS01,Real\n")
    run("import", "stores.csv")
    assert "a database of its own" in run("demo", status=1).stderr
    assert "stores 1, staff 0, products 0" in run("export", "out").stdout
