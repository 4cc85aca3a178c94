"""The deadline and proxies, against servers that write their own bytes."""

import os
import socket
import threading
import time
from contextlib import closing, contextmanager, suppress

import httpx
import pytest

from storeops.net.http import send
from storeops.net.http_pool import Pool

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
ELSEWHERE = "http://erp.invalid/"


@contextmanager
def answering(*answers):
    """A port at which one connection gets each answer, a list of pieces, after each thing that it sends."""
    finished = threading.Event()

    def serve():
        with suppress(OSError), listener.accept()[0] as connection:
            for pieces in answers:
                connection.recv(65536)
                for piece in pieces:
                    connection.sendall(piece)
                    time.sleep(0.05)
            finished.set()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1], finished


def get(pool, url, seconds=30):
    return send(pool, "GET", url, deadline=time.monotonic() + seconds).text


@pytest.fixture
def proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda url: monkeypatch.setenv("ALL_PROXY", url)


@pytest.mark.parametrize("earlier", [0, 1], ids=["new connection", "used connection"])
@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nSlow: ", b"HTTP/1.1 200 OK\r\n\r\n"], ids=["headers", "body"])
def test_a_dripping_server_is_left_at_the_deadline(start, earlier):
    with answering(*[[OK]] * earlier, [start, *[b"x"] * 200]) as (port, finished):
        url = f"http://127.0.0.1:{port}/"
        with closing(Pool("a service", url)) as pool:
            assert [get(pool, url) for _ in range(earlier)] == ["ok"] * earlier
            with pytest.raises(httpx.TimeoutException):
                get(pool, url, 0.5)
        assert not finished.is_set()


def test_a_socks_proxy_is_used(proxy):
    no_login, connected = b"\x05\x00", b"\x05\x00\x00\x01" + bytes(6)
    with answering([no_login], [connected], [OK]) as (port, _), closing(Pool("a service", ELSEWHERE)) as pool:
        proxy(f"socks5://127.0.0.1:{port}")
        assert get(pool, ELSEWHERE) == "ok"


@pytest.mark.parametrize("scheme", ["socks4", "socks5"])
def test_a_proxy_that_cannot_be_used_is_an_http_error(proxy, scheme):
    with answering([OK]) as (port, _), closing(Pool("a service", ELSEWHERE)) as pool:
        proxy(f"{scheme}://127.0.0.1:{port}")
        with pytest.raises(httpx.ProxyError):
            get(pool, ELSEWHERE)
