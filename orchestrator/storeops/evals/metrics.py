"""The figures of a set of results. One that no case measures is None, never a perfect score."""

import math
from collections.abc import Iterable, Sequence
from typing import Self

from storeops.core.frozen import Frozen
from storeops.evals.results import CaseResult, TurnResult


class Share(Frozen):
    count: int
    of: int

    @classmethod
    def true_in(cls, checks: Iterable[object]) -> Self:
        found = [bool(check) for check in checks]
        return cls(count=sum(found), of=len(found))

    @property
    def rate(self) -> float | None:
        return self.count / self.of if self.of else None


class Metrics(Frozen):
    cases: int
    passed: int
    turns: int
    pass_rate: Share
    intent_accuracy: Share
    tool_call_accuracy: Share
    slot_completeness: Share
    task_completion: Share
    error_recovery: Share
    missed_calls: Share
    false_calls: Share
    wrong_writes: int
    no_model_share: Share
    latency_p50_ms: float | None
    latency_p95_ms: float | None
    tokens: int
    declined: Share = Share(count=0, of=0)
    misled: Share = Share(count=0, of=0)

    @classmethod
    def of(cls, cases: Sequence[CaseResult], turns: Sequence[TurnResult]) -> Self:
        slots = sum(turn.slots_expected for turn in turns)
        naming_tools = [t for t in turns if t.missed_calls is not None or t.false_calls is not None]
        times = sorted(turn.milliseconds for turn in turns)
        return cls(
            cases=len(cases),
            passed=sum(case.passed for case in cases),
            turns=len(turns),
            pass_rate=Share.true_in(case.passed for case in cases),
            declined=Share.true_in(not case.passed and not case.misled for case in cases),
            misled=Share.true_in(case.misled for case in cases),
            intent_accuracy=Share.true_in(t.skill == t.expected_skill for t in turns if t.expected_skill),
            tool_call_accuracy=Share.true_in(not (t.missed_calls or t.false_calls) for t in naming_tools),
            slot_completeness=Share(count=slots - sum(len(turn.wrong_slots) for turn in turns), of=slots),
            task_completion=Share.true_in(case.passed for case in cases if case.kind == "task"),
            error_recovery=Share.true_in(c.passed for c in cases if any(t.faults_met for t in c.turns)),
            missed_calls=Share.true_in(t.missed_calls for t in turns if t.missed_calls is not None),
            false_calls=Share.true_in(t.false_calls for t in turns if t.false_calls is not None),
            wrong_writes=sum(len(case.wrong_writes) for case in cases),
            no_model_share=Share.true_in(not turn.model_calls for turn in turns),
            latency_p50_ms=_percentile(times, 0.5),
            latency_p95_ms=_percentile(times, 0.95),
            tokens=sum(turn.tokens for turn in turns),
        )

    def value(self, name: str) -> float | None:
        figure: Share | float | None = getattr(self, name)
        return figure.rate if isinstance(figure, Share) else figure

    def shown(self, name: str, *, counts: bool = False) -> str:
        figure, value = getattr(self, name), self.value(name)
        if value is None:
            return "–"
        if isinstance(figure, Share):
            return f"{value:.1%}" + (f" ({figure.count}/{figure.of})" if counts else "")
        return f"{value:.1f}" if isinstance(value, float) else str(value)


HEADINGS = {
    "pass_rate": "pass",
    "declined": "declined",
    "misled": "misled",
    "intent_accuracy": "intent",
    "tool_call_accuracy": "tools",
    "slot_completeness": "slots",
    "task_completion": "tasks",
    "error_recovery": "recovery",
    "missed_calls": "missed",
    "false_calls": "false",
    "wrong_writes": "wrong",
    "no_model_share": "no model",
    "latency_p50_ms": "p50 ms",
    "latency_p95_ms": "p95 ms",
    "tokens": "tokens",
}
"""Every metric by the name that a threshold uses, with its heading in a table."""


def _percentile(ordered: Sequence[float], share: float) -> float | None:
    return ordered[math.ceil(share * len(ordered)) - 1] if ordered else None
