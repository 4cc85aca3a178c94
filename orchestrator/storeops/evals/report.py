"""The results of a run with their figures, and how they stand against limits and an earlier run."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.evals.cases import first_complaint
from storeops.evals.metrics import HEADINGS, Metrics
from storeops.evals.results import CaseResult, TurnResult


class Comparison(Frozen):
    """Over the cases that both runs have, so that adding a hard case is no regression."""

    regressed: list[str]
    fixed: list[str]
    added: list[str]
    removed: list[str]
    before: Metrics
    after: Metrics


class Report(Frozen):
    title: str
    at: datetime
    overall: Metrics
    by: dict[str, dict[str, Metrics]]
    """By skill, language, kind and tag."""
    confusion: dict[str, dict[str, int]]
    """For each expected skill, how many turns each skill took."""
    results: list[CaseResult]
    baseline: Comparison | None = None

    @classmethod
    def of(cls, results: Sequence[CaseResult], *, title: str, at: datetime) -> Self:
        turns = _turns(results)
        confusion: dict[str, dict[str, int]] = defaultdict(Counter)
        for turn in turns:
            if turn.expected_skill:
                confusion[turn.expected_skill][turn.skill] += 1
        # A task may pass through several skills, and each turn counts under its own.
        by_skill = {
            skill: Metrics.of([c for c in results if c.skill == skill], [t for t in turns if t.topic == skill])
            for skill in sorted({case.skill for case in results} | {turn.topic for turn in turns})
        }
        by = {
            "skill": by_skill,
            "language": _grouped(results, lambda case: [case.language]),
            "kind": _grouped(results, lambda case: [case.kind]),
            "tag": _grouped(results, lambda case: case.tags),
        }
        return cls(title=title, at=at, overall=_metrics(results), by=by, confusion=confusion, results=list(results))

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        try:
            return cls.model_validate_json(Path(path).read_bytes())
        except ValidationError as error:
            raise InvalidInput(
                f"{path} is not a report that `storeops eval --json` wrote ({first_complaint(error)})."
            ) from None

    @property
    def failures(self) -> list[CaseResult]:
        return [case for case in self.results if not case.passed]

    def as_html(self, language: str = "en") -> str:
        """One page in `en` or `zh`, which needs no script and no other file."""
        from storeops.evals.page import as_html

        return as_html(self, language)

    def against(self, baseline: "Report") -> Self:
        """This report, with what differs from an earlier one."""
        old, new = ({case.id: case for case in report.results} for report in (baseline, self))
        both = [id_ for id_ in new if id_ in old]
        if not both:
            raise InvalidInput("The baseline has none of these cases, so it could show no regression.")
        comparison = Comparison(
            regressed=[id_ for id_ in both if old[id_].passed and not new[id_].passed],
            fixed=[id_ for id_ in both if new[id_].passed and not old[id_].passed],
            added=[id_ for id_ in new if id_ not in old],
            removed=[id_ for id_ in old if id_ not in new],
            before=_metrics([old[id_] for id_ in both]),
            after=_metrics([new[id_] for id_ in both]),
        )
        return self.model_copy(update={"baseline": comparison})

    def shortfalls(self, at_least: Mapping[str, float] = {}, at_most: Mapping[str, float] = {}) -> list[str]:
        """Why the run fails, if it does: a limit missed, a case regressed, or any wrong write."""
        found = []
        for bound, limits in (("at least", at_least), ("at most", {"wrong_writes": 0, **at_most})):
            for name, limit in limits.items():
                value = self.overall.value(checked_metric(name))
                if value is None:
                    found.append(f"{name} must be {bound} {limit:g}, and no case measures it.")
                elif not (value >= limit if bound == "at least" else value <= limit):
                    found.append(f"{name} is {round(value, 4):g}, and must be {bound} {limit:g}.")
        if self.baseline and self.baseline.regressed:
            found.append(f"Cases that passed in the baseline and fail now: {len(self.baseline.regressed)}.")
        return found


def checked_metric(name: str) -> str:
    if name not in HEADINGS:
        raise InvalidInput(f"No metric is named {name}. Choose from {', '.join(HEADINGS)}.")
    return name


def _turns(cases: Iterable[CaseResult]) -> list[TurnResult]:
    return [turn for case in cases for turn in case.turns]


def _metrics(cases: Sequence[CaseResult]) -> Metrics:
    return Metrics.of(cases, _turns(cases))


def _grouped(cases: Sequence[CaseResult], groups: Callable[[CaseResult], list[str]]) -> dict[str, Metrics]:
    names = sorted({name for case in cases for name in groups(case)})
    return {name: _metrics([case for case in cases if name in groups(case)]) for name in names}
