"""ANSWER: the reply stands, and so does what goes with it, such as a line of history or a request for approval."""

from dataclasses import dataclass

from storeops.changes.outgoing import Outgoing
from storeops.dialogue.draft import Ending
from storeops.dialogue.remembering import NextMemory
from storeops.states.steps import Finished


@dataclass(slots=True)
class Answering:
    outgoing: Outgoing
    next_memory: NextMemory

    def __call__(self, ending: Ending) -> Finished:
        self.outgoing.effects += ending.effects
        self.outgoing.messages += ending.messages
        self.outgoing.history_digest = ending.history_digest
        return Finished(ending.reply, self.next_memory.build(settled=ending.reply.outcome))
