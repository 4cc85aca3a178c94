"""All that a message can mean. An interpreter proposes these, and plain code applies them.

There is no command for a yes: code recognises that before any interpreter runs.
"""

from storeops.dialogue.commands.add import Add
from storeops.dialogue.commands.base import IMPLIED, Command, Filling, Span, Value
from storeops.dialogue.commands.cancel import Cancel
from storeops.dialogue.commands.chat import Chat
from storeops.dialogue.commands.clarify import Clarify
from storeops.dialogue.commands.hold import Hold
from storeops.dialogue.commands.more import More
from storeops.dialogue.commands.pick import Pick
from storeops.dialogue.commands.remove import Remove
from storeops.dialogue.commands.restate import Restate
from storeops.dialogue.commands.resume import Resume
from storeops.dialogue.commands.set import Set
from storeops.dialogue.commands.start import Start
from storeops.dialogue.commands.unsupported import Unsupported

__all__ = [
    "IMPLIED",
    "Add",
    "Cancel",
    "Chat",
    "Clarify",
    "Command",
    "Filling",
    "Hold",
    "More",
    "Pick",
    "Remove",
    "Restate",
    "Resume",
    "Set",
    "Span",
    "Start",
    "Unsupported",
    "Value",
]
