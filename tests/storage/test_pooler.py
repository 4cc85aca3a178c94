"""Behind a real PgBouncer in transaction mode."""

import os
import shutil
import subprocess
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import make_url

from storeops import StorageError
from storeops.sql import Database
from storeops.storage.database import Disconnected
from storeops_skills.demo import load_demo_tables
from tests.conftest import missing, scratch_database
from tests.shop_floor import LOSS, open_floor, stock
from tests.stores import DEMO_NOW, talk

SETTINGS = """
[databases]
* = host={url.host} port={port}
[pgbouncer]
unix_socket_dir = {folder}
auth_type = trust
auth_file = {folder}/users.txt
pool_mode = transaction
default_pool_size = 1
"""


@pytest.fixture
def pooled_url():
    """Every client shares one session. The pooler listens on a socket in its own folder, and nowhere else."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin") or missing("install pgbouncer")
    owner = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with scratch_database("postgresql") as direct, TemporaryDirectory() as folder:
        url = make_url(direct)
        Path(folder, "users.txt").write_text(f'"{url.username}" "{url.password or ""}"\n')
        Path(folder, "pooler.ini").write_text(SETTINGS.format(url=url, port=url.port or 5432, folder=folder))
        if owner:
            shutil.chown(folder, owner)
        with subprocess.Popen([program, "-q", f"{folder}/pooler.ini"], user=owner) as pooler:
            try:
                while not Path(folder, ".s.PGSQL.6432").exists():
                    assert pooler.poll() is None
                    time.sleep(0.02)
                yield f"postgresql://{url.username}@/{url.database}?host={folder}&port=6432"
            finally:
                pooler.kill()


def test_two_workers_share_a_session(pooled_url):
    with open_floor(pooled_url) as one, open_floor(pooled_url) as other:
        load_demo_tables(one.database, DEMO_NOW.date())
        before = stock(one).on_hand
        for _ in range(8):  # Enough for the driver to want to prepare its statements.
            for worker in (one, other):
                assert talk(worker, LOSS, "no").outcome == "cancelled"
        assert talk(one, LOSS, "yes").outcome == "done"
        assert stock(other).on_hand == before - 5


@pytest.mark.parametrize("way", ["connect", "transaction"])
def test_a_limit_holds_for_its_own_client_and_no_other(pooled_url, way):
    with closing(Database(pooled_url)) as hasty, closing(Database(pooled_url)) as patient:
        for database, seconds in ((hasty, 1), (patient, 60)):
            with getattr(database, way)(seconds) as connection:
                connection.exec_driver_sql("SELECT 1")
        with pytest.raises(StorageError) as raised, getattr(hasty, way)(1) as connection:
            connection.exec_driver_sql("SELECT pg_sleep(5)")
        assert raised.type is not Disconnected
        with patient.connect(60) as connection:
            assert connection.exec_driver_sql("SHOW statement_timeout").scalar() == "0"
