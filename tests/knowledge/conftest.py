"""Here `database` also comes with pgvector, so that the same tests run on both indexes."""

import os
import uuid
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import make_url

from storeops.storage.database import Database
from storeops.storage.migrate import ensure_current
from tests.conftest import missing, scratch_database
from tests.pgvector_server import VARIABLE, pgvector_server

_PGVECTOR = "with_pgvector_"


def index_for(database):
    return "pgvector" if database.url.database.startswith(_PGVECTOR) else "embedded"


@pytest.fixture(scope="session")
def pgvector():
    if not os.environ.get(VARIABLE):
        missing(f"set {VARIABLE} to test the pgvector index")
    with pgvector_server() as url, closing(Database(url)) as server:
        yield server


@pytest.fixture
def pgvector_url(pgvector):
    name = _PGVECTOR + uuid.uuid4().hex
    with pgvector.connect(60) as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    return make_url(pgvector.url).set(database=name).render_as_string()


@contextmanager
def _url_of(request):
    if request.param in ("sqlite", "pgvector"):
        yield request.getfixturevalue(f"{request.param}_url")
    else:
        with scratch_database(request.param) as url:
            yield url


@contextmanager
def _migrated(url):
    with closing(Database(url)) as database:
        ensure_current(database)
        yield database


@pytest.fixture(params=["sqlite", "postgresql", "mariadb", "pgvector"])
def database_url(request):
    with _url_of(request) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql", "mariadb"])
def embedded(request):
    """Each kind of database under the embedded index."""
    with _url_of(request) as url, _migrated(url) as database:
        yield database


@pytest.fixture(params=["sqlite", "pgvector"])
def either(request):
    """One database for each index."""
    with _url_of(request) as url, _migrated(url) as database:
        yield database


@pytest.fixture
def sqlite(sqlite_url):
    with _migrated(sqlite_url) as database:
        yield database


@pytest.fixture
def with_pgvector(pgvector_url):
    with _migrated(pgvector_url) as database:
        yield database
