"""A database that stops answering ends the turn, and the next turn works. For SQLite, see test_faults.py."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from storeops import Settings, StorageError
from storeops_skills.demo import load_demo_tables
from tests.conftest import scratch_database
from tests.shop_floor import LOSS, SKU, open_floor, propose, stock
from tests.silent_link import Link
from tests.stores import DEMO_NOW, talk
from tests.workbench import end_leases

QUESTION = f"how much {SKU} do we have?"
NEVER_SECONDS = 20


@pytest.fixture(scope="module", params=["postgresql", "mariadb"])
def server_url(request):
    with scratch_database(request.param) as url:
        with open_floor(url) as assistant:
            load_demo_tables(assistant.database, DEMO_NOW.date())
        yield url


@pytest.fixture
def link(server_url):
    with closing(Link(server_url)) as link:
        yield link


@pytest.fixture
def floor(link):
    settings = Settings(tools={"deadline_seconds": 1, "attempts": 1})
    with open_floor(link.url, requests={QUESTION: "inventory_query_stock"}, settings=settings) as assistant:
        assert talk(assistant, QUESTION).outcome == "answered"
        assistant.database.timeout = 1
        yield assistant


def fails(assistant, text):
    """In a thread, so that a turn that hangs fails the test."""
    turn = ThreadPoolExecutor(1).submit(talk, assistant, text)
    return isinstance(turn.exception(NEVER_SECONDS), StorageError)


@pytest.mark.parametrize("cue", [None, b"INSERT INTO storeops_log"], ids=["at once", "while logging"])
def test_a_question_ends_and_the_next_is_answered(floor, link, cue):
    floor.database.engine.dispose()  # A statement that has been prepared no longer shows its text.
    stock(floor)
    link.fall_silent(cue)
    assert fails(floor, QUESTION)
    link.mend()
    assert talk(floor, QUESTION).outcome == "answered"


def test_a_write_that_is_cut_off_frees_its_locks_and_is_made_once(floor, link):
    before = stock(floor).on_hand
    propose(floor, LOSS)
    link.fall_silent(b"UPDATE storeops_retail_inventory")
    assert fails(floor, "yes")
    link.mend()
    end_leases(floor)
    assert [reply.outcome for reply in floor.recover()] == ["done"]
    assert stock(floor).on_hand == before - 5
