"""Public: fakes for a host's own tests."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from storeops.language.text import normalise
from storeops.sdk.classifier import Classification, Query
from storeops.understanding.interpreter import Hearing, Interpretation
from storeops.understanding.notation import read_answer

__all__ = ["FixedClock", "ScriptedClassifier", "ScriptedInterpreter"]


class ScriptedClassifier:
    """Gives each text the intent, or the whole classification, scripted for it. Any other is out of scope."""

    def __init__(self, script: Mapping[str, str | Classification] = {}) -> None:
        self.script = {normalise(text): answer for text, answer in script.items()}
        self.queries: list[Query] = []
        """Everything that it was asked, to prove what a model would and would not have seen."""

    def classify(self, query: Query) -> Classification:
        self.queries.append(query)
        answer = self.script.get(query.text)
        return answer if isinstance(answer, Classification) else Classification(intent=answer, source="script")


class ScriptedInterpreter:
    """Gives each text the commands scripted for it, written as a model would. Any other text is out of scope.

    Pass it as the Orchestrator's `classifier`.
    """

    def __init__(self, script: Mapping[str, Mapping[str, Any]] = {}) -> None:
        self.script = {normalise(text): dict(answer) for text, answer in script.items()}

    def interpret(self, hearing: Hearing) -> Interpretation:
        answer = self.script.get(hearing.said.original, {"commands": [{"do": "unsupported"}]})
        commands, remarks = read_answer(answer, hearing.stack.skills)
        return Interpretation(commands, Classification(intent=None, source="script"), remarks)


class FixedClock:
    """A clock that moves only when told to. Pass it as the Orchestrator's `clock`."""

    def __init__(self, now: datetime) -> None:
        self.now = now

    def __call__(self) -> datetime:
        return self.now

    def advance(self, **amount: float) -> None:
        """Takes the arguments of `timedelta`."""
        self.now += timedelta(**amount)
