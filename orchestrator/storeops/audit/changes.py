"""The change history as an auditor reads it: one entry a change, from its request to its approval."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Row

from storeops.audit import history
from storeops.audit.history import Link, LinkKind, PastChange
from storeops.audit.log import Log, body_of
from storeops.audit.search import MAX_LIMIT, Filters, stamp_of, wanted_by
from storeops.audit.view import Unreadable, View, approved_in
from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.core.reply import Outcome

_MOST_SKIPPED = 10**9


class MadeChange(Frozen):
    turn_id: str
    """The turn that made it: its user's yes, or its approver's."""
    asked_in: str | None
    """If it was approved, the turn that sent it for approval."""
    at: datetime
    store_id: str
    skill: str
    user_id: str
    name: str
    words: str
    approved_by: str | None
    approver_name: str | None
    shown: dict[str, str]
    """Before → after, in each language."""
    revises: Link | None
    revised_by: str | None
    revised_as: LinkKind | None


class ChangePage(Frozen):
    items: list[MadeChange]
    total: int


class Changes:
    def __init__(self, log: Log, view: View) -> None:
        self._log, self._view = log, view

    def search(self, filters: Filters, limit: int, skip: int) -> ChangePage:
        if not (1 <= limit <= MAX_LIMIT and 0 <= skip <= _MOST_SKIPPED):
            raise InvalidInput(f"limit must be from 1 to {MAX_LIMIT}, and skip from 0 to {_MOST_SKIPPED}.")
        wanted = wanted_by(filters)
        if wanted.get("outcome", [Outcome.DONE]) != [Outcome.DONE] or wanted.get("subject") == []:
            return ChangePage(items=[], total=0)
        stores, subjects, skills = wanted.get("store_ids"), wanted.get("subject", ()), wanted.get("skill", ())
        since, until = _moment("since", filters.get("since")), _moment("until", filters.get("until"))
        database, user_id = self._log.database, filters.get("user_id")
        try:
            found = history.search(database, stores, subjects, since, until, limit, user_id, skills, skip, True)
        except ValidationError:
            raise Unreadable("The change history cannot be read. Run `storeops audit verify`.") from None
        return ChangePage(items=self.shown(found.items), total=found.total)

    def shown(self, changes: Sequence[PastChange]) -> list[MadeChange]:
        """Less any whose record is damaged, which `search` of the log lists as such."""
        made = []
        for change in changes:
            for record in self._log.records_of(change.turn_id)[-1:]:
                with suppress(Unreadable):
                    made.append(self._shown(change, record))
        return made

    def _shown(self, change: PastChange, record: Row[Any]) -> MadeChange:
        """Who asked, and in what words, is from the signed record, with its secrets hidden."""
        origin, approval = self._view.whole(record).change, approved_in(body_of(record)) or {}
        where = {"asked_in": approval.get("turn_id"), "store_id": approval.get("store_id", record.store_id)}
        listed = {name: value for name, value in change if name in MadeChange.model_fields}
        return MadeChange(**listed | dict(origin or {}) | where | {"shown": self._view.veiled(record, change.shown)})


def _moment(name: str, moment: datetime | None) -> datetime | None:
    return moment and datetime.fromisoformat(stamp_of(name, moment)).astimezone(UTC)
