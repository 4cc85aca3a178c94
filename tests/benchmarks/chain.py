"""Whole turns on a large chain on PostgreSQL, and on a tenth of it. Linux only."""

import multiprocessing
import os
import statistics
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from random import Random

import click
from sqlalchemy import func, make_url, select, text

from storeops.sql import Database
from storeops_skills.sql import tables
from tests.benchmarks.catalogue import catalogue, load_chain, stock_question, store_id
from tests.benchmarks.measuring import (
    database_kinds,
    milliseconds,
    p95,
    print_table,
    resident_megabytes,
)
from tests.conftest import SERVER_VARIABLES
from tests.stores import DEMO_NOW, open_store

PRODUCTS_A_STORE_ADDS = 250
DAYS, SALES_A_DAY = 50, 500
STOCKED_ONE_IN = 5

# Quantities and money are whole millionths. One product in twenty is at or under its reorder point.
INVENTORY = """
INSERT INTO storeops_retail_inventory (store_id, sku, on_hand, in_transit, reorder_point, listed, price_changes)
SELECT 'S' || to_char(store, 'FM000'), 'P' || to_char(slot * :one_in + store % :one_in, 'FM000000'),
       abs(hashint4(slot * 1000 + store) % 200)::bigint * 1000000, 0, 9000000, true, 0
FROM generate_series(0, :stores - 1) store, generate_series(0, :stocked - 1) slot
"""
# Stored day by day, as tills would send them, so one store's month is spread over the table.
SALES = """
INSERT INTO storeops_retail_sales (store_id, day, sku, quantity, amount, import_no, returned_quantity, returned_amount)
SELECT 'S' || to_char(store, 'FM000'), CAST(:today AS date) - :ago,
       'P' || to_char((line * 7 + :ago * 379) % :stocked * :one_in + store % :one_in, 'FM000000'),
       units * 1000000, units * 5000000, 1, units / 20 * 1000000, units / 20 * 5000000
FROM generate_series(0, :stores - 1) store, generate_series(1, least(:lines, :stocked)) line,
     LATERAL (SELECT 1 + abs(hashint4(line * 1000 + store + :ago) % 20)::bigint AS units) sold
"""


def fill(url, items, stores):
    sizes = {"stores": stores, "stocked": len(items) // STOCKED_ONE_IN, "one_in": STOCKED_ONE_IN}
    with open_store(url) as assistant:
        load_chain(assistant.database, items, stores)
        with assistant.database.connect(3600) as connection:
            connection.execute(text(INVENTORY), sizes)
            days = [{"today": DEMO_NOW.date(), "ago": ago, "lines": SALES_A_DAY} for ago in range(DAYS)]
            for day in reversed(days):
                connection.execute(text(SALES), sizes | day)
            connection.exec_driver_sql("VACUUM ANALYZE")
            connection.exec_driver_sql("CHECKPOINT")


def questions(items, stores, count):
    """For each skill, stores chosen at random and what their managers type."""
    random = Random(0)
    numbers = [random.randrange(stores) for _ in range(count)]
    stocked = [random.choice(items[number % STOCKED_ONE_IN :: STOCKED_ONE_IN]) for number in numbers]
    texts = {
        "inventory_query_stock": [stock_question(item, item.name) for item in stocked],
        "sales_query": random.choices(["上个月销售额前10的商品", "top 10 products last month"], k=count),
        "inventory_low_stock": random.choices(["哪些商品快缺货了", "what is running low?"], k=count),
    }
    return {skill: list(zip(numbers, said, strict=True)) for skill, said in texts.items()}


def serve(url, asked):
    """Runs in a new process, so that its memory is a worker's and no more."""
    with open_store(url) as assistant:

        def ask(skill, store, words):
            reply = assistant.handle(words, user_id=f"m{store_id(store)}", store_id=store_id(store))
            assert reply.skill == skill and reply.data["items"], reply

        skill = next(iter(asked))
        figures = {"first turn, s": milliseconds(ask, skill, *asked[skill][0]) / 1000}
        for skill, turns in asked.items():
            times = [milliseconds(ask, skill, *turn) for turn in turns]
            figures[f"{skill}, median ms"] = statistics.median(times)
            figures[f"{skill}, p95 ms"] = p95(times)
        return figures | {"resident MB": resident_megabytes()}


@contextmanager
def filled_chain(items, stores, keep):
    """The URL of a chain of this size. It takes its lasting name only once it is whole."""
    name = f"storeops_bench_chain_{stores}"
    server_url = make_url(os.environ[SERVER_VARIABLES["postgresql"]])

    def url_of(database):
        return server_url.set(database=database).render_as_string(hide_password=False)

    with closing(Database(url_of(server_url.database))) as server, server.connect(600) as connection:
        if not connection.scalar(text("SELECT 1 FROM pg_database WHERE datname = :name"), {"name": name}):
            connection.exec_driver_sql(f"DROP DATABASE IF EXISTS {name}_filling")
            connection.exec_driver_sql(f"CREATE DATABASE {name}_filling")
            fill(url_of(f"{name}_filling"), items, stores)
            connection.exec_driver_sql(f"ALTER DATABASE {name}_filling RENAME TO {name}")
        try:
            yield url_of(name)
        finally:
            if not keep:
                connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def measure(stores, count, keep):
    items = catalogue(stores * PRODUCTS_A_STORE_ADDS)
    with filled_chain(items, stores, keep) as url:
        with closing(Database(url)) as database, database.connect(600) as connection:
            sales = connection.scalar(select(func.count()).select_from(tables.sales))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
            figures = worker.submit(serve, url, questions(items, stores, count)).result()
    return {"stores": stores, "products": len(items), "sales rows": sales} | figures


@click.command(help=__doc__)
@click.option("--stores", default=200, show_default=True, type=click.IntRange(10, 1000))
@click.option("--questions", "count", default=400, show_default=True, help="Of each kind.")
@click.option("--keep", is_flag=True, help="Leave the databases storeops_bench_chain_* for the next run to use.")
def main(stores, count, keep):
    if "postgresql" in database_kinds():
        tenth, whole = measure(stores // 10, count, keep), measure(stores, count, keep)
        print_table(["", "a tenth", "whole"], [[name, tenth[name], whole[name]] for name in whole])


if __name__ == "__main__":
    main()
