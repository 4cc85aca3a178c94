"""Running cases."""

import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Self

from storeops.core.errors import InvalidInput
from storeops.core.reply import Reply
from storeops.evals import judging
from storeops.evals.cases import MODEL, Case, CaseTurn
from storeops.evals.report import Report
from storeops.evals.results import NO_SKILL, CaseResult, TurnResult
from storeops.evals.sandbox import Sandbox
from storeops.language.text import language_of
from storeops.runtime.orchestrator import Orchestrator


class Evaluator:
    """Runs one case at a time, each on a copy of the store as it stood when this was made.

    With `replay`, a turn also fails unless it replays identically from its record.
    """

    def __init__(self, assistant: Orchestrator, *, replay: bool = False) -> None:
        self._sandbox, self._replay = Sandbox(assistant), replay
        self._is_soiled = False

    def run(self, case: Case) -> CaseResult:
        sandbox = self._sandbox
        sandbox.reset(backends=self._is_soiled)
        self._is_soiled = True
        began = case.now or sandbox.assistant.clock()
        # One moment for both, so that what lapses by itself is not taken for a write.
        ended = case.turns[-1].now or began
        before = sandbox.untouched(ended)
        turns, replies = zip(*self._converse(case, began), strict=True)
        after = sandbox.snapshot(ended)
        self._is_soiled = before != after or any(use.write for reply in replies for use in reply.tools)
        wrong, missed = judging.compare_rows(case.changes, before, after)
        return CaseResult(
            id=case.id,
            kind=case.kind,
            skill=next(filter(None, (turn.expect.skill for turn in case.turns)), NO_SKILL),
            language=next(filter(None, (language_of(turn.say) for turn in case.turns)), "none"),
            tags=[*case.tags, *filter(None, [case.job])],
            turns=list(turns),
            wrong_writes=wrong,
            missed_writes=[] if turns[-1].problems else missed,
        )

    def close(self) -> None:
        self._sandbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _converse(self, case: Case, began: datetime) -> Iterator[tuple[TurnResult, Reply]]:
        approval_id, topic = "", NO_SKILL
        for turn in case.turns:
            text = turn.say.replace("{approval_id}", approval_id)
            if turn.expect.names_intent:
                topic = turn.expect.skill or NO_SKILL
            self._sandbox.faults.arm(turn.faults)
            started = time.perf_counter()
            reply = self._sandbox.assistant.handle(
                text,
                user_id=turn.user or case.user,
                store_id=case.store,
                conversation_id=case.id,
                now=turn.now or began,
            )
            result = self._judge(turn, topic, reply, time.perf_counter() - started)
            yield result, reply
            if result.problems:
                return
            approval_id = str(reply.data.get("approval_id") or approval_id)

    def _judge(self, turn: CaseTurn, topic: str, reply: Reply, seconds: float) -> TurnResult:
        expect, audit = turn.expect, self._sandbox.assistant.audit
        record = audit.show(reply.turn_id) if reply.model_calls else None
        forbids_calls = expect.never_tools or expect.tools == []
        return TurnResult(
            said=turn.say,
            replied=reply.text,
            outcome=reply.outcome,
            skill=reply.skill or NO_SKILL,
            expected_skill=topic if expect.names_intent else None,
            topic=topic,
            slots_expected=len(expect.slots),
            wrong_slots=judging.wrong_slots(expect, reply),
            missed_calls=judging.missed_calls(expect, reply) if expect.tools else None,
            false_calls=judging.false_calls(expect, reply) if forbids_calls else None,
            faults_met=sorted(self._sandbox.faults.met),
            model_calls=reply.model_calls,
            tokens=sum(c.prompt_tokens + c.completion_tokens for c in record.model_calls) if record else 0,
            milliseconds=round(seconds * 1000, 2),
            problems=[*judging.problems_with(expect, reply)] or [*self._idle_checks(turn)],
            replay_differences=[found.what for found in audit.replay(reply.turn_id).differences]
            if self._replay
            else None,
            is_declined=judging.is_declined(reply),
        )

    def _idle_checks(self, turn: CaseTurn) -> Iterator[str]:
        """Where a turn passed only because what it was meant to test never came up."""
        sandbox = self._sandbox
        # Whether a model is asked depends on the settings, which a case cannot know.
        for name in sorted(turn.faults.keys() - sandbox.faults.met - {MODEL}):
            yield f"{name} was never called, so its fault tested nothing"
        for name in sorted(set(turn.expect.never_tools) - sandbox.tool_names):
            yield f"never_tools names {name}, which is no tool"


def evaluate(assistant: Orchestrator, cases: Iterable[Case], *, title: str = "Evals", replay: bool = False) -> Report:
    """Run every case on a throwaway copy of the assistant's store."""
    with Evaluator(assistant, replay=replay) as evaluator:
        results = [evaluator.run(case) for case in cases]
    if not results:
        raise InvalidInput("There is no case to run.")
    return Report.of(results, title=title, at=datetime.now(UTC))
