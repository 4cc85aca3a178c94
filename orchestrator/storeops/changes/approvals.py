"""Changes that wait for a second person."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, func, select

from storeops.audit.history import Origin
from storeops.core.errors import Rejected
from storeops.core.frozen import Frozen
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.storage.tables import approvals

Status = Literal["waiting", "approved", "rejected", "withdrawn"]
_REMEMBERED = timedelta(days=7)
"""How long after it would have expired a request is still listed for whoever made it."""


class Approval(Frozen):
    id: str
    store_id: str
    turn_id: str
    """The turn in which its requester said yes."""
    origin: Origin
    change: dict[str, Any]
    digest: str
    expires_at: datetime
    status: Status = "waiting"
    decided_by: str | None = None

    @property
    def deciding_store(self) -> str:
        return self.origin.approver_store or self.store_id

    def status_at(self, now: datetime) -> Status | Literal["expired"]:
        return "expired" if self.status == "waiting" and now > self.expires_at else self.status


class Approvals:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, connection: Connection, approval: Approval) -> None:
        connection.execute(
            approvals.insert().values(
                id=approval.id,
                store_id=approval.store_id,
                status=approval.status,
                expires_at=stamp(approval.expires_at),
                body=approval.model_dump_json(),
                user_id=approval.origin.user_id,
                deciding_store=approval.deciding_store,
                added_at=stamp(datetime.now(UTC)),
            )
        )

    def retire(self, connection: Connection, approval_id: str) -> None:
        """Withdraw it if it still waits. If it has been approved, the request that replaces it can no longer be."""
        waiting = approvals.update().filter_by(id=approval_id, status="waiting")
        connection.execute(waiting.values(status="withdrawn", decided_by=approvals.c.user_id))

    def get(self, approval_id: str) -> Approval | None:
        with self._database.connect() as connection:
            row = connection.execute(select(approvals).where(approvals.c.id == approval_id)).first()
        return _read(row) if row else None

    def turns_of(self, approval_id: str) -> tuple[str | None, str | None]:
        """That which sent it, and that which settled it. A write's key begins with its turn's id."""
        with self._database.connect() as connection:
            row = connection.execute(select(approvals).where(approvals.c.id == approval_id)).first()
        if row is None:
            return None, None
        return _read(row).turn_id, row.write_key.partition("-")[
            0
        ] if row.write_key and row.status != "waiting" else None

    def waiting_for(self, user_id: str, store_ids: Collection[str], now: datetime) -> list[Approval]:
        """What these stores decide, and what this person asked for in them. Oldest first."""
        own = (approvals.c.user_id == user_id) & approvals.c.store_id.in_(store_ids)
        return self._where(approvals.c.deciding_store.in_(store_ids) | own, *_waiting(now))

    def waiting_from(self, store_id: str, now: datetime) -> list[Approval]:
        return self._where(approvals.c.store_id == store_id, *_waiting(now))

    def asked_by(self, user_id: str, now: datetime) -> list[Approval]:
        """Their recent requests, whatever became of them. Oldest first."""
        return self._where(approvals.c.user_id == user_id, approvals.c.expires_at >= stamp(now - _REMEMBERED))

    def asked_in(self, user_id: str, turn_id: str, now: datetime) -> Approval | None:
        return next((approval for approval in self.asked_by(user_id, now) if approval.turn_id == turn_id), None)

    def move(self, approval_id: str, old: Status, new: Status, user_id: str, key: str) -> None:
        """Compare-and-set, so that of two approvers who say yes at once only one goes on to write."""
        decider = None if new == "waiting" else user_id
        still_so = (approvals.c.status == old) & (approvals.c.decided_by == (None if old == "waiting" else user_id))
        last_key = func.coalesce(approvals.c.write_key, "")
        # An undo's key begins with that of its write, which must not land again after it.
        is_new = still_so & ~last_key.startswith(key, autoescape=True)
        update = approvals.update().where(approvals.c.id == approval_id, is_new | (last_key == key))
        with self._database.statement() as connection:
            if not connection.execute(update.values(status=new, decided_by=decider, write_key=key)).rowcount:
                raise Rejected(f"{approval_id} has just been decided or withdrawn")

    def was_moved_under(self, approval_id: str, key: str) -> bool:
        with self._database.connect() as connection:
            moved = select(approvals.c.id).filter_by(id=approval_id, write_key=key)
            return connection.scalar(moved) is not None

    def _where(self, *conditions: ColumnElement[bool]) -> list[Approval]:
        found = (
            select(approvals).where(*conditions).order_by(approvals.c.expires_at, approvals.c.added_at, approvals.c.id)
        )
        with self._database.connect() as connection:
            return list(map(_read, connection.execute(found)))


def _waiting(now: datetime) -> tuple[ColumnElement[bool], ...]:
    return approvals.c.status == "waiting", approvals.c.expires_at >= stamp(now)


def _read(row: Row[Any]) -> Approval:
    return Approval.model_validate_json(row.body).model_copy(
        update={"status": row.status, "decided_by": row.decided_by}
    )
