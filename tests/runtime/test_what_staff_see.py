"""Staff are never shown the database's address or its driver's words. Those go to the log, under the turn's id."""

import json

import pytest
from click.testing import CliRunner

from storeops import Call, StorageError, read_tool
from storeops.cli import storeops
from storeops.sql import Database
from tests.workbench import bench, reading, say


@read_tool("look")
def ledger_count(call: Call) -> int:
    with call.backend.connect() as connection:
        return connection.exec_driver_sql("SELECT count(*) FROM missing").scalar_one()


def is_plain(text):
    return not any(detail in text for detail in ("sqlite", ".db", "no such table"))


def test_a_tool_whose_database_fails(sqlite_url, caplog):
    look = reading(lambda reader: reader.read(ledger_count()), ledger_count)
    with bench(look, backend=Database(sqlite_url)) as assistant:
        reply = say(assistant, "look")
        assert is_plain(assistant.audit.show(reply.turn_id).model_dump_json())

    assert reply.outcome == "failed" and is_plain(reply.text) and reply.turn_id in reply.text
    assert any("no such table" in line and reply.turn_id in line for line in caplog.messages)


@pytest.mark.parametrize(("text", "words"), [("look", "nothing was changed"), ("看一下", "没有做任何改动")])
def test_a_turn_that_cannot_be_logged(text, words, caplog):
    with bench(reading(lambda reader: 1)) as assistant:
        with assistant.database.statement() as connection:
            connection.exec_driver_sql("DROP TABLE storeops_log")
        with pytest.raises(StorageError) as raised:
            say(assistant, text)

    error = raised.value
    assert is_plain(error.for_staff) and words in error.for_staff and error.turn_id in error.for_staff
    assert any("no such table" in line and error.turn_id in line for line in caplog.messages)


@pytest.mark.parametrize(
    ("command", "typed"),
    [
        (["batch"], json.dumps({"user_id": "clerk", "store_id": "S01", "text": "hello"})),
        (["chat", "--user", "clerk", "--store", "S01"], "hello"),
    ],
)
def test_the_command_line(assistant, demo_url, command, typed):
    with assistant.database.statement() as connection:
        connection.exec_driver_sql("DROP TABLE storeops_log")
    ran = CliRunner().invoke(storeops, ["--db", demo_url, *command], typed + "\n")

    assert is_plain(ran.stdout) and "quote turn" in ran.stdout
