"""A message's requests, in order: from a `Frame` to a skill's job, and from what the skill said to the next step."""

from collections.abc import Sequence
from dataclasses import dataclass

from storeops.core.checks import Checks
from storeops.core.directory import Member
from storeops.core.errors import ConfigurationError
from storeops.core.machine import Trigger
from storeops.core.reply import Outcome
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Draft, Ending
from storeops.dialogue.filling import fill
from storeops.dialogue.frame import Frame
from storeops.dialogue.memory import ChangeQuestion, SlotQuestion
from storeops.dialogue.reading import Reading
from storeops.dialogue.stored import fitted
from storeops.dialogue.topics import Topics
from storeops.execution.permissions import Permissions
from storeops.execution.stop import Stop
from storeops.language.mention import Candidate, Mention, record
from storeops.sdk.registry import Registry
from storeops.sdk.say import Answer, Denial, Handoff, Question, Refusal, Say
from storeops.sdk.skill import Skill
from storeops.sdk.slot_types import IN_STORE
from storeops.states.steps import Job, Next, Queue, end_with


class Unusable(Say):
    """Words bear on a change that it has no slot for, so it is not proposed."""


@dataclass(slots=True)
class Requests:
    caller: Caller
    permissions: Permissions
    registry: Registry
    draft: Draft
    topics: Topics
    checks: Checks
    max_values: int

    def start(self, frames: Sequence[Frame]) -> Next:
        return self._take_first(Queue(frames))

    def search_first(self, question: Frame, otherwise: Reading) -> Next | None:
        job = self._job_for(question, otherwise)
        if isinstance(job, Job):
            return Next(Trigger.EXECUTE, job.skill.name, job)
        self.draft.turn_to(None)
        return None

    def conclude(self, said: Say, rest: Queue | None = None) -> Next:
        """An answer lets the next request start. Anything else ends the turn, and the rest wait."""
        match said:
            case Unusable():
                self.draft.offer("resume", Say("button_without"), {"do": "resume"})
                return end_with(self.draft.end(Outcome.NEEDS_INPUT, said, waiting=ChangeQuestion(about_proposal=True)))
            case Answer() if rest and rest.frames:
                self.draft.answer_on_the_way(said)
                return self._take_first(rest)
            case Answer():
                self.draft.cite(said)
                return end_with(self.draft.end(Outcome.ANSWERED, said, said.data))
            case Question():
                return end_with(self._ask(said))
            case Refusal():
                self.checks.note(f"rule {said.key}", False)
                asked_only = self.draft.frame is not None and self.draft.frame.asks_only
                return end_with(self.draft.end(Outcome.ANSWERED if asked_only else Outcome.REFUSED, said))
            case Denial():
                raise Stop(Outcome.DENIED, said)
            case Handoff():
                raise Stop(Outcome.HANDOFF, said)
        raise ConfigurationError("A skill must return an Answer, Question, Refusal, Denial, Handoff or Change.")

    def _take_first(self, queue: Queue) -> Next:
        frame, *later = queue.frames
        rest = Queue(later)
        # However this one ends the turn, those behind it are not lost.
        self.draft.parked = (*later, *(f for f in self.draft.parked if not any(f is each for each in queue.frames)))
        job = self._job_for(frame, rest)
        return Next(Trigger.EXECUTE, job.skill.name, job) if isinstance(job, Job) else self.conclude(job, rest)

    def _job_for(self, frame: Frame, then: Queue | Reading) -> Job | Say:
        skill, here = self.registry.skills[frame.skill], self.caller.member
        frame = fitted(frame, skill)
        self.draft.turn_to(frame)
        for name, held in frame.slots.items():
            slot = skill.slots[name]
            parts = (part for mention in held for part in (mention.fields or {name: mention}).items())
            self.topics.secrets.update(
                m.text for field, m in parts if slot.secret or slot.fields.get(field, slot).secret
            )
        self.permissions.require_skill(here, skill)
        member = self._member_for(skill, frame)
        if skill.change and member is not here:
            return Refusal("other_store", place=member.store.name, here=here.store.name)
        is_change = skill.change is not None and not frame.asks_only
        self.draft.unused += [mention.text for mention in frame.unused]
        if frame.unused and is_change:
            return Unusable("cannot_apply", mentions=frame.unused)
        if frame.unused:
            self.draft.say_after(Say("unused", mentions=frame.unused))
        slots = fill(skill, frame, self.draft, self.topics, self.max_values)
        return slots if isinstance(slots, Say) else Job(skill, member, slots, then)

    def _member_for(self, skill: Skill, frame: Frame) -> Member:
        """Check every store that the text names. That of `IN_STORE` is where the request is meant."""
        member = here = self.caller.member

        def member_in(store: Mention) -> Member:
            return self.permissions.require_in_store(here.user_id, skill.permission, store.value or "", store.text)

        for name, mentions in frame.slots.items():
            stores = (m for m in mentions if m.kind == "store" and not m.is_ambiguous and m.value != here.store.id)
            for there in map(member_in, stores if skill.slots[name].needs_rights else ()):
                member = there if name == IN_STORE else member
        if member is not here and not skill.change:
            self.draft.say_before(Say("in_store", place=member.store.name))
        return member

    def _ask(self, question: Question) -> Ending:
        frame = self.draft.frame
        assert frame is not None
        slot = self.registry.skills[frame.skill].slots[question.slot]
        parts = (part for mention in frame.slots.get(slot.name, []) for part in mention.parts)
        if question.options and not any(part.candidates for part in parts):
            # A skill's own options are picked from as those of an ambiguous name are.
            candidates = tuple(Candidate(value=option.id, label=option.label) for option in question.options)
            asked = Mention(kind=slot.kind, text="", candidates=candidates)
            kept = frame.slots.get(slot.name, []) if slot.many else []
            slots = frame.slots | {slot.name: [*kept, record({slot.parts[0].name: asked}) if slot.fields else asked]}
            self.draft.frame = frame.model_copy(update={"slots": slots})
        return self.draft.end(Outcome.NEEDS_INPUT, question, {}, question.options, SlotQuestion(slot=slot.name))
