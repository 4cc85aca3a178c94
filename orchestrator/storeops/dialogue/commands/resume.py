"""Go back to what was set aside. A change is shown again, for a new yes."""

from dataclasses import dataclass, replace

from storeops.dialogue.commands.base import Command
from storeops.dialogue.commands.more import More
from storeops.dialogue.reading import Move
from storeops.dialogue.stack import Stack


@dataclass(frozen=True)
class Resume(Command):
    place: int | None = None
    """Which of the parked requests, as a button says."""
    expired: bool = False
    """A button asks for the proposal that has just expired."""

    def apply(self, stack: Stack) -> Stack:
        is_open = stack.is_open and self.place is None
        frame = stack.last if is_open or self.expired else next(iter(stack.parked[self.place :]), None)
        if frame is None:
            is_list = stack.last and not stack.is_change(stack.last)
            return More().apply(stack) if is_list else replace(stack, move=Move.YES)
        # Whoever goes on has been told which of their words were not used.
        return stack.continuing(frame, frame.changed(unused=[]) if is_open else frame)
