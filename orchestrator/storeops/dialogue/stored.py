"""A frame may have been stored before its skill's slots changed, as by an earlier release."""

from storeops.dialogue.frame import Frame
from storeops.language.mention import Mention, record
from storeops.sdk.roles import Role, roles_of
from storeops.sdk.skill import Skill
from storeops.sdk.slot_types import IN_STORE


def fitted(frame: Frame, skill: Skill) -> Frame:
    """With each value in the slot that takes it now. One that none takes is unused, and so is owned up to."""
    stores = [mention for mention in frame.unused if mention.kind == "store" and mention.is_resolved]
    if not stores and all(_fits(skill, name, held) for name, held in frame.slots.items()):
        return frame
    slots: dict[str, list[Mention]] = {IN_STORE: stores[:1]} if stores and IN_STORE in skill.slots else {}
    unused = [mention for mention in frame.unused if mention not in stores]
    for name, held in frame.slots.items():
        for mention in held:
            if role := _role_for(skill, name, mention):
                _place(slots.setdefault(role.slot.name, []), role, mention)
            elif mention.text:
                unused.append(mention)
    return frame.changed(slots=slots, unused=unused)


def _fits(skill: Skill, name: str, held: list[Mention]) -> bool:
    slot = skill.slots.get(name)
    return slot is not None and all(bool(mention.fields) == bool(slot.fields) for mention in held)


def _role_for(skill: Skill, name: str, mention: Mention) -> Role | None:
    roles = roles_of(skill)
    role = roles.named(name)
    is_loose_field = role and role.slot.fields and role.slot.name == name and not mention.fields
    return roles.named(mention.kind) if is_loose_field else role


def _place(held: list[Mention], role: Role, mention: Mention) -> None:
    if not role.slot.fields or mention.fields:
        held.append(mention)
    elif held and role.part.name not in held[-1].fields:
        held[-1] = record(held[-1].fields | {role.part.name: mention})
    else:
        held.append(record({role.part.name: mention}))
