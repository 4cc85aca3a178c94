"""INIT: nothing is waiting, so a message is read as a new request."""

from dataclasses import dataclass

from storeops.dialogue.reading import Reading
from storeops.states.intake import Intake
from storeops.states.moves import Moves
from storeops.states.steps import Incoming, Next


@dataclass(slots=True)
class Init:
    intake: Intake
    moves: Moves

    def __call__(self, message: Incoming | Reading) -> Next:
        """A `Reading` comes from CLARIFY, which found that the message does not answer its question."""
        return self.moves.follow(self.intake.read(message) if isinstance(message, Incoming) else message)
