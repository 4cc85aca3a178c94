"""Tools and classifiers that fail when a case says so. All that handles the failure is the real engine."""

import math
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

from storeops.core.settings import ToolSettings
from storeops.evals.cases import CLASSIFIER, MODEL, Mishap
from storeops.execution.attempt import Attempt, Fault
from storeops.execution.runner import Loop, ToolRunner
from storeops.sdk.classifier import Classification
from storeops.sdk.tool import Call, Step
from storeops.understanding.interpreter import Hearing, Interpretation
from storeops.understanding.interpreters import Interpreters
from storeops.understanding.llm.chain import Chain
from storeops.understanding.llm.meter import Meter
from storeops.understanding.llm.models import Models
from storeops.understanding.llm.prompt import Prompt

_CAUSE = "a fault was injected"
_ATTEMPTS: dict[Mishap, Attempt] = {
    "error": Attempt(fault=Fault.ERROR, error=_CAUSE, retry=True),
    "error_once": Attempt(fault=Fault.ERROR, error=_CAUSE, retry=True),
    "timeout": Attempt(fault=Fault.TIMEOUT, error=_CAUSE, retry=True),
    "lost_reply": Attempt(fault=Fault.TIMEOUT, error=_CAUSE, retry=True),
    "rejected": Attempt(fault=Fault.REJECTED, error=_CAUSE),
    "invalid": Attempt(fault=Fault.INVALID, error=_CAUSE),
}


class Faults:
    """Those of the turn under way, and which of them have been met."""

    def __init__(self) -> None:
        self.arm({})

    def arm(self, planned: Mapping[str, Mishap]) -> None:
        self.planned, self.met = planned, set[str]()

    def meet(self, name: str) -> Mishap | None:
        mishap = self.planned.get(name)
        if mishap is None or (mishap == "error_once" and name in self.met):
            return None
        self.met.add(name)
        return mishap


class FaultyTools(ToolRunner):
    def __init__(self, settings: ToolSettings, faults: Faults) -> None:
        super().__init__(settings.model_copy(update={"backoff_seconds": 0}))
        self._faults = faults

    def run_unguarded(self, step: Step[Any], call: Call, loop: Loop) -> Attempt:
        mishap = self._faults.meet(step.tool.name)
        if mishap is None:
            return super().run_unguarded(step, call, loop)
        if mishap == "lost_reply":
            super().run_unguarded(step, call, loop)
        return _ATTEMPTS[mishap]


class FaultyInterpreter:
    """The live assistant's, so nothing is trained twice. No fault reaches its breakers."""

    def __init__(self, live: Interpreters, faults: Faults) -> None:
        self._live, self._faults = live, faults

    def interpret(self, hearing: Hearing) -> Interpretation:
        if self._faults.meet(CLASSIFIER):
            return Interpretation([], Classification(intent=None, confidence=0, error=_CAUSE))
        main = self._live.main
        if MODEL in self._faults.planned and isinstance(main, Chain):
            main = copy(main)
            main.models = _ModelsInOutage(self._faults)
        return main.interpret(hearing)


class _ModelsInOutage(Models):
    def __init__(self, faults: Faults) -> None:
        self._faults, self.room = faults, math.inf

    def ask(self, prompt: Prompt, read: Callable[[str], Any], meter: Meter) -> None:
        meter.steps_down.append(f"llm: {self._faults.meet(MODEL)}, as {_CAUSE}.")
