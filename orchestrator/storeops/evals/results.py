"""What happened in one case."""

from storeops.core.frozen import Frozen
from storeops.core.reply import Outcome

NO_SKILL = "none"


class TurnResult(Frozen):
    said: str
    replied: str
    outcome: Outcome
    skill: str
    expected_skill: str | None
    """None if the case does not say."""
    topic: str
    """The skill that it counts under: the expected one, or else the one expected last."""
    slots_expected: int
    wrong_slots: list[str]
    missed_calls: list[str] | None
    """None if the case asks for no call."""
    false_calls: list[str] | None
    """None if the case forbids none."""
    faults_met: list[str]
    model_calls: int
    tokens: int
    milliseconds: float
    problems: list[str]
    replay_differences: list[str] | None
    """None if it was not replayed."""
    is_declined: bool = False
    """The reply shows that the request was not served."""


class CaseResult(Frozen):
    id: str
    kind: str
    skill: str
    language: str
    tags: list[str]
    turns: list[TurnResult]
    """Up to the first that went wrong, because nobody would say yes to such a reply."""
    wrong_writes: list[str]
    missed_writes: list[str]

    @property
    def problems(self) -> list[str]:
        return [
            *(f"“{turn.said}”: {problem}" for turn in self.turns for problem in turn.problems),
            *(f"“{t.said}”: replay differs in {d}" for t in self.turns for d in t.replay_differences or ()),
            *(f"WRONG WRITE {write}" for write in self.wrong_writes),
            *(f"did not change {write}" for write in self.missed_writes),
        ]

    @property
    def passed(self) -> bool:
        return not self.problems

    @property
    def misled(self) -> bool:
        """It failed with no sign of that for the user. Any other failure was declined."""
        last = self.turns[-1]
        return not self.passed and not (last.problems and last.is_declined and not self.wrong_writes)
