"""Listing approvals and deciding them. A decision is a change like any other: shown, confirmed and journalled."""

from typing import Annotated, Literal

from storeops.builtin.access import ReadAccess, WriteAccess
from storeops.builtin.choosing import SHOWN, concerning, which_of
from storeops.builtin.tools import approval_find, approval_list_own, approval_move, approval_waiting, subjects_named
from storeops.changes.approvals import Approval
from storeops.changes.commit import Declined
from storeops.changes.previews import with_shown
from storeops.changes.proposal import Endorsement, verdict_on
from storeops.sdk.reader import Reader, Writer
from storeops.sdk.say import Answer, Denial, Moved, Proposal, Question, Refusal, Say
from storeops.sdk.skill import Change, Verdict, skill
from storeops.sdk.slot import Slot
from storeops.sdk.slot_types import Choice, Named, Words


class AskingStore(Named):
    """A request may come from a store where its approver has no row."""

    needs_rights = False


Person = Annotated[str | None, Named("person", description="who asked", carries=False, instead_of="approval_id")]
AskedIn = Annotated[
    str | None, AskingStore("store", description="the store that it came from", carries=False, instead_of="approval_id")
]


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
        there = access.member(reader.member.user_id, approval.deciding_store)
        if there is None or approval_decide.permission not in there.permissions:
            if there is not None:
                return Denial("no_permission", role=there.role)
            return Refusal("for_another_store", approval=approval, place=reader.store_name(approval.deciding_store))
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
        if (
            isinstance(verdict, Proposal)
            and verdict.approval
            and verdict.approver_store != approval.origin.approver_store
        ):
            verdict = Moved()  # It now needs other people's approval.
        if isinstance(verdict, Proposal):
            if beyond := [id_ for id_ in verdict.also_in if not access.may_decide_in(approval, id_)]:
                return Refusal("reaches_further", approval=approval, places=list(map(reader.store_name, beyond)))
            reason, note = (say and say.of_skill(asked_for.name) for say in (verdict.approval, verdict.caution))
            shown, place = verdict.of_skill(asked_for.name), asker.store.name if asker.store != reader.store else None
            return Endorsement("approve", shown, request=approval, reason=reason, note=note, place=place)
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
        done = access.carry_out(asked_for.name, asker, change)
        return Answer("approved", {**done.data, **data}, approval=approval, done=done)


@skill(
    "approval.decide",
    tools=[approval_find, approval_waiting, approval_move, subjects_named],
    change=Decision,
    covers=["approval_list"],
)
def approval_decide(
    reader: Reader,
    approval_id: Annotated[str | None, Slot("approval", carries=True, description="an approval's id")] = None,
    decision: Annotated[Literal["reject", "approve"] | None, Choice()] = None,
    person: Person = None,
    about: Annotated[
        str | None, Words(description="the product or kind of change that it concerns", instead_of="approval_id")
    ] = None,
    store: AskedIn = None,
) -> Say | Decision:
    access = ReadAccess(reader)
    if approval_id is None:
        waiting = reader.read(approval_waiting())
        mine = _to_decide(reader, waiting)
        _require_known(reader, store, mine)
        meant = concerning(reader, _from(mine, person, store), about)
        if len(meant) > 1:
            return which_of(reader, meant)
        if not meant and person == reader.member.user_id and _from(waiting, person, store):
            return Refusal("own")
        if not mine and not reader.may(approval_decide.permission):
            return Denial("no_permission", role=reader.member.role)
        if not meant:
            return Answer("none_like_that" if mine else "none_to_decide", total=len(mine))
        approval_id = meant[0].id
    approval = reader.read(approval_find(approval_id))
    if approval is None:
        return Refusal("not_found", approval_id=approval_id)
    if not any(access.member(reader.member.user_id, each) for each in (approval.store_id, approval.deciding_store)):
        return Denial("not_found", approval_id=approval_id)
    if not reader.may(approval_decide.permission) and not access.may_decide(approval):
        return Denial("no_permission", role=reader.member.role)
    if not concerning(reader, _from([approval], person, store), about):
        return Refusal("not_that_one", approval=approval)
    reader.settle(approval_id=approval.id)
    access.log_under(approval.origin.subjects)
    if decision is None:
        return Question("ask_decision", "decision", approval=access.as_they_stand([approval])[0])
    return Decision(approval=approval, approve=decision == "approve")


@skill("approval.list", tools=[approval_waiting, approval_list_own])
def approval_list(
    reader: Reader,
    mine: Annotated[bool, Choice("asks what became of their own requests")] = False,
    person: Person = None,
    store: AskedIn = None,
) -> Answer:
    me = reader.member.user_id
    if mine or person == me:  # Beside `mine`, a person is an approver: "has Denise approved it?"
        return _own_requests(reader, store)
    waiting = _from(reader.read(approval_waiting()), person, store)
    to_decide = _to_decide(reader, waiting)
    _require_known(reader, store, to_decide)
    listed = to_decide + [approval for approval in waiting if approval.origin.user_id == me]
    page = _page(reader, listed)
    items = [_item(reader, approval) | {"mine_to_decide": approval in to_decide} for approval in page]
    shown = ReadAccess(reader).as_they_stand(page)
    return Answer(
        "waiting",
        {"items": items, "total": len(listed)},
        shown=shown,
        mine=[approval for approval, item in zip(shown, items, strict=True) if item["mine_to_decide"]],
        places=_places(reader, page),
        narrowed=bool(person or store),
    )


def _own_requests(reader: Reader, store: str | None) -> Answer:
    own = _from(reader.read(approval_list_own()), None, store)
    page = _page(reader, own)
    items = [
        _item(reader, each)
        | {"mine_to_decide": False, "status": each.status_at(reader.now), "decided_by": each.decided_by}
        for each in page
    ]
    deciders = {id_: reader.find_person(id_) for id_ in sorted({each.decided_by for each in page if each.decided_by})}
    return Answer(
        "own",
        {"items": items, "total": len(own)},
        shown=page,
        places=_places(reader, page),
        names={id_: member.name if member else id_ for id_, member in deciders.items()},
    )


def _require_known(reader: Reader, store: str | None, to_decide: list[Approval]) -> None:
    if store and not _from(to_decide, None, store):
        ReadAccess(reader).require_member(reader.member.user_id, approval_list.permission, store)


def _page(reader: Reader, approvals: list[Approval]) -> list[Approval]:
    page = approvals[reader.page * SHOWN :][:SHOWN]
    reader.mention("approval", {approval.id: approval.id for approval in page})
    return page


def _item(reader: Reader, approval: Approval) -> dict[str, object]:
    item: dict[str, object] = {
        "approval_id": approval.id,
        "skill": approval.origin.skill,
        "user_id": approval.origin.user_id,
    }
    return item if approval.store_id == reader.store.id else item | {"store_id": approval.store_id}


def _places(reader: Reader, approvals: list[Approval]) -> dict[str, str]:
    """The names of the other stores that they came from."""
    return {id_: reader.store_name(id_) for id_ in sorted({each.store_id for each in approvals} - {reader.store.id})}


def _from(approvals: list[Approval], person: str | None, store: str | None) -> list[Approval]:
    return [each for each in approvals if person in (None, each.origin.user_id) and store in (None, each.store_id)]


def _to_decide(reader: Reader, waiting: list[Approval]) -> list[Approval]:
    return list(filter(ReadAccess(reader).may_decide, waiting))
