"""HTTP with a total deadline. httpx times each read, so a server that drips bytes could hold a call for ever."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import Any

import httpx
from socksio import SOCKSError

from storeops.net.http_pool import Pool

CONNECT_SECONDS = 3.0
_LAST_MOMENT = 0.001  # A timeout of 0 would mean a socket that does not block.
_deadline: ContextVar[float] = ContextVar("deadline")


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
    token = _deadline.set(deadline)
    try:
        with (
            pool.client() as client,
            client.stream(method, url, timeout=timeout, extensions={"trace": _on_event}, **options) as response,
        ):
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > max_bytes:
                    raise TooLarge(f"The response is over {max_bytes} bytes.")
    except SOCKSError:
        raise httpx.ProxyError("The proxy does not speak SOCKS 5.") from None
    finally:
        _deadline.reset(token)
    headers = response.headers.copy()
    headers.pop("content-encoding", None)  # The body is decoded already.
    return httpx.Response(response.status_code, headers=headers, content=bytes(body), request=response.request)


def _on_event(name: str, details: dict[str, Any]) -> None:
    """Bind each new connection to the deadline of whichever request is using it."""
    if name.endswith((".connect_tcp.complete", ".start_tls.complete")):
        stream = details["return_value"]
        stream.read = partial(_read, stream.read)
        stream.write = partial(_write, stream.write)


def _read(read: Callable[[int, float], bytes], max_bytes: int, timeout: float | None = None) -> bytes:
    return read(max_bytes, _in_time(timeout))


def _write(write: Callable[[bytes, float], None], buffer: bytes, timeout: float | None = None) -> None:
    write(buffer, _in_time(timeout))


def _in_time(timeout: float | None) -> float:
    left = _deadline.get() - time.monotonic()
    if left < _LAST_MOMENT:
        raise httpx.ReadTimeout("The deadline has passed.")
    return min(timeout or left, left)
