"""OpenTelemetry spans. Until the host has set a tracer provider, none is made."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime
from functools import lru_cache
from typing import Any

from storeops.core.machine import Transition

_NO_SPAN = nullcontext()


def span(name: str) -> AbstractContextManager[Any]:
    """Gives the span, or None if nothing traces."""
    if "opentelemetry.sdk.trace" not in sys.modules:
        return _NO_SPAN
    # Other libraries load the SDK too, for hosts that never set a provider.
    trace = sys.modules["opentelemetry.trace"]
    return _NO_SPAN if isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider) else _traced(name)


@contextmanager
def _traced(name: str) -> Iterator[Any]:
    from opentelemetry import trace

    # An exception's message may hold a secret, so only its type goes in the trace.
    with _tracer_of(trace.get_tracer_provider()).start_as_current_span(
        name, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except Exception as error:
            current.set_status(trace.StatusCode.ERROR, type(error).__name__)
            raise


@lru_cache(1)
def _tracer_of(provider: Any) -> Any:
    return provider.get_tracer("storeops")


def describe_turn(turn_span: Any, transitions: Sequence[Transition], **attributes: str | None) -> None:
    """Label a turn's span, and give it a child for each state that the turn passed through."""
    if turn_span is None or not turn_span.is_recording():
        return
    from opentelemetry import trace

    tracer = _tracer_of(trace.get_tracer_provider())
    turn_span.set_attributes({f"storeops.{name}": value for name, value in attributes.items() if value})
    entered = turn_span.start_time
    for transition in transitions:
        left = max(int(datetime.fromisoformat(transition["at"]).timestamp() * 1e9), entered)
        tracer.start_span(f"state {transition['source']}", start_time=entered).end(left)
        entered = left
    tracer.start_span(f"state {transitions[-1]['dest']}", start_time=entered).end()
