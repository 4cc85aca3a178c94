"""HTTP with a total deadline. httpx times each read, so a server that drips bytes could hold a call for ever."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx

from storeops.net.http_pool import Pool

CONNECT_SECONDS = 3.0
_PATROL_SECONDS = 0.05


class TooLarge(httpx.HTTPError):
    """The response passed its size limit."""


def send(
    pool: Pool,
    method: str,
    url: str,
    *,
    deadline: float,
    read_seconds: float | None = None,
    max_bytes: int = 50_000_000,
    **options: Any,
) -> httpx.Response:
    """Return the whole response, or raise `httpx.HTTPError`, by `deadline` on the monotonic clock."""
    left = deadline - time.monotonic()
    if left <= 0:
        raise httpx.ConnectTimeout("The deadline has passed.")
    timeout = httpx.Timeout(min(left, read_seconds or left), connect=min(left, CONNECT_SECONDS))
    with (
        pool.client() as client,
        client.stream(method, url, timeout=timeout, **options) as response,
        _watch.until(deadline, response),
    ):
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > max_bytes:
                raise TooLarge(f"The response is over {max_bytes} bytes.")
    headers = response.headers.copy()
    headers.pop("content-encoding", None)  # The body is decoded already.
    return httpx.Response(response.status_code, headers=headers, content=bytes(body), request=response.request)


class _Watch:
    """Shuts a response's socket at its deadline, since a read that begins just before it would wait in full.

    One thread watches them all, for as long as there are any: a timer each costs more than the request does.
    """

    def __init__(self) -> None:
        self._deadlines: dict[httpx.Response, float] = {}
        self._lock = threading.Condition()
        self._thread: threading.Thread | None = None

    @contextmanager
    def until(self, deadline: float, response: httpx.Response) -> Iterator[None]:
        with self._lock:
            self._deadlines[response] = deadline
            if not (self._thread and self._thread.is_alive()):  # A fork leaves threads behind.
                self._thread = threading.Thread(target=self._patrol, name="storeops-deadlines", daemon=True)
                self._thread.start()
        try:
            yield
        finally:
            with self._lock:
                del self._deadlines[response]
            if time.monotonic() >= deadline:
                raise httpx.ReadTimeout("The deadline has passed.")

    def _patrol(self) -> None:
        with self._lock:
            while True:
                self._lock.wait(_PATROL_SECONDS)
                if not self._deadlines:
                    self._thread = None
                    return
                for response, deadline in self._deadlines.items():
                    if time.monotonic() >= deadline and not response.is_closed:
                        with suppress(OSError):
                            response.extensions["network_stream"].get_extra_info("socket").shutdown(socket.SHUT_RDWR)


_watch = _Watch()
