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
        if last and stack.is_open:
            return stack.ending(last)
        if stack.rivals or stack.dropped:  # Beside a new change, it is about the one that this replaces.
            return replace(stack, rivals=(), move=Move.WITHDRAW)
        if waiting := stack.parked or [frame for frame in stack.due if stack.is_change(frame)][-1:]:
            return stack.ending(*waiting)
        if last and last.settled_in and UNDO in stack.skills:
            return stack.running(Frame(skill=UNDO, words=stack.words))
        return replace(stack, move=Move.TOO_LATE if last and last.settled_in else Move.WITHDRAW)
