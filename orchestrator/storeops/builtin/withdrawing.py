"""Taking back a request that still waits for its approver, or putting a corrected one in its place."""

from typing import Annotated

from storeops.audit.history import WITHDRAWAL
from storeops.builtin.access import ReadAccess, WriteAccess
from storeops.builtin.choosing import concerning, which_of
from storeops.builtin.tools import approval_find_own, approval_list_own, approval_take_back, subjects_named
from storeops.changes.approvals import Approval
from storeops.changes.effects import EngineChange, Stored
from storeops.changes.proposal import Revising, verdict_on
from storeops.sdk.reader import Reader, Writer
from storeops.sdk.say import Answer, Proposal, Refusal, Say
from storeops.sdk.skill import Verdict, skill
from storeops.sdk.slot import Slot
from storeops.sdk.slot_types import Words


class Withdrawal(EngineChange):
    engine_change: str = "Withdrawal"
    approval_id: str

    def check(self, reader: Reader) -> Verdict:
        approval = _own(reader, self.approval_id)
        if approval is None:
            return Refusal("not_own", approval_id=self.approval_id).of_skill(WITHDRAWAL)
        if (status := approval.status_at(reader.now)) != "waiting":
            return Refusal("not_waiting", approval=approval, status=status).of_skill(WITHDRAWAL)
        ReadAccess(reader).log_under(approval.origin.subjects)
        return Revising("proposal", acts_as=WITHDRAWAL, request=approval).of_skill(WITHDRAWAL)

    def commit(self, writer: Writer) -> Answer:
        approval = _own(writer, self.approval_id)
        assert approval is not None
        _take_back(writer, approval)
        return Answer("withdrawn", {"approval_id": approval.id}).of_skill(WITHDRAWAL)


class Replacement(EngineChange):
    """A change in place of one that was sent for approval. At most one of the two is ever made."""

    engine_change: str = "Replacement"
    approval_id: str
    skill: str
    change: Stored

    def check(self, reader: Reader) -> Verdict:
        old = _own(reader, self.approval_id)
        if old is None or old.status == "approved":
            return Refusal("approved_meanwhile", approval_id=self.approval_id).of_skill(WITHDRAWAL)
        verdict = verdict_on(ReadAccess(reader).thawed(self.skill, self.change), reader)
        if not isinstance(verdict, Proposal):
            return verdict
        return Revising(
            "replacing",
            *(say and say.of_skill(self.skill) for say in (verdict.approval, verdict.caution)),
            approver_store=verdict.approver_store,
            also_in=verdict.also_in,
            revises=verdict.revises if isinstance(verdict, Revising) else None,
            replaces=old.id,
            shown=verdict.of_skill(self.skill),
            old=old,
        ).of_skill(WITHDRAWAL)

    def commit(self, writer: Writer) -> Answer:
        access, old = WriteAccess(writer), _own(writer, self.approval_id)
        if old and old.status in ("waiting", "approved"):  # One that has just been approved fails the write.
            _take_back(writer, old)
        return access.carry_out(self.skill, writer.member, access.thawed(self.skill, self.change))


def _own(reader: Reader, approval_id: str) -> Approval | None:
    return ReadAccess(reader).reader_for(approval_withdraw, reader.member).read(approval_find_own(approval_id))


def _take_back(writer: Writer, approval: Approval) -> None:
    access = WriteAccess(writer)
    access.writer_for(approval_withdraw, writer.member).write(approval_take_back(approval.id, "waiting", "withdrawn"))
    subject, text = (Say(key, approval=approval).of_skill(WITHDRAWAL) for key in ("notice_subject", "notice"))
    for approver in access.approvers_of(approval):
        access.notify(approver, subject, text)


@skill(
    "approval.list",
    tools=[approval_find_own, approval_list_own, approval_take_back, subjects_named],
    change=Withdrawal,
    covers=["approval_list"],
)
def approval_withdraw(
    reader: Reader,
    approval_id: Annotated[str | None, Slot("approval", carries=True, description="the request's id")] = None,
    about: Annotated[
        str | None, Words(description="the product or kind of change that it concerns", instead_of="approval_id")
    ] = None,
) -> Say | Withdrawal:
    if approval_id is None:
        own = concerning(reader, reader.read(approval_list_own()), about)
        waiting = [approval for approval in own if approval.status_at(reader.now) == "waiting"]
        if len(waiting) > 1:
            return which_of(reader, waiting[::-1])
        if not own:
            return Answer("none_to_withdraw", about=about)
        approval_id = (waiting or own)[0].id
    reader.settle(approval_id=approval_id)
    return Withdrawal(approval_id=approval_id)
