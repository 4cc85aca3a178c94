"""A real trytond on a loopback port, serving a copy of the invented shop, and a client of the tests' own."""

import base64
import os
import re
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import httpx

from storeops_tryton import TrytonSettings
from tests.conftest import missing
from tests.processes import PATIENCE_SECONDS

PASSWORD = "invented-shop"


def copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target, timeout=PATIENCE_SECONDS)) as new:
        old.backup(new)


class Trytond:
    def __init__(self, folder, port):
        self.folder, self.url = folder, f"http://127.0.0.1:{port}"
        self.settings = TrytonSettings(url=self.url, database="shop", user="storeops", password=PASSWORD)
        # It is about noon there, so no test meets midnight.
        self.timezone = f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"
        self._session = None

    def keep(self, name="kept.sqlite"):
        """The data as it stands, for `reset`."""
        copy(self.folder / "shop.sqlite", self.folder / name)
        return name

    def reset(self, to="fresh.sqlite"):
        """The server's caches stay, so a test that changes its configuration or prices needs a server of its own."""
        copy(self.folder / to, self.folder / "shop.sqlite")
        self._session = None

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.folder / "shop.sqlite", timeout=PATIENCE_SECONDS)) as connection, connection:
            return connection.execute(statement, values).fetchall()

    def call(self, model, method, *arguments, **context):
        """As the administrator."""
        if self._session is None:
            user_id, token, *_ = self._post("common.db.login", ["admin", {"password": PASSWORD}], {})
            self._session = base64.b64encode(f"admin:{user_id}:{token}".encode()).decode()
        headers = {"Authorization": f"Session {self._session}"}
        return self._post(f"model.{model}.{method}", [*arguments, {"company": 1} | context], headers)

    def rows(self, model, *fields, where=()):
        """A tuple of the fields for each record, oldest first."""

        def value(row, field):
            name, _, rest = field.partition(".")
            if not rest:
                found = row[name]
                return found["decimal"] if isinstance(found, dict) and "decimal" in found else found
            inner = row[f"{name}."]
            return [value(each, rest) for each in inner] if isinstance(inner, list) else inner and value(inner, rest)

        found = self.call(model, "search_read", list(where), 0, None, [("id", "ASC")], fields)
        return [tuple(value(row, field) for field in fields) for row in found]

    def id_of(self, model, **values):
        [id_] = self.call(model, "search", [(name, "=", value) for name, value in values.items()], 0, None, None)
        return id_

    def _post(self, method, params, headers):
        body, url = {"id": 1, "method": method, "params": params}, f"{self.url}/shop/rpc/"
        answer = httpx.post(url, json=body, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False).json()
        assert "error" not in answer, answer
        return answer["result"]


@contextmanager
def running(folder):
    installed = Path(os.environ.get("TEST_TRYTON") or missing("set TEST_TRYTON, or run `make test-tryton`")).resolve()
    if not (installed / "shop.sqlite").exists():
        missing(f"{installed} holds no shop; `make test-tryton` makes one")
    copy(installed / "shop.sqlite", folder / "shop.sqlite")
    settings = {"DATABASE__URI": "sqlite://", "DATABASE__PATH": str(folder), "WEB__LISTEN": "127.0.0.1:0"}
    environment = os.environ | {f"TRYTOND_{name}": value for name, value in settings.items()}
    with (folder / "log").open("w") as log:
        command = [installed / "bin" / "trytond", "--database", "shop"]
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, cwd=folder)
    try:
        server = Trytond(folder, _port_of(process, folder / "log"))
        server.sql("UPDATE company_company SET timezone = ?", server.timezone)
        server.keep("fresh.sqlite")
        yield server
    finally:
        process.kill()
        process.wait()


def _port_of(process, log):
    """The server picks its own, so that no other test can take it first."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (listening := re.search(r"Running on http://127\.0\.0\.1:(\d+)\s", log.read_text())):
        assert process.poll() is None and time.monotonic() < give_up, log.read_text()
        time.sleep(0.2)
    return int(listening[1])
