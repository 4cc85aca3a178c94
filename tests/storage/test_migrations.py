"""Setting a database up: what it makes, and that many workers may try at once."""

import importlib
from contextlib import closing
from importlib.resources import files

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, inspect

from storeops import StorageError
from storeops.sql import Database
from storeops.storage.migrate import ensure_current, is_host_table, revision, upgrade
from storeops_migrations import HEAD, VERSION_TABLE
from tests.processes import at_once


def declared_tables():
    everything = MetaData()
    for package in ("storeops", "storeops_skills", "storeops_tryton"):
        root = files(package)
        for path in root.rglob("tables.py"):
            module = importlib.import_module(".".join(path.relative_to(root.parent).with_suffix("").parts))
            for table in getattr(module, "metadata", MetaData()).tables.values():
                table.to_metadata(everything)
    return everything


def test_the_migrations_make_exactly_the_declared_tables(database):
    with database.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, declared_tables()) == []


def test_the_named_head_is_the_last_revision():
    assert ScriptDirectory(str(files("storeops_migrations"))).get_heads() == [HEAD]


def test_workers_that_open_or_upgrade_a_new_database_at_once_all_succeed(database_url):
    def starting(step):
        def start(together):
            with closing(Database(database_url)) as database:
                together.wait()
                step(database)
                return revision(database)

        return start

    assert at_once(map(starting, [ensure_current, upgrade] * 2)) == [HEAD] * 4


def test_a_hosts_own_alembic_sees_none_of_our_tables(sqlite_url):
    with closing(Database(sqlite_url)) as database:
        ensure_current(database)
        with database.connect() as connection:
            assert "alembic_version" not in inspect(connection).get_table_names()
            context = MigrationContext.configure(connection, opts={"include_name": is_host_table})
            assert compare_metadata(context, MetaData()) == []


@pytest.mark.parametrize("step", [ensure_current, upgrade])
def test_a_database_from_a_newer_release_is_refused_and_left_alone(sqlite_url, step):
    with closing(Database(sqlite_url)) as database:
        ensure_current(database)
        with database.statement() as connection:
            connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
        with pytest.raises(StorageError, match="release"):
            step(database)
        assert revision(database) == "9999"
