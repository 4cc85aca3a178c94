"""A change that undoes or corrects an earlier one. It runs with the earlier one's skill, rights and approvers."""

from collections.abc import Sequence

from storeops.audit.history import Link, LinkKind, PastChange
from storeops.builtin.access import ReadAccess, WriteAccess
from storeops.builtin.tools import history_claim, history_get, history_get_effect
from storeops.changes.effects import Committed, Effect, EngineChange, Stored
from storeops.changes.proposal import Revising, verdict_on
from storeops.core.errors import ConfigurationError
from storeops.sdk.reader import Reader, Writer
from storeops.sdk.say import Answer, Denial, Moved, Proposal, Refusal, Say
from storeops.sdk.skill import Change, Verdict

UNDO = "change_undo"
FOR_OTHERS = "change.undo_any"


class Revision(EngineChange):
    engine_change: str = "Revision"
    link: Link
    skill: str
    parts: list[Stored]
    meant: Committed | None = None
    """For a correction whose parts are only the difference."""

    def check(self, reader: Reader) -> Verdict:
        access, own = ReadAccess(reader), as_undo(reader)
        past = own.read(history_get(self.link.turn_id))
        if past is None:
            return Refusal("nothing_kept").of_skill(UNDO)
        if obstacle := obstacle_to_revising(reader, past):
            return obstacle
        inner = access.reader_for(self.skill, reader.member)
        # Asked again, since what makes a change final can happen while its undo waits.
        if self.link.kind != "correction" and isinstance(refusal := inverses_of(reader, past), Refusal):
            return refusal
        shown = []
        for part in self.parts:
            verdict = verdict_on(access.thawed(self.skill, part), inner)
            if isinstance(verdict, Denial):
                return verdict.of_skill(self.skill)
            if not isinstance(verdict, Proposal):
                why = Say("changed_since") if isinstance(verdict, Moved) else verdict.of_skill(self.skill)
                return Refusal("cannot", kind=self.link.kind, past=past, why=why).of_skill(UNDO)
            shown.append(verdict.of_skill(self.skill))
        return self._proposal(past, shown)

    def commit(self, writer: Writer) -> Answer:
        access, link = WriteAccess(writer), self.link
        claims = access.writer_for(UNDO, writer.member)
        claims.write(history_claim(link.turn_id, None, access.turn_id))
        answers = [access.carry_out(self.skill, writer.member, access.thawed(self.skill, p)) for p in self.parts]
        if link.restores:
            claims.write(history_claim(link.restores, link.turn_id, None))
        if link.kind == "correction":
            # Without a difference, the parts before the last undid the wrong change, and no undo brings that back.
            access.effect = Effect(parts=access.effect.parts[0 if self.meant else -1 :], meant=self.meant)
        data = {name: value for answer in answers for name, value in answer.data.items()}
        data["corrects" if link.kind == "correction" else "undoes"] = link.turn_id
        return Answer("revised", data, kind=link.kind, answers=answers).of_skill(UNDO)

    def _proposal(self, past: PastChange, shown: list[Proposal]) -> Proposal | Refusal:
        reasons = {part.approver_store: part.approval.of_skill(self.skill) for part in shown if part.approval}
        if past.approved_by:
            reasons.setdefault(past.approver_store, Say("was_approved").of_skill(UNDO))
        if len(reasons) > 1:
            return Refusal("cannot", kind=self.link.kind, past=past, why=Say("two_approvers")).of_skill(UNDO)
        store, reason = next(iter(reasons.items()), (None, None))
        caution = next((part.caution.of_skill(self.skill) for part in shown if part.caution), None)
        return Revising(
            "revising",
            reason,
            caution,
            approver_store=store,
            also_in=sorted({store_id for part in shown for store_id in part.also_in}),
            acts_as=self.skill,
            revises=self.link,
            link=self.link,
            past=past,
            parts=shown,
        ).of_skill(UNDO)


def as_undo(reader: Reader) -> Reader:
    """For the history's tools, whichever skill is replying."""
    return ReadAccess(reader).reader_for(UNDO, reader.member)


def link_to(past: PastChange, kind: LinkKind, restores: str | None = None) -> Link:
    return Link(kind=kind, turn_id=past.turn_id, at=past.at, name=past.name, restores=restores)


def obstacle_to_revising(reader: Reader, past: PastChange) -> Refusal | Denial | None:
    skill = ReadAccess(reader).skill(past.job)
    if past.user_id != reader.member.user_id and not reader.may(FOR_OTHERS):
        return Denial("not_own").of_skill(UNDO)
    if skill is None:
        return Refusal("skill_gone").of_skill(UNDO)
    if not reader.may(skill.permission):
        return Denial("no_permission", role=reader.member.role)
    if past.revised_by:
        return Refusal("already", kind=past.revised_as or "undo", past=past).of_skill(UNDO)
    return None


def inverses_of(reader: Reader, past: PastChange) -> Sequence[Change] | Refusal:
    """In the order in which to make them."""
    access, inverses = ReadAccess(reader), []
    for part in reversed(as_undo(reader).read(history_get_effect(past.turn_id)).parts):
        change = access.thawed(past.job, part.change)
        inverse = change.inverse(access.reader_for(past.job, reader.member), part.made)
        if isinstance(inverse, Refusal):
            return Refusal("cannot", kind="undo", past=past, why=inverse.of_skill(past.job)).of_skill(UNDO)
        if not isinstance(inverse, Change):
            raise ConfigurationError(f"{type(change).__name__}.inverse must return a Change or a Refusal.")
        inverses.append(inverse)
    return inverses or Refusal("cannot", kind="undo", past=past, why=Say("nothing_kept")).of_skill(UNDO)
