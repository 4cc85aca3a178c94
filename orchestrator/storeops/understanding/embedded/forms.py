"""Everything that the embedded interpreter can fill in: the skills, and two forms of its own."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal

from storeops.dialogue.commands.chat import KINDS
from storeops.sdk.roles import Roles, roles_of
from storeops.sdk.skill import Skill
from storeops.sdk.slot import Slot
from storeops.sdk.slot_types import Choice, Named, WholeText
from storeops.understanding.embedded.sentence import UNKNOWN
from storeops.understanding.examples import ANY_SKILL
from storeops.understanding.notation import BARE

FOLLOW_UP, PICK = "follow_up", "pick"
"""The intents of a message that amends a request, whatever its skill, and of one that picks an option."""

_ANY = {
    "thing": Annotated[list[str], Named("thing")],
    **{kind: Annotated[list[str], Slot(kind)] for kind in ("number", "money", "period")},
}
_PICK = {"which": Annotated[Literal["all", "largest", "smallest"], Choice()], "but": Annotated[bool, Choice()]}


class Forms:
    def __init__(self, skills: Mapping[str, Skill], topics: Collection[str]) -> None:
        self.requests = {*skills, *topics}
        self.intents = {*self.requests, *BARE, *KINDS, FOLLOW_UP, PICK}
        self.fillable = {
            name: roles_of(skill)
            for name, skill in skills.items()
            if not any(isinstance(slot, WholeText) for slot in skill.slots.values())
        } | {ANY_SKILL: _form(ANY_SKILL, _ANY, changes=True), PICK: _form(PICK, _PICK, changes=False)}
        parts = [role.part for roles in self.fillable.values() for role in roles.all]
        self.name_kinds = tuple(dict.fromkeys(kind for part in parts if part.is_named for kind in part.kinds))
        self._other_kinds = {kind for part in parts for kind in part.kinds}.difference(self.name_kinds)

    def is_name(self, kind: str) -> bool:
        return kind not in self._other_kinds

    def kind_of(self, role: str) -> str:
        """For a mark in the examples of something that is no skill here."""
        for roles in self.fillable.values():
            if found := roles.named(role):
                return role if role in found.part.kinds else found.part.kind or UNKNOWN
        return role

    @property
    def outline(self) -> Any:
        """All of the skills that a trained model depends on."""
        return sorted(self.requests), [
            (
                roles.name,
                roles.changes,
                [
                    (
                        repr(r.part.spec.senses),
                        r.part.name,
                        r.part.kinds,
                        r.part.choices,
                        r.part.carries,
                        r.slot.many,
                        r.slot.required,
                        type(r.part).__name__,
                    )
                    for r in roles.all
                ],
            )
            for roles in self.fillable.values()
        ]


def _form(name: str, slots: Mapping[str, Any], *, changes: bool) -> Roles:
    return Roles(
        name, {key: Slot.declared(name, key, kind, required=False) for key, kind in slots.items()}, changes=changes
    )
