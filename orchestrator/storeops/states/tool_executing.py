"""TOOL_EXECUTING: a skill reads through the gate, to prepare its answer or to check its change again at the yes."""

from dataclasses import dataclass

from storeops.builtin.correcting import corrected
from storeops.changes import proposal
from storeops.changes.confirmation import Agreed
from storeops.core.machine import Trigger
from storeops.dialogue.caller import Caller
from storeops.execution.reader import Reach, SkillReader
from storeops.sdk.skill import Change
from storeops.states.steps import Job, Next, Rechecked, Result


@dataclass(slots=True)
class ToolExecuting:
    caller: Caller
    reach: Reach

    def __call__(self, work: Job | Agreed) -> Next:
        return self._prepare(work) if isinstance(work, Job) else self._check_again(work)

    def _prepare(self, job: Job) -> Next:
        reader = SkillReader(self.reach, job.skill, job.member)
        prepared = job.skill.prepare(reader, **job.slots)
        if (frame := self.reach.draft.frame) and frame.corrects:
            prepared = corrected(reader, job.skill, prepared, frame.corrects)
        said = proposal.check(reader, job.skill, prepared) if isinstance(prepared, Change) else prepared
        return Next(Trigger.VERIFY, "reads finished", Result(said, job.then))

    def _check_again(self, agreed: Agreed) -> Next:
        self.reach.draft.slots, self.reach.topics.subjects = agreed.pending.slots, set(agreed.pending.subjects)
        verdict = proposal.verdict_on(agreed.change, SkillReader(self.reach, agreed.skill, self.caller.member))
        return Next(Trigger.VERIFY, "checked again", Rechecked(agreed, verdict))
