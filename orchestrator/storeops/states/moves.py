"""From what a message means to the step that follows. This is the one place that maps a `Move` to a trigger."""

from dataclasses import dataclass

from storeops.core.reply import Option, Outcome
from storeops.core.settings import DialogueSettings
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Draft
from storeops.dialogue.memory import ChangeQuestion, Pending, SkillQuestion
from storeops.dialogue.reading import Move, Reading
from storeops.dialogue.remembering import NextMemory
from storeops.execution.stop import Stop
from storeops.sdk.registry import Registry
from storeops.sdk.say import Handoff, Say
from storeops.states.requests import Requests
from storeops.states.steps import Next, end_with


@dataclass(slots=True)
class Moves:
    caller: Caller
    requests: Requests
    draft: Draft
    next_memory: NextMemory
    registry: Registry
    settings: DialogueSettings

    def follow(self, reading: Reading) -> Next:
        """The documents are searched before a question is given up on. That is never left to a model."""
        question = reading.document_question
        return (question and self.requests.search_first(question, reading)) or self.make(reading)

    def make(self, reading: Reading) -> Next:
        """A yes to a proposal does not come here: only CLARIFY takes one."""
        draft, memory = self.draft, self.caller.memory
        match reading.move:
            case Move.REQUEST:
                return self.requests.start(reading.frames)
            case Move.YES if memory.waiting and memory.frame:  # A button, beside a proposal since put in doubt.
                return self.requests.start([memory.frame])
            case Move.YES:
                return self._end(Outcome.ANSWERED, Say("nothing_pending"))
            case Move.WITHDRAW:
                draft.frame = memory.frame if memory.waiting else None
                return self._end(Outcome.CANCELLED, Say("withdrawn" if memory.waiting else "nothing_to_withdraw"))
            case Move.NEGATION:
                return self._end(Outcome.ANSWERED, Say("left_alone"))
            case Move.UNCLEAR if isinstance(memory.waiting, Pending | ChangeQuestion):
                # Showing the same proposal again would invite a yes to what the user has just tried to correct.
                self._count_miss()
                draft.frame, waiting = memory.frame, ChangeQuestion(about_proposal=True)
                return end_with(draft.end(Outcome.NEEDS_INPUT, Say("what_to_change"), waiting=waiting))
            case Move.UNCLEAR:
                self._count_miss()
                draft.say_before(Say("not_understood"))
                return self.requests.start(reading.frames)
            case Move.CLOSE_CALL:
                self._count_miss()
                return self._ask_which_skill(SkillQuestion(frames=reading.frames))
            case Move.GREETING | Move.THANKS | Move.HELP:
                name = self.caller.member.name
                return self._end(Outcome.ANSWERED, Say(f"on_{reading.move}", skills=self._skill_names(), name=name))
            case Move.OUT_OF_SCOPE:
                self._count_miss()
                return self._end(Outcome.OUT_OF_SCOPE, Say("out_of_scope", skills=self._skill_names()))
            case Move.TOO_MUCH:
                return self._end(Outcome.REFUSED, Say("too_many_values", limit=self.settings.max_values))
            case Move.NO_CLASSIFIER:
                raise Stop(Outcome.FAILED, Say("no_classifier"))

    def _end(self, outcome: Outcome, say: Say) -> Next:
        return end_with(self.draft.end(outcome, say))

    def _ask_which_skill(self, question: SkillQuestion) -> Next:
        draft, title = self.draft, Say("skill_title")
        options = [Option(id=frame.skill, label=draft.render(title.of_skill(frame.skill))) for frame in question.frames]
        return end_with(draft.end(Outcome.NEEDS_INPUT, Say("which_skill", options=options), {}, options, question))

    def _count_miss(self) -> None:
        misses = self.caller.memory.misses + 1
        if misses >= self.settings.tries_before_handoff:
            raise Stop(Outcome.HANDOFF, Handoff("too_many_tries"))
        self.next_memory.misses = misses

    def _skill_names(self) -> list[str]:
        return [skill.name for skill in self.registry.skills_of(self.caller.member)]
