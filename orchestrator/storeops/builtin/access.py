"""What a built-in skill may reach beyond the public `Reader` and `Writer`. No pack can import this."""

from collections.abc import Iterable

from storeops.audit.history import Origin
from storeops.changes.approvals import Approval
from storeops.changes.confirmation import read_back, thaw
from storeops.changes.effects import Effect, Stored
from storeops.changes.previews import Previews, with_shown
from storeops.changes.writer import ChangeWriter
from storeops.core.directory import Member
from storeops.dialogue.memory import Pending
from storeops.execution.reader import SkillReader
from storeops.sdk.reader import Reader, Writer
from storeops.sdk.say import Answer, Say
from storeops.sdk.skill import Change, Skill


class ReadAccess:
    """Every look-up goes on the tape, so a skill that uses these can still be replayed."""

    def __init__(self, reader: Reader) -> None:
        assert isinstance(reader, SkillReader)
        self._reach, self._member = reader.reach, reader.member
        self._registry = reader.reach.gate.calls.registry

    def member(self, user_id: str, store_id: str) -> Member | None:
        return self._reach.staff.member(user_id, store_id)

    def require_member(self, user_id: str, permission: str, store_id: str) -> Member:
        """The turn is denied unless they hold the permission there."""
        return self._reach.gate.permissions.require_in_store(user_id, permission, store_id)

    def asker_of(self, approval: Approval) -> Member | None:
        return self.member(approval.origin.user_id, approval.store_id)

    def may_decide(self, approval: Approval) -> bool:
        """By their rights in the store that decides it, wherever they are working now."""
        there = self.member(self._member.user_id, approval.deciding_store)
        return there is not None and self._registry.may_approve(approval.origin.job, self.asker_of(approval), there)

    def may_decide_in(self, approval: Approval, store_id: str) -> bool:
        origin = approval.origin
        return self._reach.staff.approves_in(origin.job, origin.user_id, self._member.user_id, store_id)

    def approvers_of(self, approval: Approval) -> list[Member]:
        asker = self.asker_of(approval)
        return self._reach.staff.approvers(approval.origin.job, asker, approval.deciding_store) if asker else []

    @property
    def last_settled(self) -> str:
        """The turn in which the conversation's last request was made or sent for approval, if it was."""
        frame = self._reach.gate.calls.caller.memory.frame
        return frame.settled_in or frame.corrects if frame else ""

    @property
    def has_proposal_waiting(self) -> bool:
        """Whether the conversation's last reply asked for a yes to another skill's change."""
        memory, frame = self._reach.gate.calls.caller.memory, self._reach.draft.frame
        return isinstance(memory.waiting, Pending) and bool(
            memory.frame and frame and memory.frame.skill != frame.skill
        )

    @property
    def subjects(self) -> set[str]:
        """What this turn is about so far."""
        return self._reach.topics.subjects

    def skill(self, name: str) -> Skill | None:
        """None if it has been removed since its name was stored."""
        return self._registry.skills.get(name)

    def change_of(self, approval: Approval) -> tuple[Skill, Change]:
        skill = self._registry.skills[approval.origin.skill]
        return skill, thaw(skill, approval.change, approval.digest, self._reach.gate.checks)

    def as_they_stand(self, approvals: list[Approval]) -> list[Approval]:
        """To be shown: each says what approving it would do now."""
        gate, calls = self._reach.gate, self._reach.gate.calls
        if not approvals or calls.tape.predates("previews"):
            return approvals
        previews = Previews(self._registry, self._reach.staff.directory, calls.runner, gate.search, calls.loop)
        shown = calls.tape.observe(
            "previews", list[dict[str, str]], lambda: [previews.shown_now(each, calls.caller.now) for each in approvals]
        )
        return list(map(with_shown, approvals, shown))

    def stored(self, skill: str, change: Change) -> Stored:
        return Stored.of(change, self._skill(skill))

    def thawed(self, skill: str, stored: Stored) -> Change:
        return read_back(stored.kind_for(self._skill(skill)), stored.values)

    def reader_for(self, skill: Skill | str, member: Member) -> Reader:
        """Reads with another skill's tools and another member's rights. Money is then shown as in their store."""
        self._reach.draft.currency = member.store.currency
        return SkillReader(self._reach, self._skill(skill), member)

    def say_after(self, say: Say) -> None:
        self._reach.draft.say_after(say)

    def log_under(self, subjects: Iterable[str]) -> None:
        self._reach.topics.subjects.update(subjects)

    def _skill(self, skill: Skill | str) -> Skill:
        return self._registry.skills[skill] if isinstance(skill, str) else skill


class WriteAccess(ReadAccess):
    def __init__(self, writer: Writer) -> None:
        super().__init__(writer)
        assert isinstance(writer, ChangeWriter)
        self._writer = writer

    @property
    def origin(self) -> Origin:
        """What history will keep of the change that is being made."""
        return self._writer.progress.origin

    @origin.setter
    def origin(self, origin: Origin) -> None:
        self._writer.progress.origin = origin

    @property
    def effect(self) -> Effect:
        """What history will keep for an undo."""
        return self._writer.progress.effect

    @effect.setter
    def effect(self, effect: Effect) -> None:
        self._writer.progress.effect = effect

    @property
    def turn_id(self) -> str:
        return self._reach.gate.calls.caller.request.turn_id

    def writer_for(self, skill: Skill | str, member: Member) -> ChangeWriter:
        """Its writes are journalled, and undone, as part of this change."""
        return self._writer.acting_as(self._skill(skill), member)

    def carry_out(self, skill: str, member: Member, change: Change) -> Answer:
        """Another change as part of this one. It goes into the history of that member's store."""
        self._writer.progress.store_id = member.store.id
        return self.writer_for(skill, member).carry_out(change).of_skill(skill)

    def notify(self, member: Member, subject: Say, text: Say, language: str | None = None) -> None:
        self._writer.outgoing.notify(member, subject, text, language)
