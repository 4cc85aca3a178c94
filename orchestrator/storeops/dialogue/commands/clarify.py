"""Too close to call: the readings are offered, and none is acted on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from storeops.dialogue.commands.base import Command
from storeops.dialogue.commands.start import Start
from storeops.dialogue.commands.unsupported import Unsupported
from storeops.dialogue.reading import Move
from storeops.dialogue.stack import Stack


@dataclass(frozen=True)
class Clarify(Command):
    readings: tuple[Start, ...]

    def apply(self, stack: Stack) -> Stack:
        rivals = tuple(reading.frame(stack) for reading in self.readings)
        return replace(stack.set_aside(), rivals=rivals, move=Move.CLOSE_CALL) if rivals else stack


def as_reading(start: Start, beside: Sequence[Command]) -> Start:
    """A request that is to be offered keeps the words that it has no use for, to own up to once it is picked."""
    return replace(start, cannot=tuple(each.words for each in beside if isinstance(each, Unsupported)))
