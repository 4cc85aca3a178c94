"""The long-lived parts that every turn shares."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from storeops.audit.log import Log
from storeops.builtin import builtin_pack
from storeops.builtin.tools import ENGINE_TOOLS
from storeops.changes.approvals import Approvals
from storeops.changes.tickets import Tickets
from storeops.core.directory import Directory, Member
from storeops.core.errors import ConfigurationError
from storeops.core.settings import Settings
from storeops.execution.runner import ToolRunner
from storeops.messages.notifier import Notifier, notifier_from
from storeops.messages.outbox import Outbox
from storeops.sdk.classifier import Classifier, Embedder
from storeops.sdk.pack import Pack, PackFactory
from storeops.sdk.registry import Registry
from storeops.storage.database import Database
from storeops.understanding.documents import document_check
from storeops.understanding.interpreter import Hearing, Interpreter
from storeops.understanding.interpreters import Interpreters
from storeops.understanding.understand import Understanding

if TYPE_CHECKING:
    from storeops.knowledge.base import KnowledgeBase


class Services:
    def __init__(
        self,
        database: Database,
        settings: Settings,
        packs: Sequence[Pack | PackFactory],
        directory: Directory | None,
        classifier: Classifier | Interpreter | None,
        embedder: Embedder | None,
        notifier: Notifier | None,
    ) -> None:
        built = [pack if isinstance(pack, Pack) else pack(database) for pack in packs]
        self.database, self.settings, self.packs_given = database, settings, packs
        self.directory = directory or _directory_of(built)
        self.registry = Registry([builtin_pack(self, self.directory), *built], ENGINE_TOOLS)
        self.log = Log(database, settings.audit_key)
        self.tools = ToolRunner(settings.tools)
        self.approvals = Approvals(database)
        self.tickets = Tickets(database, self.log)
        self.notifier = notifier or notifier_from(settings.notify)
        self.outbox = Outbox(database, self.notifier, settings.notify)
        self.interpreters = Interpreters(
            self.registry, settings, database, lambda: self.embedder, classifier, self._hear
        )
        self.understanding = Understanding(
            self.registry, settings, self.directory, self.interpreters, self.log.keep_prompt
        )
        self._embedder = embedder
        self._opened = ExitStack()

    def _hear(self, text: str, store_id: str, now: datetime) -> Hearing:
        return self.understanding.hearing_of(text, store_id, now)

    def members(self, **where: str | None) -> list[Member]:
        return [self.registry.with_rights(member) for member in self.directory.members(**where)]

    def subjects_named(self, member: Member, now: datetime, words: str) -> list[str]:
        """The ids of all the things that some words may name, among the kinds that the log is searched by."""
        kinds = tuple(sorted(self.registry.subjects))
        found = self.understanding.finder(member, now).resolve(words, kinds, every=True)
        if found is None or found.is_unknown:
            return []
        return [str(found.value)] if found.is_resolved else [str(each.value) for each in found.candidates]

    @cached_property
    def embedder(self) -> Embedder | None:
        from storeops.knowledge.embedders import embedder_from

        if self._embedder:
            return self._embedder  # The host's own, and the host's to close.
        embedder = embedder_from(self.settings.embedding)
        if close := getattr(embedder, "close", None):
            self._opened.callback(close)
        return embedder

    @cached_property
    def knowledge(self) -> "KnowledgeBase":
        from storeops.knowledge.base import KnowledgeBase

        judge = None
        if self.settings.knowledge.model_filter:
            from storeops.understanding.llm.relevance import relevance_judge

            judge = self._opened.enter_context(closing(relevance_judge(self.settings)))
        checks = [document_check(self.understanding, self.directory, *found) for found in self.registry.document_checks]
        return KnowledgeBase(self.database, self.settings.knowledge, self.embedder, checks=checks, judge=judge)

    def close(self) -> None:
        self.outbox.close()
        self.tools.close()
        self.interpreters.close()
        self._opened.close()
        self.database.close()


def _directory_of(packs: Sequence[Pack]) -> Directory:
    for pack in packs:
        if pack.directory:
            return pack.directory
    raise ConfigurationError("Nothing says who works where. Pass `directory=` to the Orchestrator.")
