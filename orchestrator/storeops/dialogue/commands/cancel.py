"""Drop what is pending. After a change that is already settled, that can only mean taking it back."""

from dataclasses import dataclass, replace

from storeops.dialogue.commands.base import Command
from storeops.dialogue.frame import Frame
from storeops.dialogue.reading import Move
from storeops.dialogue.stack import Stack

UNDO = "change_undo"


@dataclass(frozen=True)
class Cancel(Command):
    def apply(self, stack: Stack) -> Stack:
        last = stack.last
        if stack.is_open or stack.rivals:
            dropped = (*stack.dropped, last) if last and stack.is_open else stack.dropped
            return replace(stack, is_open=False, asked="", rivals=(), dropped=dropped, move=Move.WITHDRAW)
        if stack.parked:
            return replace(stack, parked=(), dropped=(*stack.dropped, *stack.parked), move=Move.WITHDRAW)
        if last and last.settled_in and UNDO in stack.skills:
            return stack.running(Frame(skill=UNDO, words=stack.words))
        return replace(stack, move=Move.TOO_LATE if last and last.settled_in else Move.WITHDRAW)
