"""CLARIFY: a turn ends here to wait for a slot, a choice or a yes, and the next turn starts here."""

from dataclasses import dataclass

from storeops.changes.confirmation import Agreed, thaw, yes_counts_for
from storeops.changes.proposal import Proposals
from storeops.core.checks import Checks
from storeops.core.machine import Trail, Trigger, confirmed
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Draft, Ending
from storeops.dialogue.memory import Pending
from storeops.dialogue.reading import Move
from storeops.dialogue.remembering import NextMemory
from storeops.execution.permissions import Permissions
from storeops.sdk.registry import Registry
from storeops.sdk.say import Say
from storeops.states.intake import Intake
from storeops.states.moves import Moves
from storeops.states.steps import Finished, Incoming, Next, end_with


@dataclass(slots=True)
class Clarify:
    caller: Caller
    intake: Intake
    moves: Moves
    proposals: Proposals
    permissions: Permissions
    registry: Registry
    trail: Trail
    checks: Checks
    draft: Draft
    next_memory: NextMemory

    def __call__(self, value: Ending | Incoming) -> Next | Finished:
        if isinstance(value, Ending):
            return Finished(value.reply, self.next_memory.build(value.waiting))
        reading, waiting = self.intake.read(value), self.caller.memory.waiting
        if not reading.continues:
            return Next(Trigger.RESTART, "another request", reading)
        if reading.move is Move.YES and isinstance(waiting, Pending):
            return self._take_yes(waiting)
        return self.moves.follow(reading)

    def _take_yes(self, pending: Pending) -> Next:
        """The only way to an `Agreed`, and so to a write."""
        caller, facts = self.caller, self.trail.facts
        frame = self.draft.frame = caller.memory.frame
        assert frame is not None
        skill = self.registry.skills[frame.skill]
        self.permissions.require_skill(caller.member, skill)
        if not self.checks.note("confirmed in time", caller.now <= pending.expires_at):
            return end_with(self.proposals.expire(frame))

        facts.proposal, facts.yes_to = pending.id, yes_counts_for(caller.request, pending)
        if not self.checks.note("confirms what was shown", confirmed not in self.trail.unmet(Trigger.EXECUTE)):
            self.draft.say_before(Say("confirmation_outdated"))
            return self.moves.requests.start([frame])
        change = thaw(skill, pending.change, pending.digest, self.checks)
        return Next(Trigger.EXECUTE, "confirmed", Agreed(frame, pending, skill, change))
