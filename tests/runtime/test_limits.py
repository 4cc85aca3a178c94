"""What is too large is refused before it is worked on, and what is just within a limit is taken."""

import io
import zipfile

import pytest

from storeops import InvalidInput, Settings
from storeops.storage.tables import log, prompts
from storeops.testing import ScriptedClassifier
from storeops_skills.exchange import import_tables
from tests.chat_server import says, starts
from tests.local_http import local_server
from tests.stores import open_store, talk
from tests.workbench import rows

QUESTION = "how many D004 are left?"


@pytest.fixture(scope="module")
def bomb():
    """A zip archive of about 1 MB that unpacks to 251 MB."""
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("a", "w") as entry:
        for _ in range(251):
            entry.write(bytes(10**6))
    return saved.getvalue()


def test_a_message_at_the_limit_is_answered(assistant):
    assert talk(assistant, QUESTION.ljust(6000)).data["items"]


@pytest.mark.parametrize("length", [6001, 10_000_000])
def test_a_longer_message_reaches_no_classifier_and_little_of_it_is_stored(demo_url, length):
    class Unasked(ScriptedClassifier):
        def classify(self, query):
            pytest.fail("The classifier was asked.")

    with open_store(demo_url, classifier=Unasked({})) as assistant:
        reply = talk(assistant, QUESTION.ljust(length, "?"))
        (record,) = (row for row in rows(assistant, log) if row.turn_id == reply.turn_id)
    assert (reply.outcome, reply.data["error"]) == ("failed", "text_too_long")
    assert "6000" in reply.text
    assert len(record.body) < 2000


def test_a_change_may_have_its_limit_of_lines_and_one_more_is_refused_before_any_tool_runs(demo_url):
    def restock(lines):
        listed = ", ".join(f"D{number:03} 2" for number in range(1, lines + 1))
        return talk(assistant, f"restock {listed}", conversation=str(lines))

    # The demo has fewer products than the default limit.
    with open_store(demo_url, settings=Settings(dialogue={"max_values": 50})) as assistant:
        assert restock(50).outcome == "needs_confirmation"
        refusal = restock(51)
    assert (refusal.outcome, refusal.tools) == ("refused", [])
    assert "50" in refusal.text


@pytest.mark.parametrize(("name", "megabytes"), [("products.csv", 1000), ("products.xlsx", 250)])
def test_a_table_over_its_size_is_refused_unread(assistant, tmp_path, name, megabytes):
    with (tmp_path / name).open("wb") as sparse:
        sparse.truncate(megabytes * 10**6 + 1)
    with pytest.raises(InvalidInput, match=f"limit of {megabytes} MB"):
        import_tables(assistant, tmp_path / name)


def test_a_workbook_of_tables_is_limited_by_its_unpacked_size(assistant, tmp_path, bomb):
    (tmp_path / "products.xlsx").write_bytes(bomb)
    with pytest.raises(InvalidInput, match="limit of 250 MB"):
        import_tables(assistant, tmp_path / "products.xlsx")


def test_a_document_over_its_size_is_refused(assistant):
    with pytest.raises(InvalidInput, match="over 20,000,000 bytes"):
        assistant.knowledge.add_bytes("rules.md", b"x" * 20_000_001)


@pytest.mark.parametrize("name", ["rules.docx", "rules.xlsx", "rules.ods"])
def test_a_document_is_limited_by_its_unpacked_size(assistant, bomb, name):
    with pytest.raises(InvalidInput, match="unpacks to over 200,000,000 bytes"):
        assistant.knowledge.add_bytes(name, bomb)


def test_a_read_turn_stores_under_4_kb_however_long_its_conversation_and_its_prompt_is_stored_once(demo_url):
    with local_server() as server:
        server.script(says(starts("inventory_query_stock", products=["D004"])))
        settings = Settings(
            classifier="llm", llm={"base_url": server.url, "model": "mock", "conversation_tokens": 10**9}
        )
        with open_store(demo_url, settings=settings) as assistant:
            assert all(talk(assistant, QUESTION).model_calls == 1 for _ in range(60))
            sizes = [len((row.body + row.memory).encode()) for row in rows(assistant, log) if row.kind == "turn"]
            assert len(rows(assistant, prompts)) == 1
    assert max(sizes) < 4096
    assert sizes[-1] == pytest.approx(sizes[9], rel=0.02)
