"""A turn takes one connection from the pool, and cannot starve others by keeping it."""

import threading
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import event

from storeops import Call, read_tool
from tests.stores import talk
from tests.workbench import bench, reading, say


def test_a_stock_question_checks_one_connection_out_and_returns_it(assistant):
    talk(assistant, "How much lemon soda do we have?")
    taken, engine = [], assistant.database.engine
    event.listen(engine, "checkout", lambda *_: taken.append(1))

    assert talk(assistant, "How much lemon soda do we have?").data["items"]
    assert (len(taken), engine.pool.checkedout()) == (1, 0)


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
    with database.one_connection:
        with database.connect() as connection:
            connection.exec_driver_sql("SELECT 1")
        with database.connect() as connection, connection.begin():
            connection.execution_options(stream_results=True)
        with database.connect() as connection:
            assert "stream_results" not in connection.get_execution_options()
            connection.close()
        with database.connect() as outer, database.connect() as inner:
            assert inner is not outer and outer.exec_driver_sql("SELECT 1").scalar() == 1
    assert database.engine.pool.checkedout() == 0
