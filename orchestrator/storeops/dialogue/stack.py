"""The requests of a conversation, as commands find and leave them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from storeops.dialogue.frame import Frame
from storeops.dialogue.reading import Move
from storeops.sdk.skill import Skill

MOST_PARKED = 4


@dataclass(frozen=True)
class Stack:
    skills: Mapping[str, Skill]
    words: str = ""
    """The message that is being applied."""
    last: Frame | None = None
    """The request that the last reply was about."""
    is_open: bool = False
    """Whether that still waits for a slot, a choice or a yes."""
    asked: str = ""
    """The slot that it waits for."""
    rivals: tuple[Frame, ...] = ()
    """Readings of a message, of which the user is to pick one."""
    parked: tuple[Frame, ...] = ()
    """Requests that wait for "carry on", the next one first."""
    due: tuple[Frame, ...] = ()
    """What this turn is to run."""
    dropped: tuple[Frame, ...] = ()
    """Changes that this message has put an end to."""
    declined: tuple[tuple[str, str], ...] = ()
    """The wishes in this message that nothing serves, each as its words and its topic."""
    move: Move = Move.UNCLEAR
    """What the message comes to if nothing is due."""

    def is_change(self, frame: Frame) -> bool:
        return self.skills[frame.skill].change is not None and not frame.asks_only

    def set_aside(self) -> "Stack":
        """With nothing open. A change that was open waits for "carry on"."""
        if not (self.is_open or self.asked or self.rivals):
            return self
        waiting = (self.last,) if self.last and self.is_open and self.is_change(self.last) else ()
        return replace(self, is_open=False, asked="", rivals=(), parked=(*waiting, *self.parked))

    def running(self, frame: Frame) -> "Stack":
        """With a new request due. A question sets an open change aside, and a change ends all that wait."""
        stack = replace(self.set_aside(), due=(*self.due, frame))
        return replace(stack, parked=(), dropped=(*stack.dropped, *stack.parked)) if self.is_change(frame) else stack

    def continuing(self, old: Frame, new: Frame) -> "Stack":
        """With a request due in place of the one that it grew from, wherever that was."""
        is_owned_up_to = old is self.last and (self.is_change(old) or not self.is_open)
        if not is_owned_up_to:
            new = new.changed(unused=[*old.unused, *(m for m in new.unused if m not in old.unused)])
        if any(frame is old for frame in self.due):
            return replace(self, due=tuple(new if frame is old else frame for frame in self.due))
        return replace(self.without(old).set_aside(), due=(*self.due, new))

    def without(self, frame: Frame) -> "Stack":
        return replace(
            self,
            is_open=self.is_open and frame is not self.last,
            asked="" if frame is self.last else self.asked,
            parked=tuple(other for other in self.parked if other is not frame),
            due=tuple(other for other in self.due if other is not frame),
            dropped=tuple(other for other in self.dropped if other is not frame),
        )

    def ending(self, *frames: Frame) -> "Stack":
        """With these requests withdrawn."""
        stack = self
        for frame in frames:
            stack = stack.without(frame)
        return replace(stack, dropped=(*stack.dropped, *filter(self.is_change, frames)), move=Move.WITHDRAW)

    def frame_for(self, skill: str) -> Frame | None:
        """The nearest request for a skill, or for any if none is named."""
        frames = (*reversed(self.due), self.last, *self.parked)
        return next((frame for frame in frames if frame and skill in ("", frame.skill)), None)
