import time
from contextlib import closing, contextmanager
from datetime import datetime

import pytest

from storeops import Call, Member, Orchestrator, Settings, StaticDirectory, Store
from storeops.testing import ScriptedInterpreter
from storeops_skills import retail
from storeops_tryton import TrytonBackend
from tests.processes import PATIENCE_SECONDS
from tests.tryton.script import SCRIPT
from tests.tryton.server import running


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with running(tmp_path_factory.mktemp("trytond")) as started:
        yield started


@pytest.fixture
def tryton(server):
    """The invented shop as it was made."""
    server.reset()
    return server


def staff_of(tryton):
    names = {"S01": "Tideview", "S02": "Maple Bridge"}
    here, there = (Store(id=id_, name=name, timezone=tryton.timezone, currency="CNY") for id_, name in names.items())
    return [
        Member(user_id="manager", name="Manager", store=here, role="manager"),
        Member(user_id="manager2", name="Second manager", store=there, role="manager"),
    ]


def call_in(tryton, key=""):
    manager = staff_of(tryton)[0]
    return Call(None, manager, datetime.now(manager.store.zone), time.monotonic() + PATIENCE_SECONDS, key)


@contextmanager
def open_shop(url, tryton, settings=None, script=SCRIPT):
    """An assistant and its backend."""
    patient = Settings(tools={"deadline_seconds": PATIENCE_SECONDS})
    with (
        closing(TrytonBackend(url, settings or tryton.settings)) as backend,
        Orchestrator(
            url,
            packs=[retail(backend)],
            directory=StaticDirectory(staff_of(tryton)),
            settings=patient,
            classifier=script and ScriptedInterpreter(script),
        ) as made,
    ):
        yield made, backend


@pytest.fixture
def opened(tryton, sqlite_url):
    with open_shop(sqlite_url, tryton) as both:
        yield both


@pytest.fixture
def shop(opened):
    return opened[0]


@pytest.fixture
def backend(opened):
    return opened[1]
