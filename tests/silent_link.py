"""A loopback proxy in front of a test's database, which can stop forwarding without closing anything."""

import socket
import threading
from contextlib import suppress

from sqlalchemy import make_url

_PORTS = {"postgresql": 5432, "mysql": 3306, "mariadb": 3306}


class Link:
    """A connection that has lost bytes stays dead, and neither end hears of the other's leaving."""

    def __init__(self, url):
        url = make_url(url)
        self._server = (url.host, url.port or _PORTS[url.get_backend_name()])
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets, self._dead, self._cue = [self._listener], set(), None
        self.is_silent = False
        self.url = url.set(host="127.0.0.1", port=self._listener.getsockname()[1]).render_as_string(False)
        # In the clear, so that a cue can be seen.
        self.url += "?sslmode=disable" if url.get_backend_name() == "postgresql" else "?ssl_disabled=true"
        threading.Thread(target=self._accept, daemon=True).start()

    def fall_silent(self, at=None):
        """Now, or as soon as these bytes are sent."""
        self._cue, self.is_silent = at, at is None

    def mend(self):
        self._cue, self.is_silent = None, False

    def close(self):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(self._server)
                self._sockets += ends
                for source, target in (ends, ends[::-1]):
                    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._forward, args=(source, target), daemon=True).start()

    def _forward(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                if self._cue and self._cue in data:
                    self.is_silent = True
                if self.is_silent:
                    self._dead |= {source, target}
                if source not in self._dead:
                    target.sendall(data)
            if source not in self._dead:
                target.shutdown(socket.SHUT_WR)
