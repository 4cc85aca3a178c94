"""A new request. A message may hold several."""

from dataclasses import dataclass

from storeops.dialogue.commands.base import Filling, Span
from storeops.dialogue.editing import tidied
from storeops.dialogue.frame import Frame
from storeops.dialogue.stack import Stack
from storeops.language.mention import Mention
from storeops.sdk.slot import EARLIER


@dataclass(frozen=True)
class Start(Filling):
    words: str = ""
    """Its part of the message, if that holds more than this request."""
    asks_only: bool = False
    """It asks whether a change could be made, and not for the change."""
    confidence: float | None = None
    cannot: tuple[str, ...] = ()
    """Words that bear on it and fit no slot, where it is only one of the readings offered."""

    def apply(self, stack: Stack) -> Stack:
        return stack.running(self.frame(stack))

    def frame(self, stack: Stack) -> Frame:
        skill = stack.skills[self.skill]
        return Frame(
            skill=self.skill,
            words=self.words or stack.words,
            slots={name: tidied(skill.slots[name], held) for name, held in self.slots.items() if held}
            | self._secrets(stack),
            confidence=self.confidence,
            unused=[Mention(kind="text", text=words) for words in self.cannot],
            asks_only=self.asks_only and skill.change is not None,
        )

    def _secrets(self, stack: Stack) -> dict[str, list[Mention]]:
        """Those given for the last request still hold for one that only points back at it: "what is in it?"."""
        values = [value for given in self.given.values() for value in given]
        points_back = values and all(isinstance(value, Span) and value.sense == EARLIER for value in values)
        if not (points_back and stack.last and stack.last.skill == self.skill):
            return {}
        slots = stack.skills[self.skill].slots
        return {name: held for name, held in stack.last.slots.items() if name in slots and slots[name].secret}
