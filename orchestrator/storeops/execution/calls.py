"""One attempt at a tool on a turn's behalf: for whom, until when, and on the tape."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from storeops.core.directory import Member
from storeops.dialogue.caller import Caller
from storeops.dialogue.usage import Usage
from storeops.execution.attempt import Attempt
from storeops.execution.runner import Loop, ToolRunner
from storeops.execution.tape import Tape
from storeops.sdk.registry import Registry
from storeops.sdk.skill import Skill
from storeops.sdk.tool import Call, Step
from storeops.understanding.llm.meter import Meter, metering


@dataclass(slots=True)
class Calls:
    runner: ToolRunner
    registry: Registry
    tape: Tape
    caller: Caller
    usage: Usage
    loop: Loop

    def call_for(self, skill: Skill, member: Member, step: Step[Any], key: str = "") -> Call:
        # An undo's tool need be in no skill's list.
        backend = self.registry.backends.get(step.tool, self.registry.packs[skill.name].backend)
        deadline = time.monotonic() + self.runner.deadline_seconds(step.tool)
        return Call(backend, member, self.caller.now.astimezone(member.store.zone), deadline, key, step.arguments)

    def read(self, skill: Skill, member: Member, step: Step[Any], number: int) -> Attempt:
        earlier = list(self.usage.model_calls)
        # A search may ask a model about its passages, out of what is left of the turn's budget.
        with metering(Meter(self.caller.memory.tokens, earlier[:])) as meter:
            # A change is prepared and checked on fresh values alone.
            call = self.call_for(skill, member, step)
            attempt = self.runner.run(step, call, number, self.loop, use_cache=not skill.change)
        made = tuple(meter.calls[len(earlier) :])
        return attempt.model_copy(update={"model_calls": made}) if made else attempt

    def start_read(self, skill: Skill, member: Member, step: Step[Any]) -> Future[Attempt] | None:
        """Begin the first attempt in another thread, if reads may run side by side."""
        if self.tape.is_playing or not self.runner.settings.parallel_reads:
            return None
        return self.runner.in_background(lambda: self.read(skill, member, step, 1))

    def taped(self, name: str, step: Step[Any], attempt: Callable[[], Attempt]) -> Attempt:
        arguments = to_jsonable_python(step.arguments)
        return self.tape.observe(name, Attempt, attempt, tool=step.tool.name, arguments=arguments)

    def pause_before(self, number: int) -> None:
        if not self.tape.is_playing:
            self.runner.pause_before(number)
