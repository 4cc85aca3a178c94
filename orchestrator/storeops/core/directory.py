"""Who works where. Users, stores and rights come from the host, never from a message or a model."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from typing import Protocol
from zoneinfo import ZoneInfo

from storeops.core.frozen import Frozen


class Store(Frozen):
    id: str
    name: str
    timezone: str = "UTC"
    currency: str = ""
    day_ends: time = time()
    """Until then it is still the day before, as far as sales go."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def trading_day(self, moment: datetime) -> date:
        local = moment.astimezone(self.zone)
        return local.date() - timedelta(days=local.time() < self.day_ends)


class Member(Frozen):
    """One person in one store."""

    user_id: str
    name: str
    store: Store
    role: str
    permissions: tuple[str, ...] = ()
    """Granted on top of those that the packs give the role."""
    email: str | None = None


class Directory(Protocol):
    def members(self, *, user_id: str | None = None, store_id: str | None = None) -> Sequence[Member]:
        """Everyone who matches the filters given. Asked on every turn, so a revoked right ends at once."""

    def stores(self) -> Sequence[Store]:
        """Every store that a message may name."""


class StaticDirectory:
    """A directory held in memory, for small hosts and for tests."""

    def __init__(self, members: Iterable[Member]) -> None:
        self._members = list(members)

    def members(self, *, user_id: str | None = None, store_id: str | None = None) -> Sequence[Member]:
        return [
            member
            for member in self._members
            if user_id in (None, member.user_id) and store_id in (None, member.store.id)
        ]

    def stores(self) -> Sequence[Store]:
        return list({member.store.id: member.store for member in self._members}.values())
