"""A tool is one typed function that reads or writes. Calling it makes a step, which the engine runs."""

import inspect
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypedDict, Unpack, get_type_hints, overload

from pydantic import TypeAdapter
from typing_extensions import TypeVar

from storeops.core.directory import Member

Backend = TypeVar("Backend", default=Any, covariant=True)
Params = ParamSpec("Params")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Call(Generic[Backend]):
    """A tool's first argument: who is asking, where, and how long the tool may take."""

    backend: Backend
    member: Member
    now: datetime
    """In the store's time zone."""
    deadline: float
    """On the clock of `time.monotonic`."""
    key: str = ""
    """A write's idempotency key: the same for every attempt at one step of one change."""
    arguments: Mapping[str, Any] = field(default_factory=dict)

    @property
    def store_id(self) -> str:
        return self.member.store.id

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0.0)


class Limits(TypedDict, total=False):
    """A tool's own limits. Those left out come from `Settings.tools`."""

    deadline_seconds: float
    attempts: int
    calls_per_second: float
    cache_seconds: float


ReadBack = Callable[[Call], Any]
Undo = Callable[..., "Step[Any]"]


@dataclass(eq=False)
class Tool(Generic[Params, Result]):
    name: str
    function: Callable[..., Any]
    permission: str
    limits: Limits
    verify: ReadBack | None = None
    undo: Undo | None = None
    keyed: bool = True

    def __call__(self, *args: Params.args, **kwargs: Params.kwargs) -> "Step[Result]":
        return Step(self, dict(zip(self._parameters, args, strict=False)) | kwargs)

    @property
    def writes(self) -> bool:
        return self.verify is not None

    @cached_property
    def output(self) -> TypeAdapter[Result]:
        return TypeAdapter(get_type_hints(self.function, include_extras=True)["return"])

    @cached_property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)[1:]


@dataclass(frozen=True)
class Step(Generic[Result]):
    """A tool with its arguments, not yet run."""

    tool: Tool[..., Result]
    arguments: dict[str, Any]


class ToolDecorator(Protocol):
    @overload
    def __call__(self, function: Callable[Concatenate[Call, Params], Awaitable[Result]], /) -> Tool[Params, Result]: ...
    @overload
    def __call__(self, function: Callable[Concatenate[Call, Params], Result], /) -> Tool[Params, Result]: ...


def read_tool(permission: str, **limits: Unpack[Limits]) -> ToolDecorator:
    """Declare a tool that changes nothing. Its return annotation is the schema that its result must meet.

    The user needs `permission` in the turn's store, and in any store that an argument named `store_ids` lists.
    """

    def declare(function: Callable[..., Any]) -> Tool[Any, Any]:
        return Tool(function.__name__, function, permission, limits)

    return declare


def write_tool(
    permission: str, *, verify: ReadBack, undo: Undo | None, keyed: bool = True, **limits: Unpack[Limits]
) -> ToolDecorator:
    """Declare a tool that changes something, under the idempotency key `call.key`.

    `verify(call)` looks that key up, and returns the write's result, or None if it has not landed.
    `undo(result, **arguments)` returns the step that reverses it; None says that nothing can.
    With `keyed=False` the backend is known to ignore the key, so the write is never tried twice.
    """

    def declare(function: Callable[..., Any]) -> Tool[Any, Any]:
        return Tool(function.__name__, function, permission, limits, verify, undo, keyed)

    return declare
