"""What a pack sees of the documents."""

from collections.abc import Callable, Iterable

from storeops.core.frozen import Frozen
from storeops.sdk.tool import Call
from storeops.sdk.utterance import Utterance


class Passage(Frozen):
    """A quotation. `score` orders one search's passages; `coverage` is the share of the question it meets."""

    source: str
    title: str
    text: str
    score: float
    coverage: float


class Claim(Frozen):
    """A figure at `text[start:end]` that live data also holds."""

    start: int
    end: int
    kind: str
    subject: str
    stated: str
    live: str | None
    stale: bool


ClaimFinder = Callable[[Utterance, Call], Iterable[Claim]]
"""Finds the figures in a piece of a document that live data also holds."""
