"""Work handed to a person."""

from datetime import datetime

from sqlalchemy import Connection, select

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
