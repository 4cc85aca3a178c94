"""A release's dump, restored and upgraded."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from click.testing import CliRunner

from storeops.cli import storeops
from storeops.testing import FixedClock
from storeops.understanding.interpreters import Interpreters
from tests.release.write_dump import WRITTEN_AT, open_at


@pytest.fixture
def restored(dump, tmp_path, monkeypatch):
    # A stored review starts a full training in the background, which would outlive each test.
    monkeypatch.setattr(Interpreters, "_retrain", lambda _: None)
    path = tmp_path / "restored.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(dump.read_text("utf-8"))
    upgraded = CliRunner().invoke(storeops, ["--db", f"sqlite:///{path}", "db", "upgrade"])
    assert upgraded.exit_code == 0, upgraded.output
    with open_at(path, FixedClock(WRITTEN_AT + timedelta(minutes=1))) as assistant:
        yield assistant
