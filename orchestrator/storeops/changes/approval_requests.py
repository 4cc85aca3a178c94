"""Sending a confirmed change to those who may approve it."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from storeops.audit.history import Origin
from storeops.changes.approvals import Approval, Approvals
from storeops.changes.outgoing import message_to
from storeops.changes.proposal import Revising
from storeops.changes.references import new_reference
from storeops.core.reply import Outcome
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Draft, Ending
from storeops.dialogue.memory import Pending
from storeops.execution.staff import Staff
from storeops.execution.stop import Stop
from storeops.execution.tape import Tape
from storeops.sdk.say import Handoff, Proposal, Say


@dataclass(slots=True)
class ApprovalRequests:
    caller: Caller
    staff: Staff
    draft: Draft
    tape: Tape
    approvals: Approvals
    hours: float
    """How long one waits for its approver."""

    def send(self, pending: Pending, origin: Origin, verdict: Proposal) -> Ending:
        asker, draft = self.caller.member, self.draft
        approvers = self.staff.approvers(origin.job, asker, origin.approver_store or asker.store.id)
        for store_id in verdict.also_in:
            approvers = [a for a in approvers if self.staff.approves_in(origin.job, asker.user_id, a.user_id, store_id)]
        if not approvers:
            raise Stop(Outcome.HANDOFF, Handoff("no_approver", shown=origin.shown[draft.language]), changed="no")
        approval = Approval(
            id=new_reference("AP", self.tape),
            store_id=asker.store.id,
            turn_id=self.caller.request.turn_id,
            origin=origin,
            change=pending.change,
            digest=pending.digest,
            expires_at=self.caller.now + timedelta(hours=self.hours),
        )
        subject = draft.render(Say("approval_subject", approval=approval))
        reason = verdict.approval
        notice = draft.render(Say("approval_notice", approval=approval, reason=reason, place=asker.store.name))
        waiting = Say("awaiting_approval", approval=approval, approvers=approvers, hours=self.hours)

        def store(connection: Connection) -> None:
            self.approvals.add(connection, approval)
            if isinstance(verdict, Revising) and verdict.replaces:
                self.approvals.retire(connection, verdict.replaces)

        return draft.end(Outcome.AWAITING_APPROVAL, waiting, {"approval_id": approval.id})._replace(
            effects=[store],
            messages=[message_to(approver, subject, notice, approval.id) for approver in approvers],
        )
