"""A store's latest turns with their readings, for what no index reaches."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, select

from storeops.audit.hiding import events_of
from storeops.audit.log import Kind, body_of
from storeops.audit.view import Unreadable, readable
from storeops.runtime.feedback.bad_cases import RECENT_TURNS, in_stores
from storeops.storage.database import Database
from storeops.storage.tables import log


class ReadTurn(NamedTuple):
    """As it is stored, secrets and all. What is shown of it goes through `View`."""

    record: Row[Any]
    reading: dict[str, Any]
    reply: dict[str, Any]


def recent_turns(database: Database, store_ids: Sequence[str] | None, *where: ColumnElement[bool]) -> list[ReadTurn]:
    """Newest first."""
    query = select(log).where(log.c.kind == Kind.TURN.value, in_stores(store_ids), *where)
    with database.connect() as connection:
        records = connection.execute(query.order_by(log.c.at.desc()).limit(RECENT_TURNS)).all()
    turns = []
    for record in records:
        with suppress(Unreadable), readable(record):
            body = body_of(record)
            turns += [ReadTurn(record, event["value"], body["reply"]) for event in events_of(body, "reading")[:1]]
    return turns
