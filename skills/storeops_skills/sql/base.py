"""How every domain reads, and how it writes exactly once."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, bindparam, func, insert, select
from sqlalchemy.exc import DBAPIError

from storeops import Call, Rejected, StorageError, ToolError, ToolTimeout
from storeops.sql import Database, Duplicate, Prepared, stamp
from storeops_skills.records import Page, Receipt
from storeops_skills.sql.portable import AnyRow, AnySelect
from storeops_skills.sql.tables import receipts

Item = TypeVar("Item")
logger = logging.getLogger("storeops.tools")

# A write that fails after its deadline counts as unanswered. One that waits for a lock must give up well before.
_SHARE_OF_DEADLINE = 0.3

_RECEIPT = select(receipts.c.reference).where(receipts.c.write_key == bindparam("key"))


class SqlDomain:
    def __init__(self, database: Database) -> None:
        self.database = database

    def receipt(self, call: Call) -> Receipt | None:
        rows = self._read(call, _RECEIPT, key=call.key)
        return Receipt(reference=rows[0].reference) if rows else None

    def _read(self, call: Call, query: Executable | Prepared, /, **values: Any) -> Sequence[AnyRow]:
        with self._reading(call) as connection:
            if isinstance(query, Prepared):
                return query.run(connection, values)
            return connection.execute(query, values).all()

    @contextmanager
    def _reading(self, call: Call) -> Iterator[Connection]:
        try:
            with self.database.connect(call.seconds_left) as connection:
                yield connection
        except StorageError as error:
            logger.warning("%s", error)
            raise ToolError("the database could not be read") from error

    def _page(self, call: Call, query: AnySelect, limit: int, item: Callable[[AnyRow], Item]) -> Page[Item]:
        # The total rides on the rows, so at least one is fetched.
        rows = self._read(call, query.add_columns(func.count().over().label("total")).limit(max(limit, 1)))
        return Page(items=[item(row) for row in rows[:limit]], total=rows[0].total if rows else 0)

    def _write(self, call: Call, apply: Callable[[Connection], None], reference: str = "") -> Receipt:
        """Run `apply` in the transaction that records the call's key."""
        if not call.key:
            raise ToolError("A write needs an idempotency key. Declare its tool with write_tool.", retry=False)
        try:
            with self.database.transaction(call.seconds_left * _SHARE_OF_DEADLINE) as connection:
                # First, so that a second attempt under this key waits here for the outcome of this one.
                connection.execute(
                    insert(receipts), {"write_key": call.key, "reference": reference, "at": stamp(call.now)}
                )
                apply(connection)
        except Duplicate:
            first = self.receipt(call)
            if first is None:
                raise Rejected("That record exists already.") from None
            return first
        except StorageError as error:
            logger.warning("%s", error)
            if isinstance(error.__cause__, DBAPIError) and error.__cause__.connection_invalidated:
                raise ToolTimeout("the database did not answer") from error
            raise ToolError("the database was busy, or could not be written") from error
        return Receipt(reference=reference)


def require_row(connection: Connection, column: Any, value: str) -> None:
    """Reject a write that names a store, product or promotion that is not there."""
    if connection.scalar(select(column).where(column == value)) is None:
        raise Rejected(f"There is no {column.name} {value}.")


def split(text: str) -> tuple[str, ...]:
    """The parts of a list kept as `a|b`."""
    return tuple(text.split("|")) if text else ()
