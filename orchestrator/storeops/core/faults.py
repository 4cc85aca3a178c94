"""Telling of an exception without repeating it: a stranger's message may hold a password."""

import traceback

from storeops.core.errors import StoreOpsError


def describe(error: BaseException, *, where: bool = False) -> str:
    """Our own errors are written to be shown. Of any other, give the type and, for a developer, the place."""
    text = str(error) if isinstance(error, StoreOpsError) else type(error).__name__
    if not where:
        return text
    places = (f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in traceback.extract_tb(error.__traceback__))
    return "\n  ".join([text, *places])
