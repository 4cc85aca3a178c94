"""FAIL_HANDLING: undo what was written, hand off to a person, or say what failed. Retries are the gate's."""

import logging
from dataclasses import dataclass

from storeops.changes.commit import Unfinished
from storeops.changes.handing_off import Handoffs
from storeops.core.checks import Checks
from storeops.core.faults import describe
from storeops.core.reply import Outcome
from storeops.dialogue.draft import Draft, Ending
from storeops.dialogue.remembering import NextMemory
from storeops.dialogue.usage import Usage
from storeops.execution.stop import Stop
from storeops.sdk.say import Say
from storeops.states.steps import Abandoned, Crash, Finished, Next, end_with

logger = logging.getLogger("storeops")


@dataclass(slots=True)
class FailHandling:
    turn_id: str
    handoffs: Handoffs
    draft: Draft
    usage: Usage
    checks: Checks
    next_memory: NextMemory

    def __call__(self, failure: Unfinished | Stop | Crash | Abandoned | Ending) -> Next | Finished:
        match failure:
            case Unfinished():
                return end_with(self._roll_back(failure))  # An undo passes the gate, so the machine must come back.
            case Stop():
                ending = self._say_why(failure)
            case Crash():
                ending = self._own_up(failure.error)
            case Abandoned():
                ending = self.handoffs.open_ticket(Outcome.FAILED, failure.say, changed="unknown")
            case Ending():
                ending = failure
        return Finished(ending.reply, self.next_memory.build())

    def _roll_back(self, change: Unfinished) -> Ending:
        if change.undo():
            changed = "undone" if change.progress.written else "no"
            return self.draft.end(Outcome.FAILED, Say(f"changed_{changed}", cause=change.cause), {"changed": changed})
        shown = change.progress.origin.shown[self.draft.language]
        say = Say("changed_unknown", cause=change.cause, shown=shown, steps=self.usage.writes)
        return self.handoffs.open_ticket(Outcome.FAILED, say, changed="unknown")

    def _say_why(self, stop: Stop) -> Ending:
        if stop.outcome is Outcome.HANDOFF:
            return self.handoffs.open_ticket(stop.outcome, stop.say, **stop.data)
        data = {"changed": "no", **stop.data} if stop.outcome is Outcome.FAILED else stop.data
        return self.draft.end(stop.outcome, stop.say, data)

    def _own_up(self, error: Exception) -> Ending:
        logger.error("Turn %s failed: %s", self.turn_id, describe(error, where=True))
        self.checks.note(describe(error), False)
        changed = "unknown" if self.usage.writes else "no"
        say = Say("failed", cause=describe(error), changed=changed)
        return self.draft.end(Outcome.FAILED, say, {"changed": changed})
