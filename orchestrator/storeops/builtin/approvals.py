"""Listing approvals and deciding them. A decision is a change like any other: shown, confirmed and journalled."""

from typing import Annotated, Literal

from storeops.builtin.access import ReadAccess, WriteAccess
from storeops.builtin.tools import approval_find, approval_move, approval_waiting
from storeops.changes.approvals import Approval
from storeops.changes.commit import Declined
from storeops.changes.previews import with_shown
from storeops.changes.proposal import Endorsement, verdict_on
from storeops.core.reply import Option
from storeops.sdk.reader import Reader, Writer
from storeops.sdk.say import Answer, Denial, Moved, Proposal, Question, Refusal, Say
from storeops.sdk.skill import Change, Verdict, skill
from storeops.sdk.slot import Slot
from storeops.sdk.slot_types import Choice

_SHOWN = 20


class Decision(Change):
    approval: Approval
    approve: bool

    def check(self, reader: Reader) -> Verdict:
        approval, access = self.approval, ReadAccess(reader)
        current = reader.read(approval_find(approval.id))
        if current is None or current.status != "waiting":
            return Refusal("decided", approval=current or approval)
        if current != approval:
            return Moved()
        if reader.now > approval.expires_at:
            return Refusal("expired", approval=approval)
        if approval.origin.user_id == reader.member.user_id:
            return Refusal("own")
        asker = access.asker_of(approval)
        if asker and not access.may_decide(approval):
            return Refusal("not_yours", approval=approval)
        if not self.approve:
            return Proposal("reject", request=approval)

        if access.skill(approval.origin.skill) is None:
            return Refusal("skill_gone", approval=approval)
        asked_for, change = access.change_of(approval)
        if asker is None or asked_for.permission not in asker.permissions:
            return Refusal("asker_gone", approval=approval)
        verdict = verdict_on(change, access.reader_for(asked_for, asker))
        if isinstance(verdict, Proposal):
            reason, note = (say and say.of_skill(asked_for.name) for say in (verdict.approval, verdict.caution))
            return Endorsement("approve", verdict.of_skill(asked_for.name), request=approval, reason=reason, note=note)
        why = Say("moved") if isinstance(verdict, Moved) else verdict.of_skill(asked_for.name)
        return Refusal("no_longer_passes", approval=approval, why=why)

    def commit(self, writer: Writer) -> Answer:
        approval, access, decider = self.approval, WriteAccess(writer), writer.member
        if self.approve:  # Before → after may have moved since it was asked for.
            approval = with_shown(approval, access.origin.shown)
        origin, data = approval.origin, {"approval_id": approval.id}
        writer.write(approval_move(approval.id, "waiting", "approved" if self.approve else "rejected"))
        asker = access.asker_of(approval)
        if asker:
            notice = Say("notice", approval=approval, approve=self.approve, decider=decider.name)
            subject = Say("notice_subject", approval=approval, approve=self.approve)
            access.notify(asker, subject, notice, origin.language)
        if not self.approve:
            return Declined("turned_down", data, approval=approval)

        asked_for, change = access.change_of(approval)
        asker = access.require_member(origin.user_id, asked_for.permission, approval.store_id)
        access.origin = origin.model_copy(update={"approved_by": decider.user_id, "approver_name": decider.name})
        done = change.commit(access.writer_for(asked_for, asker))
        return Answer("approved", {**done.data, **data}, approval=approval, done=done.of_skill(asked_for.name))


@skill(
    "approval.decide", tools=[approval_find, approval_waiting, approval_move], change=Decision, covers=["approval_list"]
)
def approval_decide(
    reader: Reader,
    approval_id: Annotated[str | None, Slot("approval", carries=True, description="an approval's id")] = None,
    decision: Annotated[Literal["reject", "approve"] | None, Choice()] = None,
) -> Say | Decision:
    if approval_id is None:
        mine = _to_decide(reader, reader.read(approval_waiting()))
        if len(mine) != 1:
            options = [Option(id=approval.id, label=approval.id) for approval in mine[:_SHOWN]]
            return (
                Question("which_approval", "approval_id", options, mine=mine[:_SHOWN])
                if mine
                else Answer("none_to_decide")
            )
        approval_id = mine[0].id
    approval = reader.read(approval_find(approval_id))
    if approval is None:
        return Refusal("not_found", approval_id=approval_id)
    if approval.store_id != reader.store.id:
        there = ReadAccess(reader).member(reader.member.user_id, approval.store_id)
        return Refusal("elsewhere", place=there.store.name) if there else Denial("not_found", approval_id=approval_id)
    reader.settle(approval_id=approval.id)
    ReadAccess(reader).log_under(approval.origin.subjects)
    if decision is None:
        return Question("ask_decision", "decision", approval=ReadAccess(reader).as_they_stand([approval])[0])
    return Decision(approval=approval, approve=decision == "approve")


@skill("approval.list", tools=[approval_waiting])
def approval_list(reader: Reader) -> Answer:
    waiting = reader.read(approval_waiting())
    mine = _to_decide(reader, waiting)
    listed = mine + [approval for approval in waiting if approval.origin.user_id == reader.member.user_id]
    if len(mine) == 1:
        reader.mention("approval", {mine[0].id: mine[0].id})
    items = [
        {"approval_id": a.id, "skill": a.origin.skill, "user_id": a.origin.user_id, "mine_to_decide": a in mine}
        for a in listed[:_SHOWN]
    ]
    shown = ReadAccess(reader).as_they_stand(listed[:_SHOWN])
    return Answer("waiting", {"items": items, "total": len(listed)}, shown=shown, mine=shown[: len(mine)])


def _to_decide(reader: Reader, waiting: list[Approval]) -> list[Approval]:
    return list(filter(ReadAccess(reader).may_decide, waiting))
