"""What 0.1.0 stored migrates whole on every kind of database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from alembic import command, config
from sqlalchemy import MetaData, func, select

from storeops import Orchestrator, Settings
from storeops.sql import Database
from storeops.storage.migrate import upgrade
from storeops.testing import FixedClock, ScriptedInterpreter
from storeops_migrations import VERSION_TABLE
from storeops_skills import retail
from tests.release.write_dump import AUDIT_KEY, WRITTEN_AT


def reflected(connection):
    metadata = MetaData()
    metadata.reflect(connection)
    return {name: table for name, table in metadata.tables.items() if name != VERSION_TABLE}


def restore(database, folder):
    """Copy the dump into 0.1.0's tables, with some goods on the way. Returns each table's rows."""
    with closing(sqlite3.connect(folder / "dump.db")) as dump:
        dump.executescript(Path(__file__).with_name("0.1.0.sql").read_text("utf-8"))
        dump.executescript("UPDATE storeops_retail_inventory SET in_transit = 7000000 WHERE sku = 'P2'")
    with closing(Database(f"sqlite:///{folder}/dump.db")) as source, source.connect() as connection:
        stored = {name: connection.execute(t.select()).mappings().all() for name, t in reflected(connection).items()}
    with database.transaction(60) as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "storeops_migrations:")
        command.upgrade(settings, "0001")
        for name, table in reflected(connection).items():
            if stored[name]:
                connection.execute(table.insert(), list(map(dict, stored[name])))
                if (serial := table.autoincrement_column) is not None and connection.dialect.name == "postgresql":
                    connection.execute(
                        select(func.setval(func.pg_get_serial_sequence(name, serial.name), func.max(serial)))
                    )
    return stored


def test_every_row_is_kept_and_what_was_in_transit_is_an_order_without_an_id(database_url, tmp_path):
    with closing(Database(database_url)) as database:
        stored = restore(database, tmp_path)
        upgrade(database)
        with database.connect() as connection:
            tables = reflected(connection)
            for name, rows in ((name, rows) for name, rows in stored.items() if rows):
                kept = connection.execute(select(*tables[name].c[tuple(rows[0])])).all()
                assert {tuple(row) for row in kept} == {tuple(row.values()) for row in rows}, name

    options = {"clock": FixedClock(WRITTEN_AT), "classifier": ScriptedInterpreter()}
    with Orchestrator(database_url, packs=[retail()], settings=Settings(audit_key=AUDIT_KEY), **options) as assistant:
        who = {"user_id": "manager", "store_id": "S01"}
        [item] = assistant.handle(skill="purchase_query", **who).model_dump()["data"]["items"]
        assert (item["purchase_id"], item["sku"], float(item["quantity"]), item["due"]) == (None, "P2", 7, None)
        assert assistant.handle("yes", conversation_id="shown", **who).outcome == "done"
        assert assistant.handle(skill="purchase_query", **who).data["total"] == 2
        assert assistant.audit.verify().problem is None
