"""The stock loop's questions on PostgreSQL, in stores of the large chain with a year of purchases and movements."""

import os
import statistics
from random import Random

import click
from sqlalchemy import func, select, text

from storeops_skills.sql import tables
from tests.benchmarks.catalogue import catalogue, store_id
from tests.benchmarks.chain import STOCKED_ONE_IN, fill
from tests.benchmarks.measuring import database_kinds, empty_database, milliseconds, p95, print_table
from tests.stores import DEMO_NOW, open_store

SUPPLIERS, ORDERS_A_DAY, LINES_AN_ORDER, OPEN_DAYS = 40, 5, 30, 3

# The products at the same place among those stocked, counted in forties, have one supplier.
SUPPLY = """
UPDATE storeops_retail_products
SET supplier = 'Supplier ' || CAST(substr(sku, 2) AS int) / :one_in % :suppliers, lead_days = 1 + abs(hashtext(sku) % 4)
"""
PURCHASES = """
INSERT INTO storeops_retail_purchases
    (store_id, purchase_id, sku, supplier, from_store, ordered, due, quantity, received, status)
SELECT 'S' || to_char(store, 'FM000'), 'PO' || (1000000 - ago * :orders - nth),
       'P' || to_char((turn / :suppliers * :lines + line) % (:stocked / :suppliers) * :suppliers * :one_in
                      + turn % :suppliers * :one_in + store % :one_in, 'FM000000'),
       'Supplier ' || turn % :suppliers, '', CAST(:today AS date) - ago, CAST(:today AS date) - ago + 1, 24000000,
       CASE WHEN ago < :open THEN 0 ELSE 24000000 END, CASE WHEN ago < :open THEN 'open' ELSE 'closed' END
FROM generate_series(364, 0, -1) ago, generate_series(0, :stores - 1) store, generate_series(0, :orders - 1) nth,
     generate_series(1, least(:lines, :stocked / :suppliers)) line, LATERAL (SELECT ago * :orders + nth AS turn) turns
"""
# A receipt for each line that came, and a loss for one in four.
MOVEMENTS = """
INSERT INTO storeops_retail_movements (store_id, day, sku, kind, imported, seq, quantity, reason, user_id, other_store)
SELECT store_id, due, sku, kind, true, 0, moved, '', '', ''
FROM storeops_retail_purchases, (VALUES ('receipt', 24000000), ('loss', -1000000)) kinds (kind, moved)
WHERE status = 'closed' AND (kind = 'receipt' OR hashtext(sku || purchase_id) % 4 = 0)
"""
IN_TRANSIT = """
UPDATE storeops_retail_inventory held SET in_transit = line.quantity FROM storeops_retail_purchases line
WHERE (line.store_id, line.sku, line.status) = (held.store_id, held.sku, 'open')
"""


def add_ledger(database, items, stores):
    sizes = {"stores": stores, "stocked": len(items) // STOCKED_ONE_IN, "one_in": STOCKED_ONE_IN}
    sizes |= {"suppliers": SUPPLIERS, "orders": ORDERS_A_DAY, "lines": LINES_AN_ORDER, "open": OPEN_DAYS}
    with database.connect(3600) as connection:
        for statement in (SUPPLY, PURCHASES, MOVEMENTS, IN_TRANSIT):
            connection.execute(text(statement), sizes | {"today": DEMO_NOW.date()})
        connection.exec_driver_sql("VACUUM ANALYZE")
        return [connection.scalar(select(func.count()).select_from(t)) for t in (tables.purchases, tables.movements)]


def questions(random, stocked):
    supplier, sku = f"Supplier {random.randrange(SUPPLIERS)}", random.choice(stocked).sku
    last_digits = str(1_000_000 - random.randrange(1, OPEN_DAYS * ORDERS_A_DAY))[-4:]
    return {
        "a suggestion for the whole store": ("inventory_suggest_order", {}),
        "a suggestion for a supplier": ("inventory_suggest_order", {"products": [supplier]}),
        "all that is on order": ("purchase_query", {}),
        "what is overdue": ("purchase_query", {"overdue": True}),
        "an order by its last digits": ("purchase_query", {"purchase_id": last_digits}),
        "a product's movements": ("inventory_movements", {"products": [sku]}),
        "a supplier's movements": ("inventory_movements", {"products": [supplier]}),
        "the store's movements of 30 days": ("inventory_movements", {}),
    }


@click.command(help=__doc__)
@click.option("--stores", default=200, show_default=True, type=click.IntRange(1, 1000))
@click.option("--products", default=50_000, show_default=True, type=click.IntRange(5000))
@click.option("--questions", "count", default=100, show_default=True, help="Of each kind.")
def main(stores, products, count):
    if "postgresql" not in database_kinds():
        return
    items, random, times = catalogue(products), Random(0), {}
    with empty_database("postgresql") as url:
        fill(url, items, stores)
        with open_store(url) as assistant:
            rows = add_ledger(assistant.database, items, stores)

            def ask(store, skill, slots):
                reply = assistant.handle(skill=skill, slots=slots, user_id=f"m{store}", store_id=store)
                assert reply.outcome == "answered" and reply.data["items"], reply

            for _ in range(count + 1):
                number = random.randrange(stores)
                for name, asked in questions(random, items[number % STOCKED_ONE_IN :: STOCKED_ONE_IN]).items():
                    times.setdefault(name, []).append(milliseconds(ask, store_id(number), *asked))
    click.echo(f"{stores} stores, {products:,} products, {rows[0]:,} purchase lines, {rows[1]:,} movements")
    # The first round builds the index of names.
    table = [[name, statistics.median(taken[1:]), p95(taken[1:])] for name, taken in times.items()]
    print_table(["question", "median ms", "p95 ms"], table)
    click.echo(f"The load average is {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
