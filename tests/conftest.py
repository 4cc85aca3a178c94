"""Fixtures for real databases and outside data."""

import os
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import make_url

from storeops import Orchestrator, StoreOpsError
from storeops.sql import Database
from storeops.storage.migrate import ensure_current
from storeops_skills import retail

pytest_plugins = ["tests.stores", "tests.acceptance", "tests.sheets"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SERVER_VARIABLES = {"postgresql": "TEST_POSTGRES_URL", "mariadb": "TEST_MARIADB_URL"}
OWN_SETTINGS = pytest.StashKey[dict[str, str]]()


def pytest_configure(config):
    """Hide the developer's STOREOPS_* variables, so that no test reaches their model or database unasked."""
    config.stash[OWN_SETTINGS] = {name: os.environ.pop(name) for name in [*os.environ] if name.startswith("STOREOPS_")}


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Train before parallel workers start, or on a cold cache each of them would."""
    if session.config.pluginmanager.has_plugin("dsession"):
        with Orchestrator("sqlite://", packs=[retail()]) as assistant:
            assistant.warm_up()


def missing(reason):
    """CI must have everything; a newcomer's machine need not."""
    if os.environ.get("TEST_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


@contextmanager
def scratch_database(kind):
    """The URL of a new, empty database on a real server, dropped afterwards."""
    url = os.environ.get(SERVER_VARIABLES[kind]) or missing(f"set {SERVER_VARIABLES[kind]} to test on {kind}")
    name = f"storeops_test_{uuid.uuid4().hex[:12]}"
    server = Database(url)
    try:
        with server.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
    except StoreOpsError as error:
        pytest.fail(str(error))
    try:
        yield make_url(url).set(database=name).render_as_string(hide_password=False)
    finally:
        with server.connect(60) as connection:
            connection.exec_driver_sql(f"DROP DATABASE {name}" + (" WITH (FORCE)" if kind == "postgresql" else ""))
        server.close()


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/store.db"


@pytest.fixture(params=["sqlite", "postgresql", "mariadb"])
def database_url(request, sqlite_url):
    """An empty database of each kind in turn."""
    if request.param == "sqlite":
        yield sqlite_url
    else:
        with scratch_database(request.param) as url:
            yield url


@pytest.fixture
def database(database_url):
    """A migrated database of each kind in turn."""
    database = Database(database_url)
    ensure_current(database)
    yield database
    database.close()


@pytest.fixture(scope="session")
def shared_data():
    """Public data sets and acceptance cases, which are not part of the repository."""
    folder = Path(os.environ.get("TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set TEST_DATA to the folder of outside data sets")
    return folder
