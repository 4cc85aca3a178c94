"""Too close to call: the readings are offered, and none is acted on."""

from dataclasses import dataclass, replace

from storeops.dialogue.commands.base import Command
from storeops.dialogue.commands.start import Start
from storeops.dialogue.reading import Move
from storeops.dialogue.stack import Stack


@dataclass(frozen=True)
class Clarify(Command):
    readings: tuple[Start, ...]

    def apply(self, stack: Stack) -> Stack:
        rivals = tuple(reading.frame(stack) for reading in self.readings)
        return replace(stack.set_aside(), rivals=rivals, move=Move.CLOSE_CALL) if rivals else stack
