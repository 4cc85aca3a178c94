"""What an interpreter is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from storeops.dialogue.commands import Command, Span
from storeops.dialogue.memory import Memory
from storeops.dialogue.stack import Stack
from storeops.sdk.classifier import Classification
from storeops.sdk.utterance import Utterance
from storeops.understanding.finding import Finder

DOCUMENTS = "knowledge_answer"


@dataclass(frozen=True)
class Hearing:
    said: Utterance
    stack: Stack
    memory: Memory
    finder: Finder


@dataclass(frozen=True)
class Interpretation:
    commands: Sequence[Command]
    by: Classification
    """Who read it, how surely and at what cost, for the log."""
    remarks: Sequence[Span] = ()
    """Reasons and asides. What was found in them is not missed."""
    pattern: str = ""
    """The message as the embedded interpreter saw it, if it did."""
    is_plain: bool = False
    """No word of it is in doubt, and it asks for no new change, so a language model would add nothing."""
    may_ask_documents: bool = False
    """It may be a question for the documents, which are then searched before it is given up."""


@runtime_checkable
class Interpreter(Protocol):
    def interpret(self, hearing: Hearing) -> Interpretation: ...
