"""The lock on a store, on each real database. It needs no Tryton."""

import time
from types import SimpleNamespace

import pytest

from storeops import ToolError, ToolTimeout
from storeops_tryton import journal
from storeops_tryton.journal import Journal


def call(seconds):
    return SimpleNamespace(seconds_left=seconds)


def test_a_store_has_one_writer_at_a_time(database):
    lock = Journal(database).lock
    with (
        lock(call(600), "S01"),
        lock(call(0), "S02"),
        pytest.raises(ToolError, match="under way"),
        lock(call(0), "S01"),
    ):
        pass
    with lock(call(0), "S01"):
        pass


def test_the_lock_outlasts_a_request_that_got_no_answer(database, monkeypatch):
    monkeypatch.setattr(journal, "SETTLE_SECONDS", 600)
    lock = Journal(database).lock
    with pytest.raises(ToolTimeout), lock(call(0), "S01"):
        raise ToolTimeout("no answer")
    with pytest.raises(ToolError, match="under way"), lock(call(0), "S01"):
        pass


def test_a_silent_holder_loses_the_lock_and_cannot_free_the_next_ones(database, monkeypatch):
    monkeypatch.setattr(journal, "SETTLE_SECONDS", 0)
    lock = Journal(database).lock
    silent = lock(call(0), "S01")
    silent.__enter__()
    time.sleep(0.01)
    with lock(call(600), "S01"):
        silent.__exit__(None, None, None)
        with pytest.raises(ToolError, match="under way"), lock(call(0), "S01"):
            pass
