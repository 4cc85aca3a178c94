"""Keep things as they are: "hang on"."""

from dataclasses import dataclass, replace

from storeops.dialogue.commands.base import Command
from storeops.dialogue.reading import Move
from storeops.dialogue.stack import Stack


@dataclass(frozen=True)
class Hold(Command):
    def apply(self, stack: Stack) -> Stack:
        if stack.rivals:  # None of them is to run, so they are offered again.
            return replace(stack, move=Move.CLOSE_CALL)
        # A yes counts only for the last thing shown, so what is open is shown again.
        kept = stack.continuing(stack.last, stack.last) if stack.last and stack.is_open else stack
        return replace(kept, move=Move.HOLD)
