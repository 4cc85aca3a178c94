"""Permission comes first: for the store before any classifier, then for the skill, then at each tool call."""

from dataclasses import dataclass

from storeops.core.checks import Checks
from storeops.core.directory import Member
from storeops.core.machine import Trail, Trigger, permitted
from storeops.core.reply import Outcome
from storeops.execution.staff import Staff
from storeops.execution.stop import Stop
from storeops.sdk.registry import Registry
from storeops.sdk.say import Say
from storeops.sdk.skill import Skill
from storeops.sdk.tool import Step

_DECIDE = "approval.decide"
"""Held in one store, it opens its skill in all. Each request is then judged by the rights in the store that decides."""


@dataclass(slots=True)
class Permissions:
    staff: Staff
    registry: Registry
    trail: Trail
    checks: Checks

    def admit(self, user_id: str, store_id: str) -> Member:
        member = self.staff.member(user_id, store_id)
        allowed = member is not None and not self.registry.permissions.isdisjoint(member.permissions)
        if not self.checks.note("store access", allowed) or member is None:
            raise Stop(Outcome.DENIED, Say("no_access", user=user_id, place=store_id))
        return member

    def require_skill(self, member: Member, skill: Skill) -> None:
        """Ask the table before any slot is filled, so that nobody is questioned only to be denied."""
        facts = self.trail.facts
        facts.needed, facts.held, facts.proposal = skill.permission, self._held(member, skill.permission), None
        if not self.checks.note(f"permission {skill.permission}", permitted not in self.trail.unmet(Trigger.EXECUTE)):
            raise Stop(Outcome.DENIED, Say("no_permission", role=member.role))

    def require_in_store(self, user_id: str, permission: str, store_id: str, as_typed: str = "") -> Member:
        member = self.staff.member(user_id, store_id)
        allowed = member is not None and permission in member.permissions
        if not self.checks.note(f"permission {permission} in {store_id}", allowed) or member is None:
            raise Stop(Outcome.DENIED, Say("no_permission_there", place=as_typed or store_id))
        return member

    def require_tool(self, member: Member, step: Step[object]) -> None:
        permission = step.tool.permission
        if permission not in self._held(member, permission):
            self.checks.note(f"permission {permission} for {step.tool.name}", False)
            raise Stop(Outcome.DENIED, Say("no_permission_for_detail", role=member.role, permission=permission))
        for store_id in step.arguments.get("store_ids") or ():
            if store_id != member.store.id:
                self.require_in_store(member.user_id, permission, store_id)

    def _held(self, member: Member, wanted: str) -> tuple[str, ...]:
        if wanted == _DECIDE and wanted not in member.permissions and self.staff.holds_anywhere(member.user_id, wanted):
            return (*member.permissions, wanted)
        return member.permissions
