"""The embedded interpreter once reviews have added to its examples."""

from storeops.dialogue import commands as c
from storeops.dialogue.reading import Move
from storeops.understanding.embedded.interpreter import EmbeddedInterpreter
from storeops.understanding.interpreter import Hearing, Interpretation

_RULING_OUT = (c.Chat(Move.NEGATION.value), c.Cancel())


class Guarded(EmbeddedInterpreter):
    """That "don't keep it" asks for a write-off must not teach that "don't write it off" does."""

    untaught: EmbeddedInterpreter

    def interpret(self, hearing: Hearing) -> Interpretation:
        heard = super().interpret(hearing)
        if heard.pattern in self._reviewed or not any(isinstance(x, c.Filling | c.Clarify) for x in heard.commands):
            return heard
        before = self.untaught.interpret(hearing)
        return before if any(command in _RULING_OUT for command in before.commands) else heard
