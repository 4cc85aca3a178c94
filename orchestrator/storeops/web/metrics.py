"""Prometheus metrics, in a registry of their own so that a host's are left alone."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

from storeops.core.reply import Reply
from storeops.messages.outbox import Outbox


class Metrics:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        own = self._registry = CollectorRegistry()
        self.requests = Counter("storeops_http_requests", "Requests.", ["route", "status"], registry=own)
        self._turns = Counter("storeops_turns", "Turns.", ["skill", "outcome"], registry=own)
        self._seconds = Histogram("storeops_turn_seconds", "How long a turn took.", registry=own)
        self._tools = Counter("storeops_tool_calls", "Tool calls.", ["tool", "ok"], registry=own)
        self._model = Counter("storeops_model_calls", "Requests to a language model.", registry=own)
        self._messages = Gauge("storeops_outbox_messages", "Messages in the outbox.", ["status"], registry=own)

    def count_turn(self, reply: Reply, seconds: float) -> None:
        self._turns.labels(reply.skill or "", reply.outcome).inc()
        self._seconds.observe(seconds)
        self._model.inc(reply.model_calls)
        for use in reply.tools:
            self._tools.labels(use.name, str(use.ok).lower()).inc()

    def exposition(self) -> bytes:
        for status, count in self._outbox.counts():
            self._messages.labels(status).set(count)
        return generate_latest(self._registry)
