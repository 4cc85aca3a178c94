"""A message that asks for nothing to be done: a greeting, thanks, a call for help, or "don't"."""

from dataclasses import dataclass, replace

from storeops.dialogue.commands.base import Command
from storeops.dialogue.reading import Move
from storeops.dialogue.stack import Stack

KINDS = (Move.GREETING.value, Move.THANKS.value, Move.HELP.value, Move.NEGATION.value)


@dataclass(frozen=True)
class Chat(Command):
    kind: str

    def apply(self, stack: Stack) -> Stack:
        # "Thanks" to a proposal may be a yes or a no, so it is asked again.
        if self.kind == Move.THANKS and stack.last and stack.is_open:
            return stack.continuing(stack.last, stack.last)
        return replace(stack.set_aside(), move=Move(self.kind))
