"""The places in a skill that a span can take: its slots, and the fields of its records."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from storeops.sdk.skill import Skill
from storeops.sdk.slot import Slot


class Role(NamedTuple):
    slot: Slot
    part: Slot
    """The slot itself, or a field of it."""


class Roles:
    def __init__(self, name: str, slots: Mapping[str, Slot], *, changes: bool) -> None:
        self.name, self.slots, self.changes = name, slots, changes
        self.all = [Role(slot, part) for slot in slots.values() for part in slot.parts]
        self.choices = [slot for slot in slots.values() if slot.choices]

    def named(self, name: str, taken: Sequence[Role] = ()) -> Role | None:
        """By its own name, by its slot's, or by a kind that it takes. Of several such, the first with room."""
        fitting = (
            [role for role in self.all if role.part.name == name]
            or [role for role in self.all if role.slot.name == name]
            or [role for role in self.all if name == role.part.kind]
            or [role for role in self.all if name in role.part.kinds or name.removesuffix("s") in role.part.kinds]
        )
        return next((role for role in fitting if role.slot.many or role not in taken), fitting[0]) if fitting else None


@cache
def roles_of(skill: Skill) -> Roles:
    return Roles(skill.name, skill.slots, changes=skill.change is not None)
