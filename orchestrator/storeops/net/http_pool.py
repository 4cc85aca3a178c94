"""One pool of connections for each outside service, opened on first use because importing httpx is slow.

It is kept in place of one shared httpx client for the sake of bursts. That client either drops every connection
past its twentieth, so that most requests pay for a TLS handshake, or keeps them and looks over all of them at each
request. Either way 200 turns that wait on a model take over twice as long (docs/performance.md).
"""

import ipaddress
import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from storeops.core.errors import ConfigurationError

if TYPE_CHECKING:
    import ssl

    import httpx

logger = logging.getLogger("storeops")


class Pool:
    """`what` names the service in errors, which never repeat its URL or headers: either may hold a secret."""

    def __init__(self, what: str, url: str, headers: Mapping[str, str] | None = None) -> None:
        self._host = _host(what, url)
        self._headers = dict(headers or {})
        for name, value in self._headers.items():
            if not (value.isascii() and value.isprintable() and value == value.strip()):
                raise ConfigurationError(f"The {name} header of {what} must be one trimmed line of ASCII.")
        self._idle: list[httpx.Client] = []
        self._tls: ssl.SSLContext | None = None
        self._lock = threading.Lock()

    @contextmanager
    def client(self) -> Iterator["httpx.Client"]:
        """One for this thread alone."""
        with self._lock:
            client = self._idle.pop() if self._idle else self._new_client()
        try:
            yield client
        finally:
            with self._lock:
                self._idle.append(client)

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def _new_client(self) -> "httpx.Client":
        import httpx

        trust_env = not _is_local(self._host)  # HTTP_PROXY would capture this machine too.
        self._tls = self._tls or httpx.create_ssl_context(trust_env=trust_env)
        try:
            return httpx.Client(headers=self._headers, verify=self._tls, trust_env=trust_env)
        except (ValueError, httpx.InvalidURL):
            advice = "HTTP_PROXY, HTTPS_PROXY and ALL_PROXY must be http://, https:// or socks5:// URLs."
            logger.warning(advice)
            raise httpx.ProxyError(advice) from None


def _host(what: str, url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return parts.hostname
    raise ConfigurationError(f"The URL of {what} is not valid. It must look like https://host/path.")


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
