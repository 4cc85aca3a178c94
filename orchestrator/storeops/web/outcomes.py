"""What became of a user's own requests and tickets, and which of those outcomes they have seen."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select

from storeops.runtime.orchestrator import Orchestrator
from storeops.storage.database import Duplicate
from storeops.web.tables import outcomes_seen

_CLOSED_TICKETS_LISTED = timedelta(days=30)
_NOT_NEWS = ("waiting", "open", "withdrawn")


class OwnRequest(NamedTuple):
    id: str
    turn_id: str
    at: datetime
    status: str
    """An approval's, or a ticket's: open or closed."""
    decided_by: str | None
    words: str
    shown: dict[str, str]
    """In each language."""
    is_news: bool = False


def own_requests(assistant: Orchestrator, user_id: str, store_id: str) -> list[OwnRequest]:
    """Newest first."""
    now = assistant.clock()
    found = [
        OwnRequest(a.id, a.turn_id, a.origin.asked_at, a.status_at(now), a.decided_by, a.origin.words, a.origin.shown)
        for a in reversed(assistant.requests_of(user_id))
        if a.store_id == store_id
    ]
    for ticket in assistant.tickets.opened_by(user_id, store_id):
        if not ticket.closed_by or now - ticket.opened_at < _CLOSED_TICKETS_LISTED:
            status, shown = "closed" if ticket.closed_by else "open", dict.fromkeys(("en", "zh"), ticket.text)
            found.append(OwnRequest(ticket.id, ticket.turn_id, ticket.opened_at, status, ticket.closed_by, "", shown))
    news = {each.id for each in found if each.status not in _NOT_NEWS and each.decided_by != user_id}
    if news:
        seen = select(outcomes_seen.c.reference).filter_by(user_id=user_id).where(outcomes_seen.c.reference.in_(news))
        with assistant.database.connect() as connection:
            news -= set(connection.scalars(seen))
    return sorted((each._replace(is_news=each.id in news) for each in found), key=lambda each: each.at, reverse=True)


def mark_seen(assistant: Orchestrator, user_id: str, requests: Sequence[OwnRequest]) -> None:
    for each in requests:
        if each.is_news:
            with suppress(Duplicate), assistant.database.statement() as connection:  # Another tab was first.
                connection.execute(outcomes_seen.insert().values(user_id=user_id, reference=each.id))
