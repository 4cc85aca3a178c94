"""The next part of a long answer."""

from dataclasses import dataclass

from storeops.dialogue.commands.base import Command
from storeops.dialogue.stack import Stack


@dataclass(frozen=True)
class More(Command):
    def apply(self, stack: Stack) -> Stack:
        last = stack.last
        if last is None or stack.is_open or stack.is_change(last):
            return stack
        return stack.continuing(last, last.changed(page=last.page + 1, unused=[]))
