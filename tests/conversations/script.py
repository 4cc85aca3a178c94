"""The right commands for each message of these tests, so that they test all that follows an interpreter.

How often the embedded interpreter gives the right ones is measured by the suite.
"""

import json
from pathlib import Path

from storeops.sdk.classifier import Classification
from storeops.understanding.interpreter import Interpretation
from storeops.understanding.notation import read_answer

LINES = map(json.loads, Path(__file__).with_name("script.jsonl").read_text("utf-8").splitlines())
ANSWERS = {(line["after"], line["say"]): line for line in LINES}


def context_of(hearing):
    """The last request's skill, and the slot that it asked for."""
    stack = hearing.stack
    return f"{stack.last.skill} {stack.asked}".strip() if stack.last else ""


class Script:
    def interpret(self, hearing):
        answer = ANSWERS[context_of(hearing), hearing.said.original]
        commands, remarks = read_answer(answer, hearing.stack.skills)
        return Interpretation(commands, Classification(intent=None, source="script"), remarks)
