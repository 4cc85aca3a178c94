"""Work handed to a person."""

import logging
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, select

from storeops.audit.log import Log
from storeops.core.directory import Member
from storeops.core.errors import InvalidInput, StorageError
from storeops.core.faults import describe
from storeops.core.frozen import Frozen
from storeops.core.reply import Outcome
from storeops.sdk.say import Say
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.storage.tables import tickets

if TYPE_CHECKING:
    from storeops.runtime.turn import Turn

logger = logging.getLogger("storeops.changes")

PERMISSION = "ticket.handle"
"""Those who hold it are told of each ticket in their store."""


class Ticket(Frozen):
    id: str
    store_id: str
    user_id: str
    turn_id: str
    opened_at: datetime
    reason: str
    text: str
    closed_by: str | None = None


class Tickets:
    def __init__(self, database: Database, log: Log) -> None:
        self._database, self._log = database, log

    def open_in(self, store_id: str, limit: int = 200) -> list[Ticket]:
        """Newest first."""
        open_here = select(tickets).where(tickets.c.store_id == store_id, tickets.c.closed_by.is_(None))
        with self._database.connect() as connection:
            rows = connection.execute(open_here.order_by(tickets.c.opened_at.desc()).limit(limit))
            return [Ticket.model_validate(row._asdict()) for row in rows]

    def close(self, ticket_id: str, *, user_id: str, store_id: str) -> None:
        update = tickets.update().where(
            tickets.c.id == ticket_id, tickets.c.store_id == store_id, tickets.c.closed_by.is_(None)
        )

        def mark(connection: Connection) -> None:
            if not connection.execute(update.values(closed_by=user_id)).rowcount:
                raise InvalidInput(f"{store_id} has no open ticket {ticket_id}.")

        self._log.note("ticket_closed", {"ticket_id": ticket_id}, user_id=user_id, store_id=store_id, effects=[mark])


def hand_off(turn: "Turn", say: Say, outcome: Outcome, **data: Any) -> None:
    """End the turn with a ticket, which is stored with the turn's record."""
    member, ticket_id = turn.member, turn.new_reference("TK")
    say.values["ticket_id"] = ticket_id
    words = turn.frame.words if turn.frame else turn.request.text
    text = Say("ticket_text", name=member.name, place=member.store.name, words=words, reply=say)
    row = {
        "id": ticket_id,
        "store_id": member.store.id,
        "user_id": member.user_id,
        "turn_id": turn.request.turn_id,
        "opened_at": stamp(turn.now),
        "reason": say.key,
        "text": turn.render(text),
    }
    turn.effects.append(lambda connection: connection.execute(tickets.insert(), row))
    for handler in _handlers(turn):
        turn.notify(handler, Say("ticket_subject", ticket_id=ticket_id), text)
    turn.end(outcome, say, {"ticket_id": ticket_id, **data})


def _handlers(turn: "Turn") -> list[Member]:
    """The outage that calls for a ticket may have taken the host's directory too. The ticket matters more."""
    try:
        return turn.find_members(lambda member: PERMISSION in member.permissions, store_id=turn.member.store.id)
    except StorageError:
        raise
    except Exception as error:
        logger.error("Nobody is told of the ticket of turn %s: %s", turn.request.turn_id, describe(error))
        return []
