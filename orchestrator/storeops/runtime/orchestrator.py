"""The object that a host embeds."""

import asyncio
import contextvars
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from storeops.builtin.tools import knowledge_search
from storeops.changes.approvals import Approval
from storeops.changes.previews import Previews, with_shown
from storeops.core.directory import Directory, Member
from storeops.core.errors import Interrupted, InvalidInput, StorageError
from storeops.core.faults import current_turn
from storeops.core.privacy import mask_phones
from storeops.core.reply import Reply
from storeops.core.request import UNSTORABLE, Request, checked_id, new_id
from storeops.core.settings import Settings, from_environment
from storeops.execution.runner import Loop
from storeops.language.text import language_of, normalise
from storeops.messages.notifier import Notifier
from storeops.runtime.dispatch import Dispatcher
from storeops.runtime.recovery import Recovery, repeating
from storeops.runtime.services import Services
from storeops.runtime.turn import Turn
from storeops.runtime.without_words import with_edits, without_words
from storeops.sdk.classifier import Classifier, Embedder
from storeops.sdk.importing import Importer
from storeops.sdk.pack import Pack, PackFactory
from storeops.sdk.say import Say
from storeops.storage.database import Database
from storeops.storage.migrate import ensure_current
from storeops.understanding.interpreter import Interpreter

if TYPE_CHECKING:
    from storeops.knowledge.base import KnowledgeBase
    from storeops.runtime.audit import Audit
    from storeops.runtime.feedback.marking import Feedback

logger = logging.getLogger("storeops")
_KEPT_OF_OVERSIZED = 200


