"""What approving a waiting change would do now. Stock and prices move while it waits."""

import logging
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from storeops.changes.approvals import Approval
from storeops.changes.confirmation import thaw
from storeops.changes.proposal import verdict_on
from storeops.core.checks import Checks
from storeops.core.directory import Directory
from storeops.core.faults import describe
from storeops.core.machine import Facts, State, Trail
from storeops.core.request import Request
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Draft
from storeops.dialogue.topics import Topics
from storeops.dialogue.usage import Usage
from storeops.execution.calls import Calls
from storeops.execution.gate import Gate
from storeops.execution.permissions import Permissions
from storeops.execution.reader import Reach, SkillReader
from storeops.execution.runner import Loop, ToolRunner
from storeops.execution.staff import Staff
from storeops.execution.stop import Stop
from storeops.execution.tape import Tape
from storeops.sdk.registry import Registry
from storeops.sdk.say import Moved, Proposal, Say
from storeops.sdk.tool import Tool

logger = logging.getLogger("storeops.changes")


@dataclass(slots=True)
class Previews:
    """Each change is checked apart from any turn, so that one that cannot be checked spoils no list."""

    registry: Registry
    directory: Directory
    runner: ToolRunner
    search: Tool[[str], Any]
    loop: Loop = None

    def shown_now(self, approval: Approval, now: datetime) -> dict[str, str]:
        """Before → after in each language, or why it cannot be approved."""
        origin = approval.origin
        ids = {"user_id": origin.user_id, "store_id": approval.store_id, "turn_id": approval.turn_id}
        reach = self._reach(Request(text=origin.words, conversation_id="", now=now, **ids), origin.language)
        try:
            return reach.draft.in_each_language(self._check(approval, reach))
        except (Stop, Exception) as error:
            cause = error.say.key if isinstance(error, Stop) else describe(error, where=True)
            logger.warning("%s could not be checked: %s", approval.id, cause)
            return reach.draft.in_each_language(_card("unchecked", approval))

    def _check(self, approval: Approval, reach: Reach) -> Say:
        skill = self.registry.skills.get(approval.origin.skill)
        if skill is None:
            return _card("blocked", approval, why=Say("skill_gone", approval=approval))
        asker = reach.staff.member(approval.origin.user_id, approval.store_id)
        if asker is None or skill.permission not in asker.permissions:
            return _card("blocked", approval, why=Say("asker_gone", approval=approval))
        reach.draft.currency, reach.gate.trail.facts = asker.store.currency, Facts(skill.permission, asker.permissions)
        change = thaw(skill, approval.change, approval.digest, reach.gate.checks)
        verdict = verdict_on(change, SkillReader(reach, skill, asker))
        if isinstance(verdict, Proposal):
            note = verdict.caution and verdict.caution.of_skill(skill.name)
            return _card("now", approval, shown=verdict.of_skill(skill.name), note=note)
        why = Say("moved") if isinstance(verdict, Moved) else verdict.of_skill(skill.name)
        return _card("blocked", approval, why=why)

    def _reach(self, request: Request, language: str) -> Reach:
        trail, tape, checks, usage = Trail(State.TOOL_EXECUTING), Tape(), Checks(), Usage()
        staff = Staff(self.directory, self.registry, tape)
        calls = Calls(self.runner, self.registry, tape, Caller(request), usage, self.loop)
        gate = Gate(trail, Permissions(staff, self.registry, trail, checks), calls, checks, usage, self.search)
        return Reach(gate, staff, Draft(request, self.registry.phrases, usage, language), Topics(()))


def with_shown(approval: Approval, shown: dict[str, str]) -> Approval:
    return approval.model_copy(update={"origin": approval.origin.model_copy(update={"shown": shown})})


def _card(kind: str, approval: Approval, **values: Any) -> Say:
    return Say(f"card_{kind}", approval=approval, **values).of_skill("approval_decide")
