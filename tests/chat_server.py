"""Replies of a simulated chat server, and what it takes to ask it about the tool shed."""

import json
from types import SimpleNamespace

from storeops import Settings, StaticDirectory
from storeops.builtin import builtin_pack
from storeops.dialogue.commands import Start
from storeops.dialogue.memory import Memory
from storeops.dialogue.stack import Stack
from storeops.language.vocabulary import Vocabulary
from storeops.sdk.classifier import Classification
from storeops.sdk.registry import Registry
from storeops.understanding.finding import Finder
from storeops.understanding.interpreter import Hearing, Interpretation
from tests.local_http import Answer
from tests.toolshed import STAFF, do, toolshed
from tests.workbench import NOW

REGISTRY = Registry([builtin_pack(SimpleNamespace(settings=Settings()), StaticDirectory(STAFF)), toolshed()], [])


def starts(skill, **slots):
    return {"commands": [do("start", skill, **slots)]}


COUNT = starts("tool_count", tools=["rakes"])


def hearing(text="how many rakes are left?", last=None, tokens=0):
    finder = Finder(REGISTRY, Settings(), lambda: Vocabulary.of(""), STAFF[0], NOW)
    return Hearing(finder.find(text), Stack(REGISTRY.skills, text, last), Memory(tokens=tokens), finder)


def says(content=COUNT, finish_reason="stop", usage=None, **message):
    text = json.dumps(content) if isinstance(content, dict) else content
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return Answer({"choices": [choice], "usage": usage})


def fails(status, headers=None, **error):
    return Answer({"error": error}, status, headers or {})


def data_of(request):
    return json.loads(request.json["messages"][1]["content"])


class Embedded:
    def __init__(self, intent="tool_count", confidence=0.3, is_plain=True, ranking=()):
        by = Classification(intent=intent, confidence=confidence, source="embedded")
        self.guess, self.ranking = Interpretation([Start(intent)] if intent else [], by, is_plain=is_plain), ranking

    def interpret(self, _hearing):
        return self.guess

    def rank(self, _pattern):
        return [(name, 1 / len(self.ranking)) for name in self.ranking]
