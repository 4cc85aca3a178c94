"""Changes that wait for a second person."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Row, func, select

from storeops.audit.history import Origin
from storeops.core.errors import Rejected
from storeops.core.frozen import Frozen
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.storage.tables import approvals

Status = Literal["waiting", "approved", "rejected"]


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
            )
        )

    def get(self, approval_id: str) -> Approval | None:
        with self._database.connect() as connection:
            row = connection.execute(select(approvals).where(approvals.c.id == approval_id)).first()
        return _read(row) if row else None

    def waiting(self, store_id: str, now: datetime) -> list[Approval]:
        """Oldest first."""
        open_here = select(approvals).where(
            approvals.c.store_id == store_id, approvals.c.status == "waiting", approvals.c.expires_at >= stamp(now)
        )
        with self._database.connect() as connection:
            return [
                _read(row) for row in connection.execute(open_here.order_by(approvals.c.expires_at, approvals.c.id))
            ]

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
                raise Rejected(f"{approval_id} has just been decided by someone else")

    def was_moved_under(self, approval_id: str, key: str) -> bool:
        with self._database.connect() as connection:
            moved = select(approvals.c.id).filter_by(id=approval_id, write_key=key)
            return connection.scalar(moved) is not None


def _read(row: Row[Any]) -> Approval:
    return Approval.model_validate_json(row.body).model_copy(
        update={"status": row.status, "decided_by": row.decided_by}
    )
