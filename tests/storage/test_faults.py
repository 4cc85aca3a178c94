"""When the log cannot be written, nothing else is, and no reply is given."""

import resource
import signal
import sqlite3
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import pytest

from storeops import Interrupted, StorageError
from storeops.storage.tables import log
from tests.processes import Worker
from tests.workbench import Ledger, bench, end_leases, posting_to, reading, rows, say


@contextmanager
def room_for(size):
    """No file of this process can grow past `size` bytes."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_a_disk_that_fills_at_any_point_leaves_no_unlogged_write(sqlite_url):
    def confirm_with_ever_more_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        ledger, failures = Ledger(), set()
        with bench(posting_to("ab"), backend=ledger, url=sqlite_url) as assistant:
            file = assistant.database.url.database
            for room in count(0, 16_384):
                ledger.entries.clear()
                with assistant.database.connect() as connection:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
                say(assistant, "move", conversation=str(room))
                try:
                    with room_for(Path(f"{file}-wal").stat().st_size + room):
                        assert say(assistant, "yes", conversation=str(room)).outcome == "done"
                    break
                except StorageError as error:
                    assert file in str(error)
                    failure = type(error)
                failures.add(failure)
                journal = "".join(record.body for record in rows(assistant, log))
                assert all(key in journal for key in ledger.entries)
                end_leases(assistant)
                assistant.recover()
                assert ledger.posted == ([("a", 1), ("b", 1)] if failure is Interrupted else [])
        return failures

    assert Worker(confirm_with_ever_more_room).result() == {StorageError, Interrupted}


def test_a_locked_file_gives_no_reply_and_no_write_until_it_is_free(sqlite_url):
    ledger = Ledger()
    with bench(reading(lambda _: 0), posting_to("a"), backend=ledger, url=sqlite_url) as assistant:
        say(assistant, "move")
        assistant.database.timeout = 1
        with closing(sqlite3.connect(assistant.database.url.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(StorageError, match="locked") as raised:
                say(assistant, "yes")
            with pytest.raises(StorageError, match="locked"):
                say(assistant, "look", conversation="another")
        assert (raised.type, ledger.keys_tried, len(rows(assistant, log))) == (StorageError, [], 1)
        assert say(assistant, "yes").outcome == "done"
