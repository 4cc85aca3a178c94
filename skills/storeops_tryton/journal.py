"""Each write's plan under its key, and the lock that lets one worker at a time write to a store."""

import logging
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from sqlalchemy import Executable, delete, insert, select, update

from storeops import Call, StorageError, ToolError, ToolTimeout
from storeops.sql import Database, Duplicate, stamp
from storeops_tryton.plan import Plan
from storeops_tryton.tables import locks, writes

logger = logging.getLogger("storeops.tools")

SETTLE_SECONDS = 5
"""How long a lock outlasts a request that got no answer, which Tryton may still be working on."""
_POLL_SECONDS = 0.1


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database

    def plan(self, key: str) -> Plan | None:
        with _as_tool_error(), self._database.connect() as connection:
            stored = connection.scalar(select(writes.c.plan).where(writes.c.write_key == key))
        return None if stored is None else Plan.model_validate_json(stored)

    def begin(self, key: str, plan: Plan) -> None:
        with _as_tool_error():
            self._run(insert(writes).values(write_key=key, plan=plan.model_dump_json()))

    def save(self, key: str, plan: Plan) -> None:
        with _as_tool_error():
            self._run(update(writes).where(writes.c.write_key == key).values(plan=plan.model_dump_json()))

    def forget(self, key: str) -> None:
        with _as_tool_error():
            self._run(delete(writes).where(writes.c.write_key == key))

    @contextmanager
    def lock(self, call: Call, store_id: str) -> Iterator[None]:
        """It expires just after the call's deadline, past which no request is sent, so a dead worker frees it."""
        holder, give_up = uuid.uuid4().hex, time.monotonic() + call.seconds_left / 2
        with _as_tool_error():
            while not self._take(store_id, holder, _in(call.seconds_left + SETTLE_SECONDS)):
                if time.monotonic() > give_up:
                    raise ToolError("another change to this store's stock is still under way")
                time.sleep(_POLL_SECONDS)
        is_unanswered = False
        try:
            yield
        except ToolTimeout as error:
            is_unanswered = error.retry
            raise
        finally:
            mine = locks.c.store_id == store_id, locks.c.holder == holder
            with suppress(StorageError):
                self._run(update(locks).where(*mine).values(expires_at=_in(SETTLE_SECONDS) if is_unanswered else ""))

    def _take(self, store_id: str, holder: str, expires_at: str) -> bool:
        held = {"holder": holder, "expires_at": expires_at}
        if self._run(update(locks).where(locks.c.store_id == store_id, locks.c.expires_at < _in(0)).values(held)):
            return True
        with self._database.connect() as connection:
            if connection.scalar(select(locks.c.holder).where(locks.c.store_id == store_id)):
                return False
        try:
            return bool(self._run(insert(locks).values(store_id=store_id, **held)))
        except Duplicate:
            return False

    def _run(self, statement: Executable) -> int:
        with self._database.statement() as connection:
            return connection.execute(statement).rowcount


def _in(seconds: float) -> str:
    return stamp(datetime.now(UTC) + timedelta(seconds=seconds))


@contextmanager
def _as_tool_error() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        logger.warning("%s", error)
        raise ToolError("the journal of Tryton's writes could not be used") from None
