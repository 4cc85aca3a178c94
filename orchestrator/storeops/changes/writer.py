"""One write: journal the intent, call, read back, journal the result."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from storeops.changes.history import Origin
from storeops.core.directory import Member
from storeops.core.machine import State, Trigger
from storeops.core.reply import ToolUse
from storeops.execution.attempt import Attempt, Fault
from storeops.execution.reader import Reader
from storeops.runtime.turn import Turn
from storeops.sdk.say import Say
from storeops.sdk.skill import Skill
from storeops.sdk.tool import Step

Result = TypeVar("Result")

_INTERRUPTED = Attempt(fault=Fault.TIMEOUT, error="its worker stopped", retry=True)


class WriteFailed(BaseException):
    """A write is not known to have landed."""

    def __init__(self, step: Step[Any], attempt: Attempt) -> None:
        self.step, self.attempt = step, attempt


@dataclass(frozen=True)
class Written:
    writer: "Writer"
    step: Step[Any]
    key: str
    result: Any


@dataclass
class Progress:
    """How far one change has got."""

    origin: Origin
    written: list[Written] = field(default_factory=list)
    in_doubt: bool = False
    """A write that is not in `written` may have landed, or may yet."""
    failure: BaseException | None = None
    """What stopped a write. It is kept so that a `commit` that catches it can neither go on nor succeed."""

    def raise_if_failed(self) -> None:
        if self.failure is not None:
            raise self.failure


class Writer(Reader):
    """All that a change can reach while it is committed."""

    def __init__(self, turn: Turn, skill: Skill, member: Member, progress: Progress) -> None:
        super().__init__(turn, skill, member)
        self._progress = progress

    def write(self, step: Step[Result]) -> Result:
        """Run a write tool exactly once, and return what reading it back found.

        If it fails, `commit` ends there and the writes before it are undone.
        """
        progress = self._progress
        progress.raise_if_failed()
        key = f"{self._turn.request.turn_id}-{len(progress.written) + 1}"
        try:
            self._admit(step, writing=True)
            result = self._land(step, key, undoing=False)
        except BaseException as failure:
            progress.failure = failure
            raise
        progress.written.append(Written(self, step, key, result))
        return result

    def can_reach(self, member: Member) -> bool:
        """False if the channel in use has no address for them. With no channel, messages wait for one."""
        notifier, probe = self._turn.services.notifier, self._turn.message_to(member, "", "")
        return self._turn.tape.observe("reach", bool, lambda: notifier is None or notifier.reaches(probe))

    def send(self, to: Member, subject: Say, text: Say) -> None:
        """Queue a message. It goes out once the whole change is made, and not otherwise."""
        self._turn.notify(to, subject.of_skill(self._skill.name), text.of_skill(self._skill.name))

    def read(self, step: Step[Result]) -> Result:
        self._enter(step.tool.name)
        return super().read(step)

    def _undo(self, written: Written) -> bool:
        reverse = written.step.tool.undo
        if reverse is not None:
            self._land(reverse(written.result, **written.step.arguments), f"{written.key}-undo", undoing=True)
        return reverse is not None

    def _enter(self, reason: str) -> None:
        if self._turn.trail.state != State.TOOL_EXECUTING:
            self._turn.trail.fire(Trigger.EXECUTE, reason)

    def _land(self, step: Step[Result], key: str, *, undoing: bool) -> Result:
        turn, tool = self._turn, step.tool
        self._enter(f"undo by {tool.name}" if undoing else tool.name)
        may_still_land, number, attempts = False, 0, self._runner.attempts(tool)
        while True:
            number += 1
            self._journal("intent", step, key)
            self._progress.in_doubt = True
            attempt = self._observe("write", step, lambda: self._try(step, key, number, undoing))  # noqa: B023
            turn.trail.fire(Trigger.VERIFY, tool.name)
            found = self._observe("read_back", step, lambda: self._read_back(step, key, attempt))  # noqa: B023
            if turn.check(f"read-back of {key}", found.result is not None):
                self._journal("landed", step, key)
                turn.tools.append(ToolUse(name=tool.name, write=True, ok=True))
                result = found.result_of(tool)
                self._progress.in_doubt = False
                return result

            # No later attempt settles an earlier one: many services reject a key that they are busy with.
            may_still_land = may_still_land or attempt.is_unsettled
            attempts += attempt == _INTERRUPTED and tool.keyed
            if not attempt.retry or number >= attempts:
                turn.tools.append(ToolUse(name=tool.name, write=True, ok=False))
                cannot_look = found.fault is not None and not (attempt.fault is Fault.REJECTED and number == 1)
                self._progress.in_doubt = may_still_land or cannot_look
                raise WriteFailed(step, attempt)
            turn.trail.fire(Trigger.FAIL, f"{tool.name}: {attempt.error}")
            self._retry(step, number + 1)

    def _try(self, step: Step[Any], key: str, number: int, undoing: bool) -> Attempt:
        if self._turn.tape.has_just_resumed:
            return _INTERRUPTED  # It may have been made, so look before trying again.
        call, loop = self._call(step, key), self._turn.loop
        return self._runner.run_unguarded(step, call, loop) if undoing else self._runner.run(step, call, number, loop)

    def _read_back(self, step: Step[Any], key: str, attempt: Attempt) -> Attempt:
        found = Attempt()
        if attempt.fault in (Fault.PAUSED, Fault.THROTTLED):
            return found
        for number in range(1, self._turn.settings.tools.attempts + 1):
            if number > 1:
                self._runner.pause_before(number)
            found = self._runner.read_back(step.tool, self._call(step, key), self._turn.loop)
            if not found.retry:
                break
        return found

    def _journal(self, stage: str, step: Step[Any], key: str) -> None:
        turn = self._turn
        is_new = not turn.tape.is_playing
        turn.tape.observe("journal", None, lambda: None, stage=stage, tool=step.tool.name, key=key)
        if is_new and turn.recorder:
            turn.recorder.journal(turn, self._runner.deadline_seconds(step.tool))
