"""One write: journal the intent, call, read back, journal the result."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from storeops.audit.history import Origin
from storeops.changes.effects import Committed, Effect, Stored
from storeops.changes.outgoing import Outgoing
from storeops.core.directory import Member
from storeops.core.reply import ToolUse
from storeops.execution.attempt import Attempt, Fault
from storeops.execution.reader import Reach, SkillReader
from storeops.sdk.reader import Writer
from storeops.sdk.say import Answer, Say
from storeops.sdk.skill import Change, Made, Skill
from storeops.sdk.tool import Step

Result = TypeVar("Result")
Journal = Callable[[float], None]
"""Makes the tape durable up to here, and holds the lease for a step of so many seconds."""

_INTERRUPTED = Attempt(fault=Fault.TIMEOUT, error="its worker stopped", retry=True)


class WriteFailed(BaseException):
    """A write is not known to have landed."""

    def __init__(self, step: Step[Any], attempt: Attempt) -> None:
        self.step, self.attempt = step, attempt


@dataclass(frozen=True)
class Written:
    writer: "ChangeWriter"
    step: Step[Any]
    key: str
    result: Any


@dataclass
class Progress:
    """How far one change has got."""

    proposal_id: str
    origin: Origin
    store_id: str
    """Whose history it goes into."""
    effect: Effect = field(default_factory=Effect)
    written: list[Written] = field(default_factory=list)
    in_doubt: bool = False
    """A write that is not in `written` may have landed, or may yet."""
    failure: BaseException | None = None
    """What stopped a write. It is kept so that a `commit` that catches it can neither go on nor succeed."""

    def raise_if_failed(self) -> None:
        if self.failure is not None:
            raise self.failure


class ChangeWriter(SkillReader, Writer):
    def __init__(
        self, reach: Reach, skill: Skill, member: Member, progress: Progress, outgoing: Outgoing, journal: Journal
    ) -> None:
        super().__init__(reach, skill, member)
        self.progress, self.outgoing, self._journal = progress, outgoing, journal
        self._tape, self._runner = self._calls.tape, self._calls.runner

    def acting_as(self, skill: Skill, member: Member) -> "ChangeWriter":
        """A writer for another's change, whose writes are part of this one."""
        return ChangeWriter(self.reach, skill, member, self.progress, self.outgoing, self._journal)

    def carry_out(self, change: Change) -> Answer:
        """Commit it, and keep what its inverse will need. One that only carries out others keeps nothing itself."""
        progress, caller = self.progress, self._calls.caller
        effect, first = progress.effect, len(progress.written)
        answer = change.commit(self)
        if progress.effect is effect:
            written = progress.written[first:]
            made = Made(
                turn_id=caller.request.turn_id,
                at=self.now,
                data=to_jsonable_python(answer.data),
                keys=[each.key for each in written],
                results=[each.step.tool.output.dump_python(each.result, mode="json") for each in written],
            )
            progress.effect = Effect(parts=[*effect.parts, Committed(change=Stored.of(change, self._skill), made=made)])
        return answer

    def write(self, step: Step[Result]) -> Result:
        progress = self.progress
        progress.raise_if_failed()
        key = f"{self._calls.caller.request.turn_id}-{len(progress.written) + 1}"
        try:
            self._gate.admit(self._skill, self.member, step, writing=True)
            result = self._land(step, key, undoing=False)
        except BaseException as failure:
            progress.failure = failure
            raise
        progress.written.append(Written(self, step, key, result))
        return result

    def can_reach(self, member: Member) -> bool:
        return self._tape.observe("reach", bool, lambda: self.outgoing.reaches(member))

    def send(self, to: Member, subject: Say, text: Say) -> None:
        self.outgoing.notify(to, subject.of_skill(self._skill.name), text.of_skill(self._skill.name))

    def read(self, step: Step[Result]) -> Result:
        self._gate.enter(self.progress.proposal_id, step.tool.name)
        return super().read(step)

    def undo(self, written: Written) -> bool:
        reverse = written.step.tool.undo
        if reverse is not None:
            self._land(reverse(written.result, **written.step.arguments), f"{written.key}-undo", undoing=True)
        return reverse is not None

    def _land(self, step: Step[Result], key: str, *, undoing: bool) -> Result:
        gate, taped, tool = self._gate, self._calls.taped, step.tool
        gate.enter(self.progress.proposal_id, f"undo by {tool.name}" if undoing else tool.name)
        may_still_land, number, attempts = False, 0, self._runner.attempts(tool)
        while True:
            number += 1
            self._note("intent", step, key)
            self.progress.in_doubt = True
            attempt = taped("write", step, lambda: self._try(step, key, number, undoing))  # noqa: B023
            gate.verify(step)
            found = taped("read_back", step, lambda: self._read_back(step, key, attempt))  # noqa: B023
            if gate.accepts(key, found):
                self._note("landed", step, key)
                gate.usage.tools.append(ToolUse(name=tool.name, write=True, ok=True))
                result = found.result_of(tool)
                self.progress.in_doubt = False
                return result

            # No later attempt settles an earlier one: many services reject a key that they are busy with.
            may_still_land = may_still_land or attempt.is_unsettled
            attempts += attempt == _INTERRUPTED and tool.keyed
            if not attempt.retry or number >= attempts:
                gate.usage.tools.append(ToolUse(name=tool.name, write=True, ok=False))
                cannot_look = found.fault is not None and not (attempt.fault is Fault.REJECTED and number == 1)
                self.progress.in_doubt = may_still_land or cannot_look
                raise WriteFailed(step, attempt)
            gate.fail(step, attempt)
            gate.retry(step, number + 1)

    def _try(self, step: Step[Any], key: str, number: int, undoing: bool) -> Attempt:
        if self._tape.has_just_resumed:
            return _INTERRUPTED  # It may have been made, so look before trying again.
        call, loop = self._calls.call_for(self._skill, self.member, step, key), self._calls.loop
        return self._runner.run_unguarded(step, call, loop) if undoing else self._runner.run(step, call, number, loop)

    def _read_back(self, step: Step[Any], key: str, attempt: Attempt) -> Attempt:
        found = Attempt()
        if attempt.fault in (Fault.PAUSED, Fault.THROTTLED):
            return found
        for number in range(1, self._runner.settings.attempts + 1):
            if number > 1:
                self._runner.pause_before(number)
            call = self._calls.call_for(self._skill, self.member, step, key)
            found = self._runner.read_back(step.tool, call, self._calls.loop)
            if not found.retry:
                break
        return found

    def _note(self, stage: str, step: Step[Any], key: str) -> None:
        is_new = not self._tape.is_playing
        self._tape.observe("journal", None, lambda: None, stage=stage, tool=step.tool.name, key=key)
        if is_new:
            self._journal(self._runner.deadline_seconds(step.tool))
