"""All that a skill can reach: a `Reader` while it only reads, and a `Writer` while its change is committed."""

from abc import ABC, abstractmethod
from datetime import date, datetime
from typing import Any, TypeVar, overload

from storeops.core.directory import Member, Store
from storeops.sdk.documents import Passage
from storeops.sdk.say import Say
from storeops.sdk.tool import Step

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")


class Reader(ABC):
    def __init__(self, member: Member) -> None:
        self.member = member

    @property
    def store(self) -> Store:
        return self.member.store

    @property
    @abstractmethod
    def now(self) -> datetime:
        """In the store's time zone."""

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    @abstractmethod
    def language(self) -> str:
        """The one that the reply will be in, such as "zh"."""

    @property
    @abstractmethod
    def settings(self) -> Any:
        """Those of the skill's pack."""

    @property
    @abstractmethod
    def passages(self) -> list[Passage]:
        """What the documents say about the request, for a skill declared with `passages=True`."""

    @property
    def is_correction(self) -> bool:
        """Whether this puts right a change that was confirmed. What is already so may then be that change's doing."""
        return False

    @property
    def asked_before(self) -> str:
        """The words of the conversation's last request, if it was to this same skill."""
        return ""

    def may(self, permission: str) -> bool:
        return permission in self.member.permissions

    @abstractmethod
    def read(self, step: Step[A]) -> A:
        """Run a read tool within its limits. If it fails for good, the turn ends and says so."""

    @overload
    def gather(self, a: Step[A], b: Step[B], /) -> tuple[A, B]: ...
    @overload
    def gather(self, a: Step[A], b: Step[B], c: Step[C], /) -> tuple[A, B, C]: ...
    @overload
    def gather(self, *steps: Step[Any]) -> tuple[Any, ...]: ...
    def gather(self, *steps: Step[Any]) -> tuple[Any, ...]:
        """Run independent reads side by side, all but the first in other threads."""
        self._start_together(steps)
        return tuple(self.read(step) for step in steps)

    @abstractmethod
    def settle(self, **slots: Any) -> None:
        """Put in the reply what slots came to, such as a default or a converted unit. None removes."""

    @abstractmethod
    def mention(self, kind: str, labels: dict[str, str]) -> None:
        """Name things, by id, that the user may next call "it"."""

    @abstractmethod
    def offer(self, label: Say, skill: str, /, **slots: Any) -> None:
        """Add a button that starts a request. The slots are as for a request without words."""

    @property
    @abstractmethod
    def page(self) -> int:
        """How many times the user has asked for more of this answer."""

    @abstractmethod
    def find_person(self, user_id: str) -> Member | None:
        """Someone anywhere in the chain, as a member of this store if they are one."""

    @abstractmethod
    def own_stores(self) -> list[str]:
        """Every store in which this user may use this skill."""

    @abstractmethod
    def store_name(self, store_id: str) -> str:
        """The id itself, if no store has it."""

    @abstractmethod
    def _start_together(self, steps: tuple[Step[Any], ...]) -> None: ...


class Writer(Reader):
    @abstractmethod
    def write(self, step: Step[A]) -> A:
        """Run a write tool exactly once, and return what reading it back found.

        If it fails, `commit` ends there and the writes before it are undone.
        """

    @abstractmethod
    def can_reach(self, member: Member) -> bool:
        """False if the channel in use has no address for them. With no channel, messages wait for one."""

    @abstractmethod
    def send(self, to: Member, subject: Say, text: Say) -> None:
        """Queue a message. It goes out once the whole change is made, and not otherwise."""
