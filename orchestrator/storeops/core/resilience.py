"""What keeps a failing or crowded service from dragging a turn down. State is per process."""

import random
import threading
import time


def backoff(first_seconds: float, failures: int) -> float:
    """A wait that doubles with each failure, jittered so that workers do not retry in step."""
    return first_seconds * 2.0 ** (failures - 1) * random.uniform(0.75, 1.25)


class Breaker:
    """Opens after `failures` in a row, then lets one trial call through every `seconds`."""

    def __init__(self, failures: int, seconds: float) -> None:
        self._limit, self._seconds = failures, seconds
        self._failures, self._next_trial = 0, 0.0
        self._lock = threading.Lock()

    def allows(self) -> bool:
        with self._lock:
            if self._failures < self._limit:
                return True
            if time.monotonic() < self._next_trial:
                return False
            self._next_trial = time.monotonic() + self._seconds
            return True

    def record(self, *, ok: bool) -> None:
        with self._lock:
            self._failures = 0 if ok else self._failures + 1
            self._next_trial = time.monotonic() + self._seconds


class RateLimit:
    """A token bucket that refills at `per_second` and holds `burst` calls."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._rate, self._burst = per_second, max(burst, 1.0)
        self._tokens, self._filled_at = self._burst, time.monotonic()
        self._lock = threading.Lock()

    def allows(self) -> bool:
        with self._lock:
            now = time.monotonic()
            self._tokens = min(self._burst, self._tokens + (now - self._filled_at) * self._rate)
            self._filled_at = now
            if self._tokens < 1:
                return False
            self._tokens -= 1
            return True
