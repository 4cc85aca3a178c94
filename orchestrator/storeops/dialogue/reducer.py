"""From frames and commands to frames. A pure function, which knows no wording and calls nothing."""

from collections.abc import Iterable
from dataclasses import replace

from storeops.dialogue.commands import Command
from storeops.dialogue.reading import Move
from storeops.dialogue.stack import MOST_PARKED, Stack


def apply(stack: Stack, commands: Iterable[Command]) -> Stack:
    """Afterwards the questions are due in the order asked, and then at most one change. Further changes wait."""
    for command in commands:
        stack = command.apply(stack)
    questions = [frame for frame in stack.due if not stack.is_change(frame)]
    changes = [frame for frame in stack.due if stack.is_change(frame)]
    parked = (*changes[1:], *stack.parked)
    return replace(
        stack,
        due=(*questions, *changes[:1]),
        parked=parked[:MOST_PARKED],
        dropped=(*stack.dropped, *parked[MOST_PARKED:]),
        move=Move.REQUEST if stack.due and stack.move is not Move.HOLD else stack.move,
    )
