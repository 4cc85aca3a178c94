"""A stranger's exception may hold a password, so its text goes nowhere."""

import asyncio
import gc
import logging
import threading

import pytest
from pydantic import BaseModel, field_validator

from storeops import Call, ToolError, read_tool, write_tool
from storeops.storage.tables import metadata
from tests.workbench import Ledger, bench, confirm, posting_tool, reading, rows, say, writing

SECRET = "hunter2"
tidied_up = threading.Event()


def leak(*_, **__):
    raise RuntimeError(f"could not reach erp://admin:{SECRET}@erp.invalid")


class Touchy(BaseModel):
    word: str
    _check = field_validator("word")(lambda word: leak())


@read_tool("look")
def raising(call: Call) -> int:
    leak()


@read_tool("look")
async def raising_later(call: Call) -> int:
    leak()


@read_tool("look", deadline_seconds=0.2, attempts=1)
async def raising_when_cancelled(call: Call) -> int:
    try:
        return await asyncio.Future()
    finally:
        asyncio.get_running_loop().call_later(0.01, tidied_up.set)
        leak()


@read_tool("look")
def returning_it(call: Call) -> int:
    return SECRET


@read_tool("look")
def failing_validation(call: Call) -> Touchy:
    return {"word": "any"}


@write_tool("post", verify=leak, undo=None)
def writing_blindly(call: Call) -> int:
    leak()


@pytest.fixture
def nothing_leaked(caplog):
    caplog.set_level(logging.DEBUG)

    def check(assistant, reply):
        gc.collect()  # asyncio reports a forgotten exception when its task is collected.
        stored = [rows(assistant, table) for table in metadata.tables.values()]
        everything = [
            reply.model_dump_json(),
            caplog.text,
            *(str(cell) for t in stored for r in t for cell in r),
        ]
        return reply.outcome == "failed" and not any(SECRET in text for text in everything)

    return check


@pytest.mark.parametrize("tool", [raising, raising_later, returning_it, failing_validation], ids=lambda t: t.name)
def test_a_failed_read_names_its_tool_and_leaks_nothing(tool, nothing_leaked):
    with bench(reading(lambda reader: reader.read(tool()), tool)) as assistant:
        reply = say(assistant, "look")
        assert [(use.name, use.ok) for use in reply.tools] == [(tool.name, False)]
        assert nothing_leaked(assistant, reply)


def test_an_async_tool_that_raises_as_it_is_cancelled_leaks_nothing(nothing_leaked):
    with bench(reading(lambda r: r.read(raising_when_cancelled()), raising_when_cancelled)) as assistant:
        reply = say(assistant, "look")
        assert tidied_up.wait(10)
        assert nothing_leaked(assistant, reply)


def test_a_skills_own_exception_leaks_nothing(nothing_leaked):
    with bench(reading(leak)) as assistant:
        assert nothing_leaked(assistant, say(assistant, "look"))


def test_a_failed_write_and_read_back_leak_nothing(nothing_leaked):
    with bench(writing(lambda writer: writer.write(writing_blindly()), writing_blindly)) as assistant:
        assert nothing_leaked(assistant, confirm(assistant))


def test_a_failed_commit_and_undo_leak_nothing(nothing_leaked):
    tool = posting_tool(undo=leak)
    with bench(writing(lambda writer: leak(writer.write(tool("a", 1))), tool), backend=Ledger()) as assistant:
        assert nothing_leaked(assistant, confirm(assistant))


@pytest.mark.parametrize("message", ["shelf \x00 is shut", "shelf \ud800 is shut", "shelf is shut" * 100_000], ids=len)
def test_a_tool_error_is_shown_in_a_form_that_can_be_stored(message):
    @read_tool("look")
    def complaining(call: Call) -> int:
        raise ToolError(message)

    with bench(reading(lambda reader: reader.read(complaining()), complaining)) as assistant:
        text = say(assistant, "look").text
    assert "is shut" in text
    assert "\x00" not in text
    assert len(text) < 1000
