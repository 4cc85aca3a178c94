"""Calling a tool once, within its limits. Nothing that a tool raises gets past here."""

import asyncio
import contextvars
import inspect
import logging
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from cachetools import TLRUCache
from pydantic_core import to_json

from storeops.core.errors import ToolError
from storeops.core.faults import current_turn, describe
from storeops.core.request import UNSTORABLE
from storeops.core.resilience import Breaker, RateLimit, backoff
from storeops.core.settings import ToolSettings
from storeops.core.telemetry import span
from storeops.execution.attempt import Attempt, Fault, fault_of
from storeops.sdk.tool import Call, Step, Tool

logger = logging.getLogger("storeops.tools")
Loop = asyncio.AbstractEventLoop | None
AnyTool = Tool[..., Any]
_LONGEST_ERROR = 300


class ToolRunner:
    def __init__(self, settings: ToolSettings) -> None:
        self.settings = settings
        self._guards: dict[AnyTool, tuple[Breaker, RateLimit]] = {}
        self._cache: TLRUCache[tuple[AnyTool, str, tuple[str, ...], bytes], Attempt] = TLRUCache(
            10_000, lambda key, _, now: now + key[0].limits["cache_seconds"]
        )
        self._lock = threading.Lock()
        self._threads = ThreadPoolExecutor(64, thread_name_prefix="storeops-tool")
        self._own_loop: Loop = None

    def attempts(self, tool: AnyTool) -> int:
        return tool.limits.get("attempts", self.settings.attempts) if tool.keyed else 1

    def deadline_seconds(self, tool: AnyTool) -> float:
        return tool.limits.get("deadline_seconds", self.settings.deadline_seconds)

    def pause_before(self, attempt: int) -> None:
        time.sleep(backoff(self.settings.backoff_seconds, attempt - 1))

    def in_background(self, work: Callable[[], Attempt]) -> Future[Attempt]:
        return self._threads.submit(contextvars.copy_context().run, work)

    def run(self, step: Step[Any], call: Call, number: int, loop: Loop, *, use_cache: bool = False) -> Attempt:
        """Make attempt `number` at a step. The breaker and the rate limit count calls, not their retries."""
        tool = step.tool
        # A tool may show more to those with more rights.
        key = (
            (tool, call.store_id, call.member.permissions, to_json(step.arguments))
            if use_cache and "cache_seconds" in tool.limits
            else None
        )
        with self._lock:
            if key and (cached := self._cache.get(key)):
                return cached
            breaker, rate_limit = self._guards.get(tool) or self._new_guards(tool)
        if number == 1 and not breaker.allows():
            return Attempt(fault=Fault.PAUSED, error="paused after repeated failures")
        if number == 1 and not rate_limit.allows():
            return Attempt(fault=Fault.THROTTLED, error="called too often")

        attempt = self.run_unguarded(step, call, loop)
        if not attempt.retry or number >= self.attempts(tool):
            breaker.record(ok=not attempt.is_backends_failure)
        if key and attempt.fault is None:
            with self._lock:
                self._cache[key] = attempt.model_copy(update={"cached": True})
        return attempt

    def run_unguarded(self, step: Step[Any], call: Call, loop: Loop) -> Attempt:
        """For an undo, which no breaker or rate limit may hold back."""
        attempt = self._invoke(step.tool, lambda: step.tool.function(call, **step.arguments), call, loop)
        if step.tool.writes:
            with self._lock:
                self._cache.clear()
        return attempt

    def read_back(self, tool: AnyTool, call: Call, loop: Loop) -> Attempt:
        """The result is None if the write has not landed."""
        verify = tool.verify
        assert verify is not None
        return self._invoke(tool, lambda: verify(call), call, loop, may_be_absent=True)

    def close(self) -> None:
        self._threads.shutdown()
        if self._own_loop:
            self._own_loop.call_soon_threadsafe(self._own_loop.stop)

    def _new_guards(self, tool: AnyTool) -> tuple[Breaker, RateLimit]:
        rate = tool.limits.get("calls_per_second", self.settings.calls_per_second)
        breaker = Breaker(self.settings.breaker_failures, self.settings.breaker_seconds)
        return self._guards.setdefault(tool, (breaker, RateLimit(rate, burst=rate)))

    def _invoke(
        self, tool: AnyTool, function: Callable[[], Any], call: Call, loop: Loop, *, may_be_absent: bool = False
    ) -> Attempt:
        started = time.perf_counter()
        outcome: dict[str, Any]
        try:
            with span(f"tool {tool.name}"):
                returned = function()
                if inspect.isawaitable(returned):
                    returned = self._await(returned, call, loop)
        except Exception as error:
            fault = fault_of(error, is_late=call.seconds_left == 0)
            if fault is not Fault.REJECTED:
                told = _storable(str(error)) if isinstance(error, ToolError) else describe(error, where=True)
                logger.warning("%s failed: %s (turn %s)", tool.name, told, current_turn.get())
            outcome = {
                "fault": fault,
                "error": _storable(describe(error)),
                "retry": getattr(error, "retry", True) is True,
            }
        else:
            absent = may_be_absent and (returned is None or returned is False)
            outcome = {} if absent else self._checked(tool, returned)
        return Attempt(**outcome, milliseconds=round((time.perf_counter() - started) * 1000, 2))

    def _checked(self, tool: AnyTool, returned: Any) -> dict[str, Any]:
        try:
            valid = tool.output.validate_python(returned)
            result = tool.output.dump_python(valid, mode="json", by_alias=True, round_trip=True)
            size = len(to_json(result))
        except Exception:  # A schema's own validator may raise anything.
            return {"fault": Fault.INVALID, "error": "its result does not match its schema"}
        if size > self.settings.max_result_bytes:
            return {"fault": Fault.INVALID, "error": f"its result is over {self.settings.max_result_bytes} bytes"}
        return {"result": result}

    def _await(self, pending: Awaitable[Any], call: Call, loop: Loop) -> Any:
        """Run an async tool on the host's loop, or on one of ours, and cancel it at the deadline."""

        async def wait() -> tuple[Any, Exception | None]:
            try:
                return await pending, None
            except Exception as error:  # Raised past the deadline, asyncio would log it, text and all.
                return None, error

        with self._lock:
            if loop is None and self._own_loop is None:
                self._own_loop = asyncio.new_event_loop()
                threading.Thread(target=self._own_loop.run_forever, name="storeops-loop", daemon=True).start()
        chosen = loop or self._own_loop
        assert chosen is not None
        future = asyncio.run_coroutine_threadsafe(wait(), chosen)
        try:
            returned, error = future.result(call.seconds_left)
        finally:
            future.cancel()
        if error is not None:
            raise error
        return returned


def _storable(message: str) -> str:
    return UNSTORABLE.sub("\ufffd", message[:_LONGEST_ERROR])
