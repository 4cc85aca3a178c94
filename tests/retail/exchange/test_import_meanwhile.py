"""What staff can do while an import is under way."""

import pytest

from storeops import Settings
from storeops_skills.demo import load_demo_tables
from storeops_skills.exchange import import_tables, importer, writer
from tests.shop_floor import LOSS, SKU, open_floor, propose, stock
from tests.stores import DEMO_NOW, talk

QUESTION = f"how much {SKU} do we have?"


@pytest.fixture
def floor(database_url, monkeypatch):
    settings = Settings(tools={"deadline_seconds": 3, "attempts": 1})
    with open_floor(database_url, requests={QUESTION: "inventory_query_stock"}, settings=settings) as assistant:
        load_demo_tables(assistant.database, DEMO_NOW.date())
        monkeypatch.setattr(writer, "BATCH_ROWS", 1)
        monkeypatch.setattr(importer, "PROGRESS_ROWS", 1)
        yield assistant


def test_a_question_is_answered_and_a_change_is_made_or_plainly_not(floor, tmp_path):
    file, before, replies = tmp_path / "inventory.csv", stock(floor), []
    file.write_text(f"store_id,sku,reorder_point\nS01,{SKU},777\n")

    def meanwhile(*_):
        assert stock(floor) == before
        replies.extend([talk(floor, QUESTION, conversation="another"), talk(floor, "yes")])

    propose(floor, LOSS)
    import_tables(floor, file, progress=meanwhile)
    answer, change = replies
    assert answer.outcome == "answered"
    if not floor.database.is_sqlite:  # There the import holds the row's lock.
        assert (change.data["changed"], "try again" in change.text) == ("no", True)
        assert floor.database.url.database not in change.text
        assert floor.tickets.open_in("S01") == []
        change = talk(floor, LOSS, "yes")
    assert change.outcome == "done"
    assert (stock(floor).on_hand, stock(floor).reorder_point) == (before.on_hand - 5, 777)
