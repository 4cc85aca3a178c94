"""VERIFYING: what a skill said, or what the rules say at the yes, decides where the turn goes.

A change that still passes is committed from here. The gate takes each of its writes to TOOL_EXECUTING and back.
"""

from dataclasses import dataclass

from storeops.changes.approval_requests import ApprovalRequests
from storeops.changes.commit import Committer, Unfinished
from storeops.changes.confirmation import Agreed
from storeops.changes.proposal import Checked, Proposals
from storeops.core.checks import Checks
from storeops.core.machine import Trigger
from storeops.core.reply import Outcome
from storeops.dialogue.draft import Draft
from storeops.dialogue.reading import Reading
from storeops.execution.stop import Stop
from storeops.sdk.say import Answer, Denial, Moved, Proposal, Refusal, Say
from storeops.sdk.skill import Verdict
from storeops.states.moves import Moves
from storeops.states.requests import Requests
from storeops.states.steps import Next, Queue, Rechecked, Result, end_with


@dataclass(slots=True)
class Verifying:
    requests: Requests
    moves: Moves
    proposals: Proposals
    approval_requests: ApprovalRequests
    committer: Committer
    draft: Draft
    checks: Checks
    sure_confidence: float

    def __call__(self, value: Result | Rechecked) -> Next:
        return self._after_reads(*value) if isinstance(value, Result) else self._after_yes(*value)

    def _after_reads(self, said: Say | Checked, then: Queue | Reading) -> Next:
        frame = self.draft.frame
        if isinstance(said, Answer) and frame and (frame.confidence or 1) < self.sure_confidence:
            self.draft.say_after(Say("understood_as"))
        if isinstance(then, Reading):
            if isinstance(said, Answer) and said.data["found"]:
                return self.requests.conclude(said)
            self.draft.turn_to(None)
            return self.moves.make(then)
        if isinstance(said, Checked):
            self.checks.note("business rules", True)
            return end_with(self.proposals.offer(said))
        return self.requests.conclude(said, then)

    def _after_yes(self, agreed: Agreed, verdict: Verdict) -> Next:
        self.checks.note("business rules", isinstance(verdict, Proposal))
        if isinstance(verdict, Denial):
            raise Stop(Outcome.DENIED, verdict)
        if isinstance(verdict, Refusal):
            return end_with(self.draft.end(Outcome.REFUSED, verdict))
        if isinstance(verdict, Moved) or (verdict.approval is not None) != agreed.pending.needs_approval:
            self.draft.say_before(Say("facts_moved"))
            return self.requests.start([agreed.frame])
        if verdict.caution and not agreed.pending.cautioned:
            self.draft.say_before(Say("facts_moved"))
            return end_with(self.proposals.offer(Checked(agreed.skill, agreed.change, verdict)))

        origin = self.proposals.origin(agreed.frame, verdict)
        if verdict.approval:
            return end_with(self.approval_requests.send(agreed.pending, origin, verdict))
        made = self.committer.commit(agreed, origin)
        return Next(Trigger.FAIL, made.cause.key, made) if isinstance(made, Unfinished) else end_with(made)
