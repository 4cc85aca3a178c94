"""Work handed to a person."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, select

from storeops.audit.log import Log
from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.storage.database import Database
from storeops.storage.tables import tickets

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
    call_back: str | None = None
    """The phone numbers that `text` masks. They are kept nowhere else, and erased when the ticket is closed."""


class Tickets:
    def __init__(self, database: Database, log: Log) -> None:
        self._database, self._log = database, log

    def open_in(self, store_id: str, limit: int = 200) -> list[Ticket]:
        """Newest first."""
        return self._newest(limit, tickets.c.store_id == store_id, tickets.c.closed_by.is_(None))

    def opened_by(self, user_id: str, store_id: str, limit: int = 50) -> list[Ticket]:
        """Newest first, closed ones too."""
        return self._newest(limit, tickets.c.user_id == user_id, tickets.c.store_id == store_id)

    def is_closed(self, ticket_id: str, store_id: str) -> bool:
        found = self._newest(1, tickets.c.id == ticket_id, tickets.c.store_id == store_id)
        return any(ticket.closed_by for ticket in found)

    def close(self, ticket_id: str, *, user_id: str, store_id: str) -> None:
        update = tickets.update().where(
            tickets.c.id == ticket_id, tickets.c.store_id == store_id, tickets.c.closed_by.is_(None)
        )

        def mark(connection: Connection) -> None:
            if not connection.execute(update.values(closed_by=user_id, call_back=None)).rowcount:
                raise InvalidInput(f"{store_id} has no open ticket {ticket_id}.")

        self._log.note("ticket_closed", {"ticket_id": ticket_id}, user_id=user_id, store_id=store_id, effects=[mark])

    def _newest(self, limit: int, *conditions: ColumnElement[bool]) -> list[Ticket]:
        found = select(tickets).where(*conditions).order_by(tickets.c.opened_at.desc()).limit(limit)
        with self._database.connect() as connection:
            return [Ticket.model_validate(row._asdict()) for row in connection.execute(found)]
