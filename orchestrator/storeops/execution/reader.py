"""All that a skill can reach while it only reads."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from datetime import date, datetime
from functools import cached_property
from typing import Any, TypeVar, overload

from pydantic_core import to_jsonable_python

from storeops.builtin.tools import knowledge_search
from storeops.core.directory import Member, Store
from storeops.core.errors import ConfigurationError
from storeops.core.machine import Trigger
from storeops.core.reply import Outcome, ToolUse
from storeops.execution import permissions
from storeops.execution.attempt import Attempt, Fault
from storeops.execution.stop import Stop
from storeops.knowledge.records import Passage
from storeops.language.mention import Mention
from storeops.runtime.turn import Turn
from storeops.sdk.say import Say
from storeops.sdk.skill import Skill
from storeops.sdk.tool import Call, Step
from storeops.understanding.llm.meter import Meter, metering

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")


class Reader:
    def __init__(self, turn: Turn, skill: Skill, member: Member) -> None:
        self._turn, self._skill, self.member = turn, skill, member
        self._runner = turn.services.tools
        self._under_way: dict[int, Future[Attempt]] = {}
        # Not a cached_property, which on Python 3.11 would make every turn's search wait for one lock.
        self._passages: list[Passage] | None = None
        if skill.passages and self.may(knowledge_search.permission):
            self._start(self._search_step)

    @property
    def store(self) -> Store:
        return self.member.store

    @property
    def now(self) -> datetime:
        return self._turn.now.astimezone(self.store.zone)

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def settings(self) -> Any:
        """Those of the skill's pack."""
        return self._turn.registry.packs[self._skill.name].settings

    def may(self, permission: str) -> bool:
        return permission in self.member.permissions

    def read(self, step: Step[A]) -> A:
        """Run a read tool within its limits. If it fails for good, the turn ends and says so."""
        self._admit(step, writing=False)
        for number in range(1, self._runner.attempts(step.tool) + 1):
            if number > 1:
                self._retry(step, number)
            attempt = self._observe("read", step, lambda: self._attempt(step, number))  # noqa: B023
            self._turn.model_calls += attempt.model_calls
            if attempt.fault is None:
                self._turn.tools.append(ToolUse(name=step.tool.name, write=False, ok=True))
                self._turn.check(f"schema of {step.tool.name}", True)
                return attempt.result_of(step.tool)
            if attempt.fault is Fault.INVALID:
                self._turn.trail.fire(Trigger.VERIFY, step.tool.name)
                self._turn.check(f"schema of {step.tool.name}", False)
            self._turn.trail.fire(Trigger.FAIL, f"{step.tool.name}: {attempt.error}")
            if not attempt.retry:
                break
        self._turn.tools.append(ToolUse(name=step.tool.name, write=False, ok=False))
        raise Stop(Outcome.FAILED, Say("tool_failed", tool=step.tool.name, attempt=attempt))

    @overload
    def gather(self, a: Step[A], b: Step[B], /) -> tuple[A, B]: ...
    @overload
    def gather(self, a: Step[A], b: Step[B], c: Step[C], /) -> tuple[A, B, C]: ...
    @overload
    def gather(self, *steps: Step[Any]) -> tuple[Any, ...]: ...
    def gather(self, *steps: Step[Any]) -> tuple[Any, ...]:
        """Run independent reads side by side, all but the first in other threads."""
        for step in steps:
            self._admit(step, writing=False, count=len(steps))
        for step in steps[1:]:
            self._start(step)
        return tuple(self.read(step) for step in steps)

    @property
    def passages(self) -> list[Passage]:
        """What the documents say about the request, for a skill declared with `passages=True`."""
        if self._passages is None:
            self._passages = self.read(self._search_step) if self.may(knowledge_search.permission) else []
        return self._passages

    def settle(self, **slots: Any) -> None:
        """Put in the reply what slots came to, such as a default or a converted unit. None removes."""
        merged = self._turn.slots | slots
        self._turn.slots = {name: value for name, value in merged.items() if value is not None}

    def mention(self, kind: str, labels: dict[str, str]) -> None:
        """Name things, by id, that the user may next call "it"."""
        self._turn.mention([Mention(kind=kind, text=label, value=id_, label=label) for id_, label in labels.items()])

    def find_person(self, user_id: str) -> Member | None:
        """Someone anywhere in the chain, as a member of this store if they are one."""
        found = self._turn.find_members(lambda _: True, user_id=user_id)
        return min(found, key=lambda member: member.store.id != self.store.id, default=None)

    def own_stores(self) -> list[str]:
        """Every store in which this user may use this skill."""
        found = self._turn.find_members(lambda m: self._skill.permission in m.permissions, user_id=self.member.user_id)
        return sorted(member.store.id for member in found)

    def store_name(self, store_id: str) -> str:
        if store_id == self.store.id:
            return self.store.name
        stores = self._turn.services.directory.stores
        return self._turn.tape.observe("store", str, lambda: {s.id: s.name for s in stores()}.get(store_id, store_id))

    @property
    def language(self) -> str:
        """The one that the reply will be in, such as "zh"."""
        return self._turn.language

    @cached_property
    def _search_step(self) -> Step[Any]:
        return knowledge_search(self._turn.frame.words if self._turn.frame else "")

    def _admit(self, step: Step[Any], *, writing: bool, count: int = 1) -> None:
        tool, limit = step.tool, self._turn.settings.tools.max_steps
        if tool not in self._skill.tools and not (self._skill.passages and tool is knowledge_search):
            raise ConfigurationError(f"{self._skill.name} does not list the tool {tool.name}.")
        if tool.writes != writing:
            raise ConfigurationError(f"Reads go through `read`, and writes through `write` in `commit`: {tool.name}.")
        if len(self._turn.tools) + count > limit:
            raise Stop(Outcome.FAILED, Say("too_many_steps", limit=limit))
        permissions.require_tool(self._turn, self.member, step)

    def _start(self, step: Step[Any]) -> None:
        if self._turn.settings.tools.parallel_reads and not self._turn.tape.is_playing:
            self._under_way[id(step)] = self._runner.in_background(lambda: self._run(step, 1))

    def _attempt(self, step: Step[Any], number: int) -> Attempt:
        started = self._under_way.pop(id(step), None)
        return started.result() if started else self._run(step, number)

    def _run(self, step: Step[Any], number: int) -> Attempt:
        turn, earlier = self._turn, len(self._turn.model_calls)
        # A search may ask a model about its passages, out of what is left of the turn's budget.
        with metering(Meter(turn.memory.tokens, turn.model_calls[:earlier])) as meter:
            # A change is prepared and checked on fresh values alone.
            attempt = self._runner.run(step, self._call(step), number, turn.loop, use_cache=not self._skill.change)
        return attempt.model_copy(update={"model_calls": tuple(meter.calls[earlier:])})

    def _call(self, step: Step[Any], key: str = "") -> Call:
        registry = self._turn.registry
        # An undo's tool need be in no skill's list.
        backend = registry.backends.get(step.tool, registry.packs[self._skill.name].backend)
        deadline = time.monotonic() + self._runner.deadline_seconds(step.tool)
        return Call(backend, self.member, self.now, deadline, key, step.arguments)

    def _observe(self, name: str, step: Step[Any], attempt: Callable[[], Attempt]) -> Attempt:
        arguments = to_jsonable_python(step.arguments)
        return self._turn.tape.observe(name, Attempt, attempt, tool=step.tool.name, arguments=arguments)

    def _retry(self, step: Step[Any], number: int) -> None:
        if not self._turn.tape.is_playing:
            self._runner.pause_before(number)
        self._turn.trail.fire(Trigger.EXECUTE, f"attempt {number} at {step.tool.name}")