class Orchestrator:
    """Make one for each process and share it between threads. All state is in the database.

    Whatever is left out comes from `settings`, and those from the environment.
    """

    def __init__(
        self,
        database_url: str | None = None,
        *,
        packs: Sequence[Pack | PackFactory],
        directory: Directory | None = None,
        settings: Settings | None = None,
        classifier: Classifier | Interpreter | None = None,
        embedder: Embedder | None = None,
        notifier: Notifier | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.settings = settings or from_environment(Settings)
        self.database = Database(database_url or self.settings.db)
        ensure_current(self.database)
        self._services = Services(self.database, self.settings, packs, directory, classifier, embedder, notifier)
        self._new_turn = partial(Turn, self._services)
        self._recovery = Recovery(self._services.log, self._new_turn, self.settings)
        self._dispatcher = Dispatcher(self._services.log, self._new_turn, self._recovery, self.settings.changes)
        self._threads = ThreadPoolExecutor(self.settings.concurrent_turns, thread_name_prefix="storeops-turn")
        self.clock = clock
        self.directory = self._services.directory
        self.tickets = self._services.tickets
        self.outbox = self._services.outbox

    def handle(
        self,
        text: str = "",
        *,
        user_id: str,
        store_id: str,
        conversation_id: str | None = None,
        request_id: str | None = None,
        confirmation_id: str | None = None,
        now: datetime | None = None,
        last_shown: str | None = None,
        skill: str | None = None,
        slots: Mapping[str, Any] | None = None,
        context: Mapping[str, Any] | None = None,
        edits: Mapping[str, object] | None = None,
        language: str | None = None,
    ) -> Reply:
        """Take one turn. Whatever the user typed gets a reply, which is in the log before it is returned.

        Without a `conversation_id` a new conversation starts. A repeated `request_id` gets its first reply.
        With `last_shown`, a typed yes counts only for the proposal of that `confirmation_id`, and "" is none.
        `skill` and `slots` make a request without words, and `context` says what is on the user's screen.
        `edits` gives lines of the waiting proposal (its `data["lines"]`) a new figure, or with None removes them.
        `language` is that of the reply to a request without words.
        Raises `InvalidInput` for a malformed id, and `StorageError` if the turn cannot be logged.
        """
        request = self._request(text, user_id, store_id, conversation_id, request_id, confirmation_id, now, last_shown)
        request = self._without_words(request, skill, slots, context, edits, language)
        return self._take_turn(request, text or request.text, None)

    async def ahandle(
        self,
        text: str = "",
        *,
        user_id: str,
        store_id: str,
        conversation_id: str | None = None,
        request_id: str | None = None,
        confirmation_id: str | None = None,
        now: datetime | None = None,
        last_shown: str | None = None,
        skill: str | None = None,
        slots: Mapping[str, Any] | None = None,
        context: Mapping[str, Any] | None = None,
        edits: Mapping[str, object] | None = None,
        language: str | None = None,
    ) -> Reply:
        """`handle` in a worker thread; async tools run on the calling loop. If cancelled, a begun turn still ends."""
        request = self._request(text, user_id, store_id, conversation_id, request_id, confirmation_id, now, last_shown)
        request = self._without_words(request, skill, slots, context, edits, language)
        loop, run = asyncio.get_running_loop(), contextvars.copy_context().run
        return await loop.run_in_executor(self._threads, run, self._take_turn, request, text or request.text, loop)

    def warm_up(self) -> None:
        """Train or load the embedded interpreter now, so that no turn waits for it. Call it at start."""
        self._services.interpreters.warm_up()

    def recover(self) -> list[Reply]:
        """Finish every change whose worker stopped, and send the messages that are due. Safe to run at any time."""
        replies = list(self._recovery.recover_all())
        self.outbox.flush()
        return replies

    def recovering(self, every_seconds: float = 30) -> AbstractContextManager[None]:
        """For the length of a `with` block, run `recover` in a thread: at once, and then at this interval."""
        return repeating(self.recover, every_seconds)

    def classify(self, text: str, store_id: str | None = None) -> str | None:
        """The skill that would take a text. For reports: nothing is checked, run or logged."""
        return self._services.understanding.intent_of(text, store_id, self.clock())

    def log_event(
        self,
        name: str,
        details: Mapping[str, Any],
        *,
        user_id: str = "",
        store_id: str = "",
        subjects: Iterable[str] = (),
    ) -> str:
        """Put something done outside a conversation, such as an import, in the log. Returns the record's id."""
        about = {checked_id("subject", subject) for subject in subjects}
        name = checked_id("name", name)
        return self._services.log.note(name, details, user_id=user_id, store_id=store_id, subjects=about)

    def members(self, *, user_id: str | None = None, store_id: str | None = None) -> list[Member]:
        """The directory's members, each with the permissions of their role spelled out."""
        return self._services.members(user_id=user_id, store_id=store_id)

    def skills_of(self, member: Member) -> list[str]:
        """The names of the skills that a member may use."""
        return [skill.name for skill in self._services.registry.skills_of(member)]

    def requests_of(self, user_id: str) -> list[Approval]:
        """What this user lately sent for approval, whatever became of it. The oldest is first."""
        return self._services.approvals.asked_by(user_id, self.clock())

    def approvals_for(self, user_id: str, store_id: str, *, as_of_now: bool = True) -> list[tuple[Approval, bool]]:
        """What waits for this user or what they wait for, in any of their stores, and whether they decide each.

        The oldest is first. Each one's `origin.shown` says what approving it would do now, unless
        `as_of_now` is false, which reads nothing from the backend.
        """
        own = {member.store.id: member for member in self.members(user_id=user_id)}
        if store_id not in own:
            return []

        def may_decide(approval: Approval) -> bool:
            asker = next(iter(self.members(user_id=approval.origin.user_id, store_id=approval.store_id)), None)
            there = own.get(approval.deciding_store)
            return there is not None and self._services.registry.may_approve(approval.origin.job, asker, there)

        now = self.clock()
        found = [(each, may_decide(each)) for each in self._services.approvals.waiting_for(user_id, list(own), now)]
        previews = Previews(self._services.registry, self.directory, self._services.tools, knowledge_search)
        listed = [(approval, mine) for approval, mine in found if mine or approval.origin.user_id == user_id]
        if not as_of_now:
            return listed
        return [(with_shown(approval, previews.shown_now(approval, now)), mine) for approval, mine in listed]

    @property
    def knowledge(self) -> "KnowledgeBase":
        return self._services.knowledge

    @cached_property
    def audit(self) -> "Audit":
        from storeops.runtime.audit import Audit

        return Audit(self._services, self._new_turn, lambda: self.clock())

    @cached_property
    def feedback(self) -> "Feedback":
        from storeops.runtime.feedback.marking import Feedback

        return Feedback(self._services.log, self._services.understanding, self.settings.dialogue.sure_confidence)

    @cached_property
    def importer(self) -> Importer | None:
        """That of the first pack that has one."""
        make = self._services.registry.importer
        return make(self) if make else None

    def close(self) -> None:
        self._threads.shutdown()
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take_turn(self, request: Request, typed: str, loop: Loop) -> Reply:
        token = current_turn.set(request.turn_id)
        try:
            return self._dispatcher.dispatch(request, typed, loop)
        except StorageError as error:
            logger.error("Turn %s failed: %s", request.turn_id, error)
            say = Say("interrupted" if isinstance(error, Interrupted) else "not_logged", turn_id=request.turn_id)
            language = language_of(request.text) or self.settings.dialogue.language
            error.turn_id, error.for_staff = request.turn_id, self._services.registry.phrases.render(say, language)
            raise
        finally:
            current_turn.reset(token)

    def _without_words(
        self,
        request: Request,
        skill: str | None,
        slots: Mapping[str, Any] | None,
        context: Mapping[str, Any] | None,
        edits: Mapping[str, object] | None,
        language: str | None,
    ) -> Request:
        registry, dialogue = self._services.registry, self.settings.dialogue
        if language is not None:
            if language not in registry.phrases.languages:
                raise InvalidInput(f"language must be one of {', '.join(registry.phrases.languages)}.")
            request = request.model_copy(update={"language": language})
        request = without_words(request, skill, slots, context, registry.skills, dialogue.max_text_length)
        return with_edits(request, edits, dialogue.max_values)

    def _request(
        self,
        text: str,
        user_id: str,
        store_id: str,
        conversation_id: str | None,
        request_id: str | None,
        confirmation_id: str | None,
        now: datetime | None,
        last_shown: str | None,
    ) -> Request:
        if not isinstance(text, str):
            raise InvalidInput("text must be a string.")
        if now is not None and not (isinstance(now, datetime) and 1970 <= now.year < 9000):
            raise InvalidInput("now must be a date and time from 1970 on.")
        defect = _defect_of(text, self.settings.dialogue.max_text_length)
        if defect:
            text = UNSTORABLE.sub("\ufffd", text[:_KEPT_OF_OVERSIZED])
        return Request(
            text=mask_phones(text),
            defect=None if confirmation_id and defect == "text_empty" else defect,  # A button needs no text.
            user_id=checked_id("user_id", user_id),
            store_id=checked_id("store_id", store_id),
            conversation_id=new_id() if conversation_id is None else checked_id("conversation_id", conversation_id),
            now=now or self.clock(),
            turn_id=new_id(),
            request_id=None if request_id is None else checked_id("request_id", request_id),
            confirmation_id=None if confirmation_id is None else checked_id("confirmation_id", confirmation_id),
            last_shown=last_shown if last_shown in (None, "") else checked_id("last_shown", last_shown),
        )


def _defect_of(text: str, max_length: int) -> str | None:
    # One character may normalise to many, and an invisible one to none.
    plain = text if len(text) > max_length else normalise(text)
    if len(plain) > max_length:
        return "text_too_long"
    if UNSTORABLE.search(text):
        return "text_unreadable"
    return None if plain else "text_empty"
