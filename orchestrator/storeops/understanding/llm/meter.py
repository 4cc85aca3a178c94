"""What a turn has spent on models, and what it may still spend."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from storeops.core.errors import ModelError
from storeops.core.settings.models import ModelSettings
from storeops.sdk.classifier import ModelCall


@dataclass
class Meter:
    tokens_before: int = 0
    """Spent in the conversation's earlier turns."""
    calls: list[ModelCall] = field(default_factory=list)
    steps_down: list[str] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    def require(self, tokens: int, limits: ModelSettings) -> None:
        """Raise if a request of this size could pass a budget."""
        turn = tokens + sum(call.prompt_tokens + call.completion_tokens for call in self.calls)
        if turn > limits.turn_tokens:
            raise ModelError(f"The turn's budget of {limits.turn_tokens} tokens would be passed.")
        if self.tokens_before + turn > limits.conversation_tokens:
            raise ModelError(f"The conversation's budget of {limits.conversation_tokens} tokens would be passed.")


_current: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metering(meter: Meter) -> Iterator[Meter]:
    """Put the relevance filter's requests in this block on one meter, under one deadline and budget."""
    token = _current.set(meter)
    try:
        yield meter
    finally:
        _current.reset(token)


def current_meter() -> Meter:
    return _current.get() or Meter()


def estimate_tokens(text: str) -> int:
    """About four ASCII characters make a token, and any other character one."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 3) // 4 + len(text) - plain
