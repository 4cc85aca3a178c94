"""Which records a set of filters selects, and in what order."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, and_, case, exists, select
from typing_extensions import TypedDict

from storeops.audit.log import Kind
from storeops.audit.paging import Key, page, stream
from storeops.core.errors import InvalidInput
from storeops.core.reply import Outcome
from storeops.core.request import checked_id
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.storage.tables import log, log_subjects

MAX_LIMIT = 1000
_SAMPLE = 100
# Loose, because a page may end on a damaged record.
_CURSOR = re.compile(r"([^\0\ud800-\udfff]{0,40})_([0-9]{1,18})_([^\0\ud800-\udfff]{0,40})")
_COLUMNS = {
    "user_id": log.c.user_id,
    "store_ids": log.c.store_id,
    "skill": log.c.skill,
    "outcome": log.c.outcome,
    "subject": log_subjects.c.subject,
}
_IS_LISTED: ColumnElement[bool] = log.c.kind.in_([Kind.TURN.value, Kind.NOTE.value])

Wanted = dict[str, list[str]]
"""The values that each filter in use accepts, times aside."""


class Filters(TypedDict, total=False):
    """Each narrows the result, unless it is None."""

    user_id: str | None
    store_ids: Sequence[str] | None
    """An empty list matches nothing."""
    skill: str | None
    subject: str | Sequence[str] | None
    """An id, or several of which any will do."""
    outcome: str | None
    since: datetime | None
    """Inclusive. Times are the real ones, and are UTC unless they name a zone."""
    until: datetime | None
    """Exclusive."""


def newest(
    database: Database, filters: Filters, limit: int, cursor: str | None
) -> tuple[Sequence[Row[Any]], str | None]:
    if not isinstance(limit, int) or not 1 <= limit <= MAX_LIMIT:
        raise InvalidInput(f"limit must be from 1 to {MAX_LIMIT}. Use the cursor, or export, for more.")
    query, key = _matching(database, filters)
    after = _position(cursor, key) if cursor else None
    # Only ids are sorted: a database that has to sort would otherwise read every matching body.
    found = page(database, query.with_only_columns(log.c.id), key, after, limit + 1, descending=True)
    ids = list(dict.fromkeys(row.id for row in found[:limit]))  # A turn may be about several of the subjects.
    with database.connect() as connection:
        by_id = {row.id: row for row in connection.execute(select(log).where(log.c.id.in_(ids)))}
    rows = [by_id[id_] for id_ in ids if id_ in by_id]
    return rows, f"{rows[-1].at}_{rows[-1].id}_{rows[-1].turn_id}" if rows and found[limit:] else None


def oldest_first(database: Database, filters: Filters) -> Iterator[Row[Any]]:
    rows = stream(database, *_matching(database, filters))
    return (next(same) for _, same in groupby(rows, key=lambda row: row.id))


def stamp_of(name: str, moment: datetime) -> str:
    if not isinstance(moment, datetime) or not 1970 <= moment.year < 9000:
        raise InvalidInput(f"{name} must be a date and time from 1970 on.")
    return stamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))


def _matching(database: Database, filters: Filters) -> tuple[Select[Any], Key]:
    wanted = wanted_by(filters)
    # PostgreSQL and MariaDB choose an index by their statistics. SQLite has none, and would take any.
    if database.is_sqlite and len(wanted) > 1:
        rarest_first = sorted(wanted, key=lambda name: _reach(database, name, wanted[name], filters))
        query, key = _led_by(wanted, *rarest_first)
    else:
        query, key = _having(wanted)
        # Only a turn has an outcome, and asking for its kind too would keep an index from answering alone.
        if "outcome" not in wanted:
            query = query.where(_IS_LISTED)
    return query.where(*_period(key[0], filters)), key


def _having(wanted: Wanted) -> tuple[Select[Any], Key]:
    query = select(log).where(*(_COLUMNS[name].in_(values) for name, values in wanted.items()))
    if "subject" not in wanted:
        return query, (log.c.at, log.c.id)
    key = (log_subjects.c.at, log_subjects.c.turn_id)
    return query.add_columns(*key).where(log_subjects.c.turn_id == log.c.turn_id), key


def _led_by(wanted: Wanted, leader: str, *others: str) -> tuple[Select[Any], Key]:
    """Walk one filter's index, and read a record only once the others' indexes have its moment too."""
    query, key = _having({leader: wanted[leader]})
    likely, certain = [], [_IS_LISTED]
    for name in others:
        column = _COLUMNS[name]
        index = column.table.alias().c
        matches: ColumnElement[bool] = column.in_(wanted[name])
        listed = exists().where(index[column.name].in_(wanted[name]), index.at == key[0])
        likely.append(matches if {leader, name} == {"skill", "outcome"} else listed)
        if name == "subject":
            matches, key = listed.where(index.turn_id == log.c.turn_id), (log.c.at, log.c.turn_id)
        certain.append(matches)
    # A CASE keeps its order, and hides its columns from the planner.
    if leader == "subject":
        return query.where(*likely, case((and_(*certain), True), else_=False)), key
    return query.where(case((and_(*likely, *certain), True), else_=False)), key


def wanted_by(filters: Filters) -> Wanted:
    if unknown := filters.keys() - Filters.__annotations__.keys():
        raise InvalidInput(f"{min(unknown)} is not a filter. Use {', '.join(Filters.__annotations__)}.")
    if filters.get("outcome") not in (None, *Outcome):
        raise InvalidInput(f"outcome must be one of {', '.join(Outcome)}.")
    if isinstance(filters.get("store_ids"), str):
        raise InvalidInput("store_ids must be a list of ids.")
    given: dict[str, Any] = {name: value for name, value in filters.items() if value is not None}
    return {
        name: [str(checked_id(name, each)) for each in (value if _is_several(name, value) else [value])]
        for name, value in given.items()
        if name in _COLUMNS
    }


def _is_several(name: str, value: object) -> bool:
    return name == "store_ids" or (name == "subject" and isinstance(value, list | tuple))


def _period(at: ColumnElement[str], filters: Filters) -> Iterator[ColumnElement[bool]]:
    if (since := filters.get("since")) is not None:
        yield at >= stamp_of("since", since)
    if (until := filters.get("until")) is not None:
        yield at < stamp_of("until", until)


def _reach(database: Database, name: str, values: list[str], filters: Filters) -> str:
    """How far back a sample of one filter's newest matches goes. The rarer they are, the earlier."""
    column = _COLUMNS[name]
    at = column.table.c.at
    matches = select(at).where(column.in_(values), *_period(at, filters)).order_by(at.desc())
    with database.connect() as connection:
        return connection.scalar(matches.offset(_SAMPLE).limit(1)) or ""


def _position(cursor: str, key: Key) -> tuple[str, int | str]:
    if not (found := _CURSOR.fullmatch(cursor)):
        raise InvalidInput("That cursor did not come from a search. Leave it out to start again.")
    return found[1], int(found[2]) if key[1] is log.c.id else found[3]
