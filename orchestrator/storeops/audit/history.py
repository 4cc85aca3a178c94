"""The changes that were made: who asked, in what words, who approved, before and after."""

import hashlib
import json
from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection, func, select

from storeops.core.frozen import Frozen
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.storage.tables import history, log_subjects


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


class PastChange(Origin):
    turn_id: str
    at: datetime

    def digest(self) -> str:
        """For the turn's signed record: of the fields that nothing else in that record gives."""
        parts = [self.skill, self.language, self.asked_at.isoformat(), self.shown, self.subjects]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class History(Frozen):
    items: list[PastChange]
    total: int


def add(change: PastChange, store_id: str, connection: Connection) -> None:
    connection.execute(
        history.insert().values(
            turn_id=change.turn_id,
            store_id=store_id,
            at=stamp(change.at),
            logged_at=stamp(datetime.now(UTC)),
            body=change.model_dump_json(),
        )
    )


def search(
    database: Database,
    store_id: str,
    subjects: Sequence[str],
    since: datetime | None,
    before: datetime | None,
    limit: int,
) -> History:
    """Newest first."""
    where = [history.c.store_id == store_id]
    if subjects:
        where.append(history.c.turn_id.in_(select(log_subjects.c.turn_id).where(log_subjects.c.subject.in_(subjects))))
    if since:
        where.append(history.c.at >= stamp(since))
    if before:
        where.append(history.c.at < stamp(before))
    newest = select(history.c.body).where(*where).order_by(history.c.at.desc(), history.c.logged_at.desc())
    with database.connect() as connection:
        bodies = connection.scalars(newest.limit(limit)).all()
        total = connection.execute(select(func.count()).select_from(history).where(*where)).scalar_one()
    return History(items=[PastChange.model_validate_json(body) for body in bodies], total=total)
