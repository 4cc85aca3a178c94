"""The reply while it is put together. This is the one place that builds a `Reply`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from storeops.core.machine import State
from storeops.core.reply import Citation, Option, Outcome, Reply
from storeops.core.request import Request
from storeops.dialogue.frame import Frame
from storeops.dialogue.memory import Button, Waiting
from storeops.dialogue.usage import Usage
from storeops.messages.notifier import Message
from storeops.sdk.phrasebook import Phrasebook
from storeops.sdk.say import Answer, Say
from storeops.storage.database import Effect


class Ending(NamedTuple):
    """A worded reply, and what stands only if the turn really ends with it.

    It is worded before its state is entered, so that a template that fails can still lead to FAIL_HANDLING.
    """

    reply: Reply
    reason: str
    waiting: Waiting | None = None
    effects: Sequence[Effect] = ()
    messages: Sequence[Message] = ()
    history_digest: str | None = None


class Draft:
    def __init__(self, request: Request, phrases: Phrasebook, usage: Usage, language: str) -> None:
        self._request, self._phrases, self._usage = request, phrases, usage
        self.language, self.currency = language, ""
        self.frame: Frame | None = None
        """The request that the reply is to."""
        self.slots: dict[str, Any] = {}
        self.parked: Sequence[Frame] = ()
        """Requests that wait for "carry on"."""
        self.unused: list[str] = []
        self.buttons: list[Button] = []
        self._offers: list[Option] = []
        self._before: list[str] = []
        self._after: list[str] = []
        self._earlier: list[dict[str, Any]] = []
        self._citations: list[Citation] = []

    def turn_to(self, frame: Frame | None) -> None:
        self.frame, self.slots = frame, {}

    def has_template(self, key: str, skill: str) -> bool:
        return self._phrases.has(key, skill)

    def render(self, say: Say, language: str | None = None) -> str:
        skill = self.frame.skill if self.frame else None
        return self._phrases.render(say, language or self.language, skill, self.currency)

    def in_each_language(self, say: Say) -> dict[str, str]:
        return {language: self.render(say, language) for language in self._phrases.languages}

    def say_before(self, say: Say) -> None:
        self._before.append(self.render(say))

    def say_after(self, say: Say) -> None:
        self._after.append(self.render(say))

    def bind(self, label: str, command: dict[str, Any]) -> None:
        """Make sending an option's label stand for a command."""
        self.buttons.append(Button(label=label, command=command))

    def offer(self, option_id: str, label: Say, command: dict[str, Any]) -> None:
        alike = sum(option.id.partition("#")[0] == option_id for option in self._offers)
        self._offers.append(Option(id=f"{option_id}#{alike + 1}" if alike else option_id, label=self.render(label)))
        self.bind(self._offers[-1].label, command)

    def cite(self, answer: Answer) -> None:
        self._citations += answer.citations

    def answer_on_the_way(self, answer: Answer) -> None:
        """The answer to one request, when the message holds more."""
        assert self.frame is not None
        self.say_before(answer)
        self.cite(answer)
        self._earlier.append({"skill": self.frame.skill, "slots": self.slots, "data": answer.data})

    def end(
        self,
        outcome: Outcome,
        say: Say,
        data: Mapping[str, Any] = {},
        options: Sequence[Option] = (),
        waiting: Waiting | None = None,
    ) -> Ending:
        state, frame = outcome.state, self.frame
        parked = [self.render(Say("parked", requests=self.parked, is_next=waiting is None))] if self.parked else []
        if self.parked and state is not State.CLARIFY and not any(offer.id == "resume" for offer in self._offers):
            for place, each in enumerate(self.parked):
                self.offer("resume", Say("button_resume", words=each.words), {"do": "resume", "parked": place})
        reply = Reply(
            turn_id=self._request.turn_id,
            conversation_id=self._request.conversation_id,
            state=state,
            outcome=outcome,
            text="\n".join([*self._before, self.render(say), *self._after, *parked]),
            skill=frame.skill if frame else None,
            slots=to_jsonable_python(self.slots),
            data=to_jsonable_python({**data, "earlier": self._earlier} if self._earlier else data),
            options=[*options, *self._offers],
            unused=self.unused,
            citations=self._citations,
            confidence=frame.confidence if frame else None,
            tools=self._usage.tools,
            model_calls=len(self._usage.model_calls),
        )
        return Ending(reply, say.key, waiting)
