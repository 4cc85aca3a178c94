"""What a built-in skill may reach beyond the public `Reader` and `Writer`. No pack can import this."""

from collections.abc import Iterable

from storeops.audit.history import Origin
from storeops.changes.approvals import Approval
from storeops.changes.confirmation import thaw
from storeops.changes.previews import Previews, with_shown
from storeops.changes.writer import ChangeWriter
from storeops.core.directory import Member
from storeops.execution.reader import SkillReader
from storeops.sdk.reader import Reader, Writer
from storeops.sdk.say import Say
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
        return self._registry.may_approve(approval.origin.skill, self.asker_of(approval), self._member)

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

    def reader_for(self, skill: Skill, member: Member) -> Reader:
        """Reads with another skill's tools and another member's rights."""
        return SkillReader(self._reach, skill, member)

    def log_under(self, subjects: Iterable[str]) -> None:
        self._reach.topics.subjects.update(subjects)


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

    def writer_for(self, skill: Skill, member: Member) -> Writer:
        """Its writes are journalled, and undone, as part of this change."""
        return self._writer.acting_as(skill, member)

    def notify(self, member: Member, subject: Say, text: Say, language: str | None = None) -> None:
        self._writer.outgoing.notify(member, subject, text, language)
