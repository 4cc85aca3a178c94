"""Connections are kept ready between statements, without starving anyone or going stale."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from sqlalchemy import event

from storeops import Call, read_tool
from storeops.storage import keeping
from tests.stores import talk
from tests.workbench import bench, reading, say


def test_a_stock_question_needs_no_connection_from_the_pool_and_holds_none_afterwards(assistant):
    talk(assistant, "How much lemon soda do we have?")
    assistant.database.connections.drop_all()
    talk(assistant, "How much lemon soda do we have?")
    taken, engine = [], assistant.database.engine
    event.listen(engine, "checkout", lambda *_: taken.append(1))

    assert talk(assistant, "How much lemon soda do we have?").data["items"]
    assert (len(taken), assistant.database.connections.in_use) == (0, 0)


def test_more_turns_than_connections_can_wait_on_a_slow_tool_together(sqlite_url):
    turns = 30
    everyone = threading.Barrier(turns, timeout=20)

    @read_tool("look", attempts=1)
    def slow(call: Call) -> int:
        return everyone.wait()

    look = reading(lambda reader: reader.read(slow()), slow)
    with bench(look, url=sqlite_url) as assistant, ThreadPoolExecutor(turns) as threads:
        replies = threads.map(lambda number: say(assistant, "look", conversation=str(number)), range(turns))
        assert {reply.outcome for reply in replies} == {"answered"}


def test_what_one_use_does_to_a_connection_does_not_reach_the_next(database):
    with database.connect() as connection:
        connection.exec_driver_sql("SELECT 1")
    with database.connect() as connection, connection.begin():
        connection.execution_options(stream_results=True)
    with database.connect() as connection:
        assert "stream_results" not in connection.get_execution_options()
        connection.close()
    with database.connect() as outer, database.connect() as inner:
        assert inner is not outer and outer.exec_driver_sql("SELECT 1").scalar() == 1
    assert database.connections.in_use == 0


def test_half_of_the_pool_is_never_kept(database):
    pool = database.engine.pool
    for _ in range(2):
        with ExitStack() as held:
            for _ in range(pool.size()):
                held.enter_context(database.connect())
        assert pool.checkedout() == pool.size() // 2


def test_disposing_of_the_engine_closes_what_is_kept_and_keeps_nothing_that_was_in_use(database):
    with database.connect() as in_use:
        with database.connect() as kept:
            driver = kept.connection.driver_connection
        database.engine.dispose()

    assert kept.closed and in_use.closed
    with pytest.raises(database.engine.dialect.loaded_dbapi.Error):
        driver.cursor().execute("SELECT 1")


def test_a_connection_kept_for_long_goes_through_the_pool_again(database, monkeypatch):
    with database.connect() as first:
        pass
    with database.connect() as second:
        assert second is first
    monkeypatch.setattr(keeping, "_LONGEST_SECONDS", 0)
    with database.connect() as third:
        assert third is not first and first.closed
