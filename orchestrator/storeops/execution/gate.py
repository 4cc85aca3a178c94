"""The gate that every tool call passes. Beside the loop, only this moves the machine.

A skill is plain code, which calls its tools in the middle of a handler's work. So for the length of a call the
gate takes the machine to TOOL_EXECUTING and VERIFYING, and through FAIL_HANDLING for a retry.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from storeops.core.checks import Checks
from storeops.core.directory import Member
from storeops.core.errors import ConfigurationError
from storeops.core.machine import State, Trail, Trigger
from storeops.core.reply import Outcome, ToolUse
from storeops.dialogue.usage import Usage
from storeops.execution.attempt import Attempt, Fault
from storeops.execution.calls import Calls
from storeops.execution.permissions import Permissions
from storeops.execution.stop import Stop
from storeops.sdk.say import Say
from storeops.sdk.skill import Skill
from storeops.sdk.tool import Step, Tool

Result = TypeVar("Result")


@dataclass(slots=True)
class Gate:
    trail: Trail
    permissions: Permissions
    calls: Calls
    checks: Checks
    usage: Usage
    search: Tool[[str], Any]
    """The documents' search, which a skill with `passages` need not list."""

    def admit(self, skill: Skill, member: Member, step: Step[Any], *, writing: bool, count: int = 1) -> None:
        tool, limit = step.tool, self.calls.runner.settings.max_steps
        if tool not in skill.tools and not (skill.passages and tool is self.search):
            raise ConfigurationError(f"{skill.name} does not list the tool {tool.name}.")
        if tool.writes != writing:
            raise ConfigurationError(f"Reads go through `read`, and writes through `write` in `commit`: {tool.name}.")
        if len(self.usage.tools) + count > limit:
            raise Stop(Outcome.FAILED, Say("too_many_steps", limit=limit))
        self.permissions.require_tool(member, step)

    def read(self, step: Step[Result], make_attempt: Callable[[int], Attempt]) -> Result:
        """Reads that succeed stay in TOOL_EXECUTING, and go to VERIFYING together once the skill has finished."""
        tool = step.tool
        for number in range(1, self.calls.runner.attempts(tool) + 1):
            if number > 1:
                self.retry(step, number)
            attempt = self.calls.taped("read", step, partial(make_attempt, number))
            self.usage.model_calls += attempt.model_calls
            if attempt.fault is None:
                self.usage.tools.append(ToolUse(name=tool.name, write=False, ok=True))
                self._judge(f"schema of {tool.name}", True)
                return attempt.result_of(tool)
            if attempt.fault is Fault.INVALID:
                self.verify(step)
                self._judge(f"schema of {tool.name}", False)
            self.fail(step, attempt)
            if not attempt.retry:
                break
        self.usage.tools.append(ToolUse(name=tool.name, write=False, ok=False))
        raise Stop(Outcome.FAILED, Say("tool_failed", tool=tool.name, attempt=attempt))

    def enter(self, proposal_id: str, reason: str) -> None:
        """Go to TOOL_EXECUTING for a step of a change, which the table allows only after a yes to it."""
        self.trail.facts.proposal = proposal_id
        if self.trail.state != State.TOOL_EXECUTING:
            self.trail.fire(Trigger.EXECUTE, reason)

    def verify(self, step: Step[Any]) -> None:
        self.trail.facts.unverified = True
        self.trail.fire(Trigger.VERIFY, step.tool.name)

    def accepts(self, key: str, found: Attempt) -> bool:
        """Whether the table lets a write be claimed, given what reading it back found."""
        self._judge(f"read-back of {key}", found.result is not None)
        return not self.trail.unmet(Trigger.ANSWER)

    def rule_out_write(self) -> None:
        """The last write is known not to have landed, and that may be said."""
        self.trail.facts.unverified = False

    def fail(self, step: Step[Any], attempt: Attempt) -> None:
        self.trail.fire(Trigger.FAIL, f"{step.tool.name}: {attempt.error}")

    def retry(self, step: Step[Any], number: int) -> None:
        self.calls.pause_before(number)
        self.trail.fire(Trigger.EXECUTE, f"attempt {number} at {step.tool.name}")

    def leave(self) -> None:
        """Come back to VERIFYING after a change's last step. Raises, while it can be undone, if it may not answer."""
        if self.trail.state == State.TOOL_EXECUTING:
            self.trail.fire(Trigger.VERIFY, "reads finished")
        self.trail.require(Trigger.ANSWER)

    def _judge(self, check: str, passed: bool) -> None:
        self.trail.facts.unverified = not self.checks.note(check, passed)
