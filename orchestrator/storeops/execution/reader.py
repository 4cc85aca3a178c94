"""The `Reader` that a skill is handed. `sdk/reader.py` says what each method promises."""

from concurrent.futures import Future
from datetime import datetime
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from pydantic_core import to_jsonable_python

from storeops.core.directory import Member
from storeops.dialogue.draft import Draft
from storeops.dialogue.topics import Topics
from storeops.execution.attempt import Attempt
from storeops.execution.gate import Gate
from storeops.execution.staff import Staff
from storeops.language.mention import Mention
from storeops.sdk.documents import Passage
from storeops.sdk.reader import Reader
from storeops.sdk.say import Say
from storeops.sdk.skill import Skill
from storeops.sdk.tool import Step

Result = TypeVar("Result")


class Reach(NamedTuple):
    """The parts of a turn that a skill reaches through its reader."""

    gate: Gate
    staff: Staff
    draft: Draft
    topics: Topics


class SkillReader(Reader):
    def __init__(self, reach: Reach, skill: Skill, member: Member) -> None:
        super().__init__(member)
        self.reach, self._skill = reach, skill
        self._gate, self._calls = reach.gate, reach.gate.calls
        self._under_way: dict[int, Future[Attempt] | None] = {}
        # Not a cached_property, which on Python 3.11 would make every turn's search wait for one lock.
        self._passages: list[Passage] | None = None
        if skill.passages and self.may(self._gate.search.permission):
            self._start(self._search_step)

    @property
    def now(self) -> datetime:
        return self._calls.caller.now.astimezone(self.store.zone)

    @property
    def language(self) -> str:
        return self.reach.draft.language

    @property
    def settings(self) -> Any:
        return self._calls.registry.packs[self._skill.name].settings

    @property
    def passages(self) -> list[Passage]:
        if self._passages is None:
            self._passages = self.read(self._search_step) if self.may(self._gate.search.permission) else []
        return self._passages

    @property
    def asked_before(self) -> str:
        last = self._calls.caller.memory.frame
        return last.words if last and last.skill == self._skill.name else ""

    def read(self, step: Step[Result]) -> Result:
        self._gate.admit(self._skill, self.member, step, writing=False)
        return self._gate.read(step, partial(self._attempt, step))

    def settle(self, **slots: Any) -> None:
        draft = self.reach.draft
        draft.slots = {name: value for name, value in (draft.slots | slots).items() if value is not None}

    def mention(self, kind: str, labels: dict[str, str]) -> None:
        named = [Mention(kind=kind, text=label, value=id_, label=label) for id_, label in labels.items()]
        self.reach.topics.mention(named)

    def offer(self, label: Say, skill: str, /, **slots: Any) -> None:
        command = {"do": "start", "skill": skill, "slots": to_jsonable_python(slots)}
        self.reach.draft.offer(skill, label, command)

    @property
    def is_correction(self) -> bool:
        frame = self.reach.draft.frame
        return bool(frame and frame.corrects)

    @property
    def page(self) -> int:
        frame = self.reach.draft.frame
        return frame.page if frame else 0

    def find_person(self, user_id: str) -> Member | None:
        found = self.reach.staff.members(lambda _: True, user_id=user_id)
        return min(found, key=lambda member: member.store.id != self.store.id, default=None)

    def own_stores(self) -> list[str]:
        permission = self._skill.permission
        found = self.reach.staff.members(lambda member: permission in member.permissions, user_id=self.member.user_id)
        return sorted(member.store.id for member in found)

    def store_name(self, store_id: str) -> str:
        return self.store.name if store_id == self.store.id else self.reach.staff.store_name(store_id)

    @cached_property
    def _search_step(self) -> Step[Any]:
        frame = self.reach.draft.frame
        return self._gate.search(frame.words if frame else "")

    def _start_together(self, steps: tuple[Step[Any], ...]) -> None:
        for step in steps:
            self._gate.admit(self._skill, self.member, step, writing=False, count=len(steps))
        for step in steps[1:]:
            self._start(step)

    def _start(self, step: Step[Any]) -> None:
        self._under_way[id(step)] = self._calls.start_read(self._skill, self.member, step)

    def _attempt(self, step: Step[Any], number: int) -> Attempt:
        started = self._under_way.pop(id(step), None)
        return started.result() if started else self._calls.read(self._skill, self.member, step, number)
