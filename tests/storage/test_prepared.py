"""A prepared statement gives what SQLAlchemy would, and fails as it would."""

from datetime import date
from decimal import Decimal

import pytest
from sqlalchemy import bindparam, func, select

from storeops.sql import Database, Duplicate, Prepared
from storeops.storage.database import Disconnected
from storeops.storage.tables import prompts
from storeops_skills.sql.tables import inventory
from tests.conftest import scratch_database


def test_its_rows_are_those_of_sqlalchemy_for_lists_of_any_length(database):
    shelf = {"store_id": "S%1", "price": Decimal("3.50"), "special_until": date(2026, 6, 17), "listed": False}
    query = (
        select(inventory)
        .where(inventory.c.store_id == bindparam("store"), inventory.c.sku.in_(bindparam("skus", expanding=True)))
        .order_by(inventory.c.sku)
        .limit(2)
    )
    prepared = Prepared(query)
    with database.statement() as connection:
        connection.execute(inventory.insert(), [shelf | {"sku": sku} for sku in ("a", "b'", "茶")])
        for skus, found in (["a"], 1), ([], 0), (["茶", "b'", "a"], 2), (["茶"], 1), (["x", "a"], 1):
            values = {"store": "S%1", "skus": skus}
            rows = [row._asdict() for row in prepared.run(connection, values)]
            assert len(rows) == found
            assert rows == [row._asdict() for row in connection.execute(query, values)]


def test_a_taken_key_is_a_duplicate_and_rolls_its_transaction_back(database):
    insert = Prepared(prompts.insert().inline())
    with pytest.raises(Duplicate), database.transaction() as connection:
        for digest in "aba":
            insert.run(connection, {"digest": digest, "text": ""})
    with database.connect() as connection:
        assert connection.execute(select(prompts)).all() == []


def test_one_lost_connection_retires_the_idle_ones():
    process = Prepared(select(func.pg_backend_pid().label("id")))
    with scratch_database("postgresql") as url:
        database, other = Database(url), Database(url)
        with database.connect() as first, database.connect() as second, other.connect() as ending:
            for connection in (first, second):
                ending.execute(select(func.pg_terminate_backend(process.run(connection, {})[0].id, 10_000)))
        with pytest.raises(Disconnected), database.connect() as connection:
            process.run(connection, {})
        with database.connect() as connection:
            assert process.run(connection, {})
        database.close()
        other.close()
