"""An answer, a correction or a follow-up: it changes what it names, and keeps the rest."""

from storeops.dialogue.commands.base import Filling
from storeops.dialogue.commands.start import Start
from storeops.dialogue.editing import with_set
from storeops.dialogue.stack import Stack


class Set(Filling):
    def apply(self, stack: Stack) -> Stack:
        frame, skill = stack.frame_for(self.skill), stack.skills[self.skill]
        if not self.slots:
            # A further question that the same answer settles, "and when is that due?", changes nothing in it.
            is_asked_again = frame and not self.given and not skill.change and not stack.is_open
            return stack.continuing(frame, frame) if frame and is_asked_again else stack
        if frame is None:
            return Start(self.skill, slots=self.slots).apply(stack)
        slots = dict(frame.slots)
        for name, given in self.slots.items():
            is_answer = frame is stack.last and name == stack.asked
            slots[name] = with_set(skill.slots[name], slots.get(name, []), given, is_answer=is_answer)
            if name in frame.slots or not skill.slots[name].required:
                slots |= {other: [] for other in skill.slots[name].instead_of.split() if other not in self.slots}
        return stack.continuing(frame, frame.amended(slots, stack.words))
