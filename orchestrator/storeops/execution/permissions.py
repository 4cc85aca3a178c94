"""Permission comes first: for the store before any classifier, then for the skill, then at each tool call."""

from typing import TYPE_CHECKING

from storeops.core.directory import Member
from storeops.core.reply import Outcome
from storeops.execution.stop import Stop
from storeops.sdk.say import Say
from storeops.sdk.skill import Skill
from storeops.sdk.tool import Step

if TYPE_CHECKING:
    from storeops.runtime.turn import Turn


def admit(turn: "Turn") -> Member:
    member = turn.find_member(turn.request.user_id, turn.request.store_id)
    allowed = member is not None and bool(turn.registry.skills_of(member))
    if not turn.check("store access", allowed) or member is None:
        raise Stop(Outcome.DENIED, Say("no_access", user=turn.request.user_id, place=turn.request.store_id))
    return member


def require_skill(turn: "Turn", member: Member, skill: Skill) -> None:
    if not turn.check(f"permission {skill.permission}", skill.permission in member.permissions):
        raise Stop(Outcome.DENIED, Say("no_permission", role=member.role))


def require_in_store(turn: "Turn", user_id: str, permission: str, store_id: str, as_typed: str = "") -> Member:
    member = turn.find_member(user_id, store_id)
    allowed = member is not None and permission in member.permissions
    if not turn.check(f"permission {permission} in {store_id}", allowed) or member is None:
        raise Stop(Outcome.DENIED, Say("no_permission_there", place=as_typed or store_id))
    return member


def require_tool(turn: "Turn", member: Member, step: Step[object]) -> None:
    permission = step.tool.permission
    if permission not in member.permissions:
        turn.check(f"permission {permission} for {step.tool.name}", False)
        raise Stop(Outcome.DENIED, Say("no_permission_for_detail", role=member.role, permission=permission))
    for store_id in step.arguments.get("store_ids") or ():
        if store_id != member.store.id:
            require_in_store(turn, member.user_id, permission, store_id)
