"""One turn: what it has learnt, what it will say, and what must be stored with its record."""

import asyncio
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection

from storeops.core.directory import Member
from storeops.core.machine import State, Trail, Trigger
from storeops.core.reply import Citation, Option, Outcome, Reply, ToolUse
from storeops.core.request import Request
from storeops.dialogue.memory import Frame, Memory, Waiting
from storeops.execution.tape import Tape
from storeops.language.mention import Mention
from storeops.language.text import language_of
from storeops.messages.notifier import Message
from storeops.sdk.classifier import ModelCall
from storeops.sdk.say import Say

if TYPE_CHECKING:
    from storeops.audit.recorder import Recorder
    from storeops.runtime.services import Services

_ID_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # nothing that is mistyped for something else
_EXITS = {State.ANSWER: Trigger.ANSWER, State.CLARIFY: Trigger.ASK, State.FAIL_HANDLING: Trigger.FAIL}


class Turn:
    member: Member
    """Set once the user is admitted."""
    reply: Reply
    """Set by `end`."""

    def __init__(
        self,
        services: "Services",
        request: Request,
        tape: Tape,
        recorder: "Recorder | None",
        loop: asyncio.AbstractEventLoop | None = None,
    ) -> None:
        self.services, self.registry, self.settings = services, services.registry, services.settings
        self.request, self.tape, self.recorder, self.loop = request, tape, recorder, loop
        self.started = time.perf_counter()
        self.trail = Trail()
        self.memory = Memory()
        self.now = request.now if request.now.tzinfo else request.now.replace(tzinfo=UTC)
        self.language = language_of(request.text) or self.settings.dialogue.language

        # What the reply will hold.
        self.frame: Frame | None = None
        self.slots: dict[str, Any] = {}
        self.earlier: list[dict[str, Any]] = []
        self.opening: list[str] = []
        self.closing: list[str] = []
        self.citations: list[Citation] = []
        self.tools: list[ToolUse] = []
        self.model_calls: list[ModelCall] = []

        # What the conversation will remember.
        self.waiting: Waiting | None = None
        self.focus: dict[str, list[Mention]] = {}
        self.put_off: tuple[str, ...] = ()
        self.misses = 0
        self.unseen: str | None = None

        # What the record will hold, and what is committed with it.
        self.checks: dict[str, bool] = {}
        self.subjects: set[str] = set()
        self.secrets: set[str] = set()
        self.messages: list[Message] = []
        self.effects: list[Callable[[Connection], object]] = []
        self._members: dict[tuple[str, str], Member | None] = {}
        self._currency = ""

    def enter(self, member: Member) -> None:
        self.member, self._currency = member, member.store.currency
        now, zone = self.request.now, member.store.zone
        self.now = now.astimezone(zone) if now.tzinfo else now.replace(tzinfo=zone)

    def check(self, name: str, passed: bool) -> bool:
        self.checks[name] = passed
        return passed

    def find_member(self, user_id: str, store_id: str) -> Member | None:
        def look_up() -> Member | None:
            return next(iter(self.services.members(user_id=user_id, store_id=store_id)), None)

        if (user_id, store_id) not in self._members:
            self._members[user_id, store_id] = self.tape.observe("rights", Member | None, look_up)
        return self._members[user_id, store_id]

    def find_members(self, keep: Callable[[Member], bool], **where: str) -> list[Member]:
        return self.tape.observe("members", list[Member], lambda: list(filter(keep, self.services.members(**where))))

    def new_reference(self, prefix: str) -> str:
        """An id short enough for a person to type. A digit follows the prefix, so it is never a word."""

        def draw() -> str:
            return prefix + secrets.choice(_ID_ALPHABET[:8]) + "".join(secrets.choice(_ID_ALPHABET) for _ in range(5))

        return self.tape.observe("id", str, draw)

    def mention(self, mentions: Sequence[Mention]) -> None:
        """Make these what "it" means from now on, and what the log is searched by."""
        for kind in {mention.kind for mention in mentions}:
            self.focus[kind] = [mention for mention in mentions if mention.kind == kind]
        self.subjects.update(str(m.value) for m in mentions if m.kind in self.registry.subjects)

    def render(self, say: Say, language: str | None = None) -> str:
        skill = self.frame.skill if self.frame else None
        return self.registry.phrases.render(say, language or self.language, skill, self._currency)

    def notify(self, member: Member, subject: Say, text: Say, language: str | None = None) -> None:
        """Queue a message, which is sent only if this turn's record is committed."""
        self.messages.append(self.message_to(member, self.render(subject, language), self.render(text, language)))

    def message_to(self, member: Member, subject: str, text: str) -> Message:
        address = {"user_id": member.user_id, "name": member.name, "email": member.email}
        return Message(**address, store_id=member.store.id, subject=subject, text=text)

    def end(self, outcome: Outcome, say: Say, data: Mapping[str, Any] = {}, options: Sequence[Option] = ()) -> None:
        if self.put_off and outcome.state is not State.CLARIFY:
            options = [*options, *(Option(id="put_off", label=words) for words in self.put_off)]
        put_off = [self.render(Say("put_off", requests=self.put_off))] if self.put_off else []
        reply = Reply(
            turn_id=self.request.turn_id,
            conversation_id=self.request.conversation_id,
            state=outcome.state,
            outcome=outcome,
            text="\n".join([*self.opening, self.render(say), *self.closing, *put_off]),
            skill=self.frame.skill if self.frame else None,
            slots=to_jsonable_python(self.slots),
            data=to_jsonable_python({**data, "earlier": self.earlier} if self.earlier else data),
            options=list(options),
            citations=self.citations,
            confidence=self.frame.confidence if self.frame else None,
            tools=self.tools,
            model_calls=len(self.model_calls),
        )
        if not outcome.state == self.trail.state == State.FAIL_HANDLING:
            self.trail.fire(_EXITS[outcome.state], say.key)
        self.reply = reply

    def remembered(self) -> Memory:
        """The memory that the next turn starts from."""
        before, frame = self.memory, self.frame
        if self.request.defect:
            return before
        asked = ((frame.skill, tuple(frame.slots)),) if frame else ()
        return Memory(
            at=self.now,
            language=self.language,
            frame=frame,
            waiting=self.waiting if self.reply.state is State.CLARIFY else None,
            focus=before.focus | self.focus,
            put_off=self.put_off if self.reply.state is State.CLARIFY else (),
            misses=self.misses,
            unseen=self.unseen,
            recent=(before.recent + asked)[-3:],
            tokens=before.tokens + sum(c.prompt_tokens + c.completion_tokens for c in self.model_calls),
        )
