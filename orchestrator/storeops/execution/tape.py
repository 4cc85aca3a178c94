"""Everything that a turn learns from outside passes through its tape.

A turn is therefore a pure function of its request, the memory before it and its tape. Playing a whole tape
is an audit replay. Playing one as far as it goes and then carrying on is recovery from a crash.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

Value = TypeVar("Value")
Event = dict[str, Any]


class Diverged(BaseException):
    """The code asked for something other than what was recorded. No skill's `except` may swallow that."""


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


class Tape:
    def __init__(self, recorded: Sequence[Event] = (), *, live: bool = True) -> None:
        self.events = list(recorded)
        self._recorded, self._position, self._live = len(recorded), 0, live

    @property
    def is_playing(self) -> bool:
        return self._position < self._recorded or not self._live

    @property
    def has_just_resumed(self) -> bool:
        return 0 < self._recorded == self._position

    def holds(self, name: str) -> bool:
        return any(event["event"] == name for event in self.events)

    def predates(self, name: str) -> bool:
        """Whether what is being played was recorded by a release that did not yet look at this."""
        return self.is_playing and not self.holds(name)

    def observe(self, name: str, kind: Any, produce: Callable[[], Value], **about: Any) -> Value:
        """Record what `produce` returns, or play back what it returned. `about` must match on playback."""
        if self.is_playing:
            return self._play(name, kind, about)  # type: ignore[no-any-return]
        value = produce()
        stored = _adapter(kind).dump_python(value, mode="json", exclude_defaults=True)
        self.events.append({"event": name, **about, "value": stored})
        self._position += 1
        return value

    def _play(self, name: str, kind: Any, about: dict[str, Any]) -> Any:
        wanted = {"event": name, **about}
        if self._position >= self._recorded:
            raise Diverged(f"Nothing was recorded for {wanted}.")
        event = dict(self.events[self._position])
        stored = event.pop("value")
        if event != wanted:
            raise Diverged(f"{event} was recorded, but the code now asks for {wanted}.")
        self._position += 1
        try:
            return _adapter(kind).validate_python(stored)
        except ValidationError as error:
            raise Diverged(f"The recorded {name} is no longer readable.") from error
