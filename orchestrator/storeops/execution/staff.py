"""The host's directory as one turn sees it: on the tape, and with each role's permissions spelled out."""

from collections.abc import Callable

from storeops.core.directory import Directory, Member
from storeops.execution.tape import Tape
from storeops.sdk.registry import Registry

_MEMBER_OR_NOBODY = Member | None


class Staff:
    def __init__(self, directory: Directory, registry: Registry, tape: Tape) -> None:
        self.directory, self._registry, self._tape = directory, registry, tape
        self._found: dict[tuple[str, str], Member | None] = {}

    def member(self, user_id: str, store_id: str) -> Member | None:
        def look_up() -> Member | None:
            return next(iter(self._members(user_id=user_id, store_id=store_id)), None)

        if (user_id, store_id) not in self._found:
            self._found[user_id, store_id] = self._tape.observe("rights", _MEMBER_OR_NOBODY, look_up)
        return self._found[user_id, store_id]

    def members(self, keep: Callable[[Member], bool], **where: str) -> list[Member]:
        return self._tape.observe("members", list[Member], lambda: list(filter(keep, self._members(**where))))

    def holds_anywhere(self, user_id: str, permission: str) -> bool:
        def look_up() -> bool:
            return any(permission in member.permissions for member in self._members(user_id=user_id))

        return not self._tape.predates("anywhere") and self._tape.observe("anywhere", bool, look_up)

    def approvers(self, skill: str, asker: Member, store_id: str) -> list[Member]:
        may_approve = self._registry.may_approve
        return self.members(lambda colleague: may_approve(skill, asker, colleague), store_id=store_id)

    def approves_in(self, skill: str, asker_id: str, user_id: str, store_id: str) -> bool:
        """By the roles that the two have in that store."""
        there = self.member(user_id, store_id)
        return there is not None and self._registry.may_approve(skill, self.member(asker_id, store_id), there)

    def store_name(self, store_id: str) -> str:
        stores = self.directory.stores
        return self._tape.observe("store", str, lambda: {s.id: s.name for s in stores()}.get(store_id, store_id))

    def _members(self, **where: str) -> list[Member]:
        return [self._registry.with_rights(member) for member in self.directory.members(**where)]
