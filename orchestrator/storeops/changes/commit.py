"""Carrying a confirmed change out: all of it, or else what it takes to undo it."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from storeops.audit import history
from storeops.changes.confirmation import Agreed
from storeops.changes.outgoing import Outgoing
from storeops.changes.writer import ChangeWriter, Journal, Progress, WriteFailed
from storeops.core.errors import StorageError
from storeops.core.faults import describe
from storeops.core.reply import Outcome
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Ending
from storeops.execution.attempt import Fault
from storeops.execution.reader import Reach
from storeops.execution.stop import Stop
from storeops.sdk.say import Answer, Say

logger = logging.getLogger("storeops.changes")


class Declined(Answer):
    """The result of a commit whose whole effect is to turn a request down."""


class Unfinished(NamedTuple):
    """A change that stopped on the way."""

    progress: Progress
    cause: Say

    def undo(self) -> bool:
        """Whether nothing of it is left."""
        if self.progress.in_doubt:
            return False  # While a write may still land, undoing those before it could be what leaves half a change.
        try:
            return all(written.writer.undo(written) for written in reversed(self.progress.written))
        except StorageError:
            raise
        except (WriteFailed, Exception):
            return False


@dataclass(slots=True)
class Committer:
    caller: Caller
    reach: Reach
    outgoing: Outgoing
    journal: Journal

    def commit(self, agreed: Agreed, origin: history.Origin) -> Ending | Unfinished:
        progress = Progress(agreed.pending.id, origin, self.caller.member.store.id)
        try:
            return self._write(agreed, progress)
        except WriteFailed as failed:
            self.outgoing.messages.clear()
            if failed.attempt.fault is Fault.REJECTED and not progress.written and not progress.in_doubt:
                self.reach.gate.rule_out_write()
                return self.reach.draft.end(Outcome.REFUSED, Say("rejected", attempt=failed.attempt), {"changed": "no"})
            return Unfinished(progress, Say("write_failed", tool=failed.step.tool.name, attempt=failed.attempt))
        except Stop as stop:
            self.outgoing.messages.clear()
            if not progress.written:
                raise
            return Unfinished(progress, Say("stopped_midway", cause=stop.say.key))
        except StorageError:
            raise  # The journal stands, and recovery takes it from there.
        except Exception as error:
            logger.error("Committing %s failed: %s", agreed.skill.name, describe(error, where=True))
            self.outgoing.messages.clear()
            return Unfinished(progress, Say("stopped_midway", cause=describe(error)))

    def _write(self, agreed: Agreed, progress: Progress) -> Ending:
        caller = self.caller
        try:
            writer = ChangeWriter(self.reach, agreed.skill, caller.member, progress, self.outgoing, self.journal)
            answer = writer.carry_out(agreed.change)
        finally:
            progress.raise_if_failed()
        self.reach.gate.leave()
        # Worded here, a reply that cannot be rendered undoes its change instead of misreporting it.
        if isinstance(answer, Declined):
            return self.reach.draft.end(Outcome.CANCELLED, answer, answer.data)
        stores = {id_ for written in progress.written for id_ in written.step.arguments.get("store_ids") or ()}
        others = (stores | {progress.origin.approver_store or progress.store_id}) - {progress.store_id}
        self.reach.topics.subjects.update(map(history.store_subject, others))
        made = history.PastChange(**dict(progress.origin), turn_id=caller.request.turn_id, at=caller.now)
        ending = self.reach.draft.end(Outcome.DONE, answer, answer.data)
        effect = progress.effect.model_dump_json()
        return ending._replace(
            effects=[partial(history.add, made, progress.store_id, effect)], history_digest=made.digest(effect)
        )
