"""One line or member fewer, or less of one: "not the milk". A slot that is given no value is emptied."""

from storeops.dialogue.commands.base import Filling
from storeops.dialogue.editing import with_added
from storeops.dialogue.stack import Stack

EXCLUDED = "excluded"
"""A skill's slot of this name takes what is removed from a set that was not named one by one."""


class Remove(Filling):
    def apply(self, stack: Stack) -> Stack:
        frame, skill = stack.frame_for(self.skill), stack.skills[self.skill]
        if frame is None:
            return stack
        slots = dict(frame.slots)
        for name, given in self.slots.items():
            held, slot = slots.get(name, []), skill.slots[name]
            slots[name] = with_added(slot, held, given, -1) if given else []
            if given and slots[name] == held and EXCLUDED in skill.slots:
                members = [part for each in given for part in each.parts if part.kind in skill.slots[EXCLUDED].kinds]
                slots[EXCLUDED] = [*slots.get(EXCLUDED, []), *members]
        amended = frame.amended(slots, stack.words)
        if amended.slots == frame.slots:
            return stack
        is_emptied = any(skill.slots[name].many and not slots[name] for name in self.slots if name != EXCLUDED)
        if is_emptied and stack.is_change(frame) and not frame.settled_in:
            return stack.ending(frame)
        return stack.continuing(frame, amended)
