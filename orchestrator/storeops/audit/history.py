"""The changes that were made: who asked, in what words, who approved, before and after."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field
from sqlalchemy import ColumnElement, Connection, Row, func, select, true

from storeops.core.frozen import Frozen
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.storage.tables import history, log_subjects

WITHDRAWAL = "approval_withdraw"
"""The job of a turn that is `done` and changed nothing but a request. No search lists it."""
_MOST_FROM_ELSEWHERE = 20_000  # Within every database's limit on a statement's values.

Value = TypeVar("Value")
# Left out while it is None, so that what 0.1.0 stored keeps its digest.
Added = Annotated[Value | None, Field(exclude_if=lambda value: value is None)]
LinkKind = Literal["undo", "redo", "correction"]


class Link(Frozen):
    """How a change bears on an earlier one, and which."""

    kind: LinkKind
    turn_id: str
    at: datetime
    name: str
    restores: str | None = None
    """Where a correction is undone, the turn of the change that stands again."""


class Origin(Frozen):
    """Where a change came from."""

    skill: str
    user_id: str
    name: str
    words: str
    language: str
    asked_at: datetime
    shown: dict[str, str]
    """Before → after, in each language."""
    subjects: list[str]
    approved_by: str | None = None
    approver_name: str | None = None
    asked_in: Added[str] = None
    """The turn in which its user said yes."""
    approver_store: Added[str] = None
    acts_as: Added[str] = None
    revises: Added[Link] = None

    @property
    def job(self) -> str:
        """The skill whose rights, rules and approvers apply. For an undo, it is that of the change undone."""
        return self.acts_as or self.skill


class PastChange(Origin):
    turn_id: str
    at: datetime
    revised_by: Added[str] = None
    """The turn that undid or corrected it."""
    revised_as: Added[LinkKind] = None

    def digest(self, effect: str | None) -> str:
        """For the turn's signed record: of the fields that nothing else in that record gives."""
        parts: list[object] = [self.skill, self.language, self.asked_at.isoformat(), self.shown, self.subjects]
        parts += [self.model_dump(mode="json", include={"asked_in", "approver_store", "acts_as", "revises"}), effect]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class History(Frozen):
    items: list[PastChange]
    total: int


_later = history.alias("later")
_LISTED = select(history.c.body, history.c.revised_by, _later.c.body.label("later")).outerjoin(
    _later, _later.c.turn_id == history.c.revised_by
)


def store_subject(store_id: str) -> str:
    """What a turn is logged under when it changes a store other than its own."""
    return f"store:{store_id}"[:128]  # The length of an id.


def add(change: PastChange, store_id: str, effect: str, connection: Connection) -> None:
    connection.execute(
        history.insert().values(
            turn_id=change.turn_id,
            store_id=store_id,
            at=stamp(change.at),
            logged_at=stamp(datetime.now(UTC)),
            body=change.model_dump_json(),
            user_id=change.user_id,
            job=change.job,
            effect=effect,
        )
    )


def get(database: Database, store_id: str, turn_id: str) -> PastChange | None:
    with database.connect() as connection:
        row = connection.execute(_LISTED.where(history.c.turn_id == turn_id, history.c.store_id == store_id)).first()
    return _read(row) if row else None


def made_in(database: Database, turn_ids: Sequence[str]) -> dict[str, PastChange]:
    """The change that each of these turns made, if it made one."""
    with database.connect() as connection:
        rows = connection.execute(_LISTED.where(history.c.turn_id.in_(turn_ids))).all()
    made = {}
    for row in rows:
        with suppress(ValueError):  # A damaged row is for `audit verify` to report.
            change = _read(row)
            made[change.turn_id] = change
    return made


def search(
    database: Database,
    store_id: str | Sequence[str] | None,
    subjects: Sequence[str],
    since: datetime | None,
    before: datetime | None,
    limit: int | None,
    user_id: str | None = None,
    jobs: Sequence[str] = (),
    skip: int = 0,
    from_elsewhere: bool = False,
) -> History:
    """Newest first, in one store, several or all. `from_elsewhere` adds their changes that another store asked for."""
    stores = [store_id] if isinstance(store_id, str) else store_id
    here: ColumnElement[bool] = true() if stores is None else history.c.store_id.in_(stores)
    if from_elsewhere and stores:
        # Read apart, since with a subquery beside it the store's index goes unused.
        reaching = select(log_subjects.c.turn_id).where(log_subjects.c.subject.in_([*map(store_subject, stores)]))
        with database.connect() as connection:
            others = connection.scalars(reaching.order_by(log_subjects.c.at.desc()).limit(_MOST_FROM_ELSEWHERE)).all()
        here = here | history.c.turn_id.in_(others) if others else here
    where = [here, history.c.job.in_(jobs) if jobs else history.c.job != WITHDRAWAL]
    if subjects:
        where.append(history.c.turn_id.in_(select(log_subjects.c.turn_id).where(log_subjects.c.subject.in_(subjects))))
    if since:
        where.append(history.c.at >= stamp(since))
    if before:
        where.append(history.c.at < stamp(before))
    if user_id:
        where.append(history.c.user_id == user_id)
    newest = _LISTED.where(*where).order_by(history.c.at.desc(), history.c.logged_at.desc())
    with database.connect() as connection:
        rows = connection.execute(newest.limit(limit).offset(skip or None)).all()
        total = connection.execute(select(func.count()).select_from(history).where(*where)).scalar_one()
    return History(items=list(map(_read, rows)), total=total)


def _read(row: Row[*tuple[Any, ...]]) -> PastChange:
    link = PastChange.model_validate_json(row.later).revises if row.later else None
    revised = {"revised_by": row.revised_by, "revised_as": link and link.kind}
    return PastChange.model_validate_json(row.body).model_copy(update=revised)
