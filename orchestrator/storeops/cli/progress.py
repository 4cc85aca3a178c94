"""Training takes a while, so the command line says what it is waiting for."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def showing_progress() -> Iterator[None]:
    """On stderr, which leaves a command's output as it is."""
    logger, handler = logging.getLogger("storeops.training"), logging.StreamHandler()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
