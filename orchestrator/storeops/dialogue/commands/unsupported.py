"""Something asked for that no skill does."""

from dataclasses import dataclass, replace

from storeops.dialogue.commands.base import Command
from storeops.dialogue.reading import Move
from storeops.dialogue.stack import Stack
from storeops.language.mention import Mention


@dataclass(frozen=True)
class Unsupported(Command):
    words: str
    topic: str = ""
    """What a pack declines it as, if it has a name for it."""
    qualifies: bool = False
    """It bears on the request before it, as "for members only" does, and is no wish of its own."""

    def apply(self, stack: Stack) -> Stack:
        frame = stack.due[-1] if stack.due else stack.last if stack.is_open else None
        if self.qualifies and frame:
            unused = [*frame.unused, Mention(kind="text", text=self.words)]
            return stack.continuing(frame, frame.changed(unused=unused))
        return replace(stack.set_aside(), declined=(*stack.declined, (self.words, self.topic)), move=Move.OUT_OF_SCOPE)
