"""Conversations in the tool shed, with an interpreter that gives just the commands that a test names."""

import pytest

from storeops.language.text import normalise
from storeops.testing import ScriptedInterpreter
from tests.toolshed import open_shed
from tests.workbench import say


class Shed:
    def __init__(self, assistant, interpreter, book):
        self.assistant, self._interpreter, self._book = assistant, interpreter, book

    def __call__(self, text, *commands, remarks=(), **more):
        if commands:
            self._interpreter.script[normalise(text)] = {"commands": list(commands), "remarks": list(remarks)}
        return say(self.assistant, text, **more)

    @property
    def written(self):
        return list(self._book.values())


@pytest.fixture
def shed(sqlite_url):
    interpreter, book = ScriptedInterpreter(), {}
    with open_shed(sqlite_url, book, classifier=interpreter) as assistant:
        yield Shed(assistant, interpreter, book)
