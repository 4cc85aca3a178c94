"""Ending a turn with a ticket, which is stored with the turn's record."""

import logging
from dataclasses import dataclass
from typing import Any

from storeops.changes.outgoing import Outgoing
from storeops.changes.references import new_reference
from storeops.changes.tickets import PERMISSION
from storeops.core.directory import Member
from storeops.core.errors import StorageError
from storeops.core.faults import describe
from storeops.core.privacy import masked_in
from storeops.core.reply import Outcome
from storeops.core.stamps import stamp
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Draft, Ending
from storeops.execution.staff import Staff
from storeops.execution.tape import Tape
from storeops.sdk.say import Say
from storeops.storage.tables import tickets

logger = logging.getLogger("storeops.changes")


@dataclass(slots=True)
class Handoffs:
    caller: Caller
    staff: Staff
    draft: Draft
    tape: Tape
    outgoing: Outgoing

    def open_ticket(self, outcome: Outcome, say: Say, **data: Any) -> Ending:
        member, request, draft = self.caller.member, self.caller.request, self.draft
        say.values["ticket_id"] = ticket_id = new_reference("TK", self.tape)
        words = draft.frame.words if draft.frame else request.text
        text = Say("ticket_text", name=member.name, place=member.store.name, words=words, reply=say)
        row = {
            "id": ticket_id,
            "store_id": member.store.id,
            "user_id": member.user_id,
            "turn_id": request.turn_id,
            "opened_at": stamp(self.caller.now),
            "reason": say.key,
            "text": draft.render(text),
            "call_back": ", ".join(masked_in(request.text, self.caller.typed)) or None,
        }
        self.outgoing.effects.append(lambda connection: connection.execute(tickets.insert(), row))
        for handler in self._handlers():
            self.outgoing.notify(handler, Say("ticket_subject", ticket_id=ticket_id), text)
        return draft.end(outcome, say, {"ticket_id": ticket_id, **data})

    def _handlers(self) -> list[Member]:
        """The outage that calls for a ticket may have taken the host's directory too. The ticket matters more."""
        try:
            return self.staff.members(lambda m: PERMISSION in m.permissions, store_id=self.caller.member.store.id)
        except StorageError:
            raise
        except Exception as error:
            logger.error("Nobody is told of the ticket of turn %s: %s", self.caller.request.turn_id, describe(error))
            return []
