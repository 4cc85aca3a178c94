"""A skill is a function from typed slots to an answer, a question or a frozen change."""

import hashlib
import inspect
import json
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Self, get_type_hints

from pydantic import BaseModel, create_model

from storeops.core.errors import ConfigurationError
from storeops.core.frozen import Frozen
from storeops.sdk.lines import ProposedLines
from storeops.sdk.reader import Reader, Writer
from storeops.sdk.say import Answer, Denial, Moved, Proposal, Refusal, Say
from storeops.sdk.slot import Slot
from storeops.sdk.slot_types import IN_STORE, Named, WholeText
from storeops.sdk.tool import Tool

_WHERE = Annotated[str, Named("store", description="the store that it is meant for, if one is named", carries=False)]
Verdict = Proposal | Refusal | Denial | Moved


class Made(Frozen):
    """What came of a change's `commit`, as JSON: whatever was known only once it was written."""

    turn_id: str
    at: datetime
    data: dict[str, Any]
    """That of its `Answer`."""
    keys: list[str]
    """Each write's `call.key`, in order."""
    results: list[Any]
    """What each write returned."""


class Change(Frozen):
    """Exactly what will be written: deltas, absolute dates, and the values that it relies on.

    Its fields are all that `commit` can see, and the user's yes is bound to their digest.
    """

    @abstractmethod
    def check(self, reader: Reader) -> Verdict:
        """Test the business rules and show the change. Runs before confirmation, at the yes and at approval."""

    @abstractmethod
    def commit(self, writer: Writer) -> Answer:
        """Write. After a crash this runs again from the top, and finished steps return what they did before."""

    def as_lines(self) -> ProposedLines | None:
        """Override this to let a form change or remove a line. The skill then runs again on the lines that stay."""
        return None

    def inverse(self, reader: Reader, made: Made) -> "Change | Refusal":
        """The change that takes this one back. It is checked and committed with this skill's tools and templates."""
        return Refusal("no_inverse" if made.keys else "only_messages").of_skill("change_undo")

    def difference(self, reader: Reader, earlier: Self, made: Made) -> "Sequence[Change] | Refusal | None":
        """The changes that put `earlier` right, when this one is what was meant. None if it cannot tell."""
        return None


def digest_of(skill: str, change: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps([skill, change], sort_keys=True).encode()).hexdigest()


@dataclass(eq=False)
class Skill:
    name: str
    prepare: Callable[..., Say | Change]
    permission: str
    tools: tuple[Tool[..., Any], ...]
    change: type[Change] | None
    covers: tuple[str, ...]
    passages: bool

    @cached_property
    def slots(self) -> dict[str, Slot]:
        """Those declared and, if none of them takes a store, one for the store in which the request is meant."""
        slots = {
            name: Slot.declared(self.name, name, annotation, required=default is ...)
            for name, (annotation, default) in self._fields.items()
        }
        if not any("store" in slot.kinds or isinstance(slot, WholeText) for slot in slots.values()):
            slots[IN_STORE] = Slot.declared(self.name, IN_STORE, _WHERE, required=False)
        return slots

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(kind for slot in self.slots.values() for kind in slot.kinds)

    @cached_property
    def model(self) -> type[BaseModel]:
        return create_model(self.name, **self._fields)

    @cached_property
    def _fields(self) -> dict[str, Any]:
        hints = get_type_hints(self.prepare, include_extras=True)
        parameters = list(inspect.signature(self.prepare).parameters.values())[1:]
        return {p.name: (hints.get(p.name), ... if p.default is p.empty else p.default) for p in parameters}


def skill(
    permission: str,
    *,
    tools: Sequence[Tool[..., Any]] = (),
    change: type[Change] | None = None,
    covers: Sequence[str] = (),
    passages: bool = False,
) -> Callable[[Callable[..., Say | Change]], Skill]:
    """Declare a skill. The function takes a `Reader`, then its slots, and may only read.

    `tools` are all that it may call. `change` is the kind of change that it may return.
    `covers` names questions that are part of this job, so that "there are 2 left, order more" is one request.
    With `passages`, the documents are searched alongside its reads, for `reader.passages`.
    """

    def declare(prepare: Callable[..., Say | Change]) -> Skill:
        if change is None and any(tool.writes for tool in tools):
            raise ConfigurationError(f"{prepare.__name__} lists a write tool, so it must declare its `change`.")
        return Skill(prepare.__name__, prepare, permission, tuple(tools), change, tuple(covers), passages)

    return declare
