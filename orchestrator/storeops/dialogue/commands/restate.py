"""The open proposal's lines, named afresh. Only a form gives this, and never an interpreter."""

from storeops.dialogue.commands.base import Filling
from storeops.dialogue.stack import Stack


class Restate(Filling):
    def apply(self, stack: Stack) -> Stack:
        frame = stack.last
        assert frame is not None
        slots = frame.slots | {name: list(held) for name, held in self.slots.items()}
        return stack.continuing(frame, frame.amended(slots, stack.words))
