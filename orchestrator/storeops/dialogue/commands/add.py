"""One more line or member of a list, or more of one that is there: "and 2 of the cola"."""

from storeops.dialogue.commands.base import Filling
from storeops.dialogue.commands.set import Set
from storeops.dialogue.editing import with_added
from storeops.dialogue.frame import Frame
from storeops.dialogue.stack import Stack


class Add(Filling):
    def apply(self, stack: Stack) -> Stack:
        frame, skill = stack.frame_for(self.skill), stack.skills[self.skill]
        if frame is None or not self.slots:
            return Set(self.skill, slots=self.slots).apply(stack)
        if frame.settled_in:  # What is done stays done, so this is a request of its own, like that one.
            # One new value takes the place of one old one. Any others would be written a second time.
            done = [name for name, new in self.slots.items() if max(len(new), len(frame.slots.get(name, ()))) > 1]
            like = Frame(skill=frame.skill, words=stack.words, slots=frame.slots | {name: [] for name in done})
            return Set(self.skill, slots=self.slots).apply(stack.running(like))
        added = {
            name: with_added(skill.slots[name], frame.slots.get(name, []), new) for name, new in self.slots.items()
        }
        return stack.continuing(frame, frame.amended(frame.slots | added, stack.words))
