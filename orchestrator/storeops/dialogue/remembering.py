"""Reading the stored `Memory`, and building the next one. This is the one place that does."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from storeops.core.reply import Outcome
from storeops.core.settings import Settings
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Draft
from storeops.dialogue.memory import Memory, Waiting
from storeops.dialogue.topics import Topics
from storeops.dialogue.usage import Usage


def recall(stored: str, now: datetime, settings: Settings) -> Memory:
    """Raises `ValidationError` if it cannot be read."""
    memory = Memory.model_validate_json(stored)
    minutes = max(settings.dialogue.memory_minutes, settings.changes.confirmation_minutes)
    if memory.at and now - memory.at > timedelta(minutes=minutes):
        return Memory(language=memory.language, tokens=memory.tokens, unseen=memory.unseen)
    return memory


def with_unseen(memory: Memory, reply: str) -> Memory:
    """Keep a reply that its user never got, to open their next one with."""
    return memory.model_copy(update={"unseen": reply})


@dataclass(slots=True)
class NextMemory:
    caller: Caller
    draft: Draft
    topics: Topics
    usage: Usage
    misses: int = 0
    """Messages in a row that were not understood, this one included."""

    def build(self, waiting: Waiting | None = None, settled: Outcome | None = None) -> Memory:
        before, frame = self.caller.memory, self.draft.frame
        if self.caller.request.defect:
            return before
        if frame and settled in (Outcome.DONE, Outcome.AWAITING_APPROVAL):
            turn_id = self.caller.request.turn_id
            frame = frame.changed(settled_in=turn_id, awaits_approval=settled is Outcome.AWAITING_APPROVAL)
        asked = ((frame.skill, tuple(frame.slots)),) if frame else ()
        return Memory(
            at=self.caller.now,
            language=self.draft.language,
            frame=frame or (None if before.waiting or waiting else before.frame),
            waiting=waiting,
            focus={kind: things for kind, things in (before.focus | self.topics.focus).items() if things},
            parked=tuple(self.draft.parked),
            buttons=tuple(self.draft.buttons),
            misses=self.misses,
            recent=(before.recent + asked)[-3:],
            tokens=before.tokens + self.usage.tokens,
        )
