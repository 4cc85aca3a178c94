"""Telling of an exception without repeating it: a stranger's message may hold a password."""

import traceback
from contextvars import ContextVar

from storeops.core.errors import StorageError, StoreOpsError

current_turn: ContextVar[str] = ContextVar("turn", default="none")
"""The id that ties what staff are told to the detail in the log."""


def describe(error: BaseException, *, where: bool = False) -> str:
    """Our own errors are written to be shown. Of any other, give the type and, for a developer, the place."""
    if isinstance(error, StorageError) and not where:  # It names the database, and quotes its driver.
        return f"the database could not be used, in turn {current_turn.get()}"
    text = str(error) if isinstance(error, StoreOpsError) else type(error).__name__
    if not where:
        return text
    places = (f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in traceback.extract_tb(error.__traceback__))
    return "\n  ".join([text, *places])
