"""From what a message means to the step that follows. This is the one place that maps a `Move` to a trigger."""

from collections.abc import Iterator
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
        last = memory.frame
        self.next_memory.topics.mention(reading.named)
        if reading.move is not Move.OUT_OF_SCOPE and reading.topics:
            self._name_the_rest(reading)
        match reading.move:
            case Move.REQUEST:
                return self.requests.start(reading.frames)
            case Move.OUTDATED:
                draft.say_before(Say("edit_outdated"))
                return self.requests.start(reading.frames)
            case Move.HOLD if reading.frames:
                draft.say_before(Say("holding"))
                return self.requests.start(reading.frames)
            case Move.HOLD:
                return self._end(Outcome.ANSWERED, Say("holding"))
            case Move.YES if memory.waiting and last:  # A button, beside a proposal since put in doubt.
                return self.requests.start([last])
            case Move.YES | Move.TOO_LATE if last and last.settled_in:
                return self._end(Outcome.ANSWERED, Say("settled", request=last))
            case Move.YES | Move.TOO_LATE:
                return self._end(Outcome.ANSWERED, Say("nothing_pending"))
            case Move.WITHDRAW:
                draft.frame = last if memory.waiting else None
                was_waiting = memory.waiting or reading.dropped
                return self._end(Outcome.CANCELLED, Say("withdrawn" if was_waiting else "nothing_to_withdraw"))
            case Move.NEGATION:
                return self._end(Outcome.ANSWERED, Say("left_alone"))
            case Move.UNCLEAR if isinstance(memory.waiting, Pending | ChangeQuestion):
                # Showing the same proposal again would invite a yes to what the user has just tried to correct.
                self._count_miss()
                draft.frame, waiting = memory.frame, ChangeQuestion(about_proposal=True)
                return end_with(draft.end(Outcome.NEEDS_INPUT, Say("what_to_change"), waiting=waiting))
            case Move.UNCLEAR if memory.waiting and reading.frames:
                self._count_miss()
                draft.say_before(Say("not_understood"))
                if isinstance(memory.waiting, SkillQuestion):
                    return self._ask_which_skill(memory.waiting)
                return self.requests.start(reading.frames)
            case Move.UNCLEAR if last:
                self._count_miss()
                return self._end(Outcome.NEEDS_INPUT, Say("say_it_whole"))
            case Move.CLOSE_CALL:
                self._count_miss()
                return self._ask_which_skill(SkillQuestion(frames=reading.frames))
            case Move.GREETING | Move.THANKS | Move.HELP:
                name = self.caller.member.name
                return self._end(Outcome.ANSWERED, Say(f"on_{reading.move}", skills=self._skill_names(), name=name))
            case Move.OUT_OF_SCOPE if any(reading.topics):
                return self._end(Outcome.OUT_OF_SCOPE, Say("declined_all", parts=list(_declined(reading))))
            case Move.OUT_OF_SCOPE | Move.UNCLEAR:
                self._count_miss()
                return self._end(Outcome.OUT_OF_SCOPE, Say("out_of_scope", skills=self._skill_names()))
            case Move.MALFORMED:
                raise Stop(Outcome.FAILED, Say("malformed", name=reading.declined[0]), error="malformed")
            case Move.TOO_MUCH:
                return self._end(Outcome.REFUSED, Say("too_many_values", limit=self.settings.max_values))
            case Move.NO_CLASSIFIER:
                raise Stop(Outcome.FAILED, Say("no_classifier"))

    def _end(self, outcome: Outcome, say: Say) -> Next:
        return end_with(self.draft.end(outcome, say))

    def _ask_which_skill(self, question: SkillQuestion) -> Next:
        draft, options = self.draft, []
        for place, frame in enumerate(question.frames, 1):
            values = [m.label or m.text for m in frame.mentions if m.kind not in ("choice", "text")]
            chosen = [f"{name}={m.value}" for name, held in frame.slots.items() for m in held if m.kind == "choice"]
            senses = dict.fromkeys(mention.sense for mention in frame.mentions if mention.sense)
            reading = Say("reading", values=values, choices=[*chosen, *senses]).of_skill(frame.skill)
            options.append(Option(id=frame.skill, label=draft.render(reading)))
            draft.bind(options[-1].label, {"do": "pick", "place": str(place)})
        return end_with(draft.end(Outcome.NEEDS_INPUT, Say("which_skill", options=options), {}, options, question))

    def _name_the_rest(self, reading: Reading) -> None:
        """Wishes that nothing serves, beside a request that is served. They do not bear on its change."""
        for say in _declined(reading):
            self.draft.say_after(say)
        if not any(self.registry.skills[frame.skill].change for frame in reading.frames):
            self.draft.unused += reading.declined

    def _count_miss(self) -> None:
        misses = self.caller.memory.misses + 1
        if misses >= self.settings.tries_before_handoff:
            raise Stop(Outcome.HANDOFF, Handoff("too_many_tries"))
        self.next_memory.misses = misses

    def _skill_names(self) -> list[str]:
        return [skill.name for skill in self.registry.skills_of(self.caller.member)]


def _declined(reading: Reading) -> Iterator[Say]:
    for words, topic in zip(reading.declined, reading.topics, strict=True):
        yield Say("cannot_do_part", words=words, why=Say("declined").of_skill(topic) if topic else None)
