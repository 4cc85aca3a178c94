"""Figures and the day's brief on the large chain, as whole turns on PostgreSQL. They are asked without words."""

import os
import statistics
from datetime import timedelta
from random import Random

import click
from sqlalchemy import func, select, text

from storeops import Settings
from storeops.testing import ScriptedInterpreter
from storeops_skills.sql import tables
from tests.benchmarks.catalogue import catalogue, store_id
from tests.benchmarks.chain import PRODUCTS_A_STORE_ADDS, filled_chain
from tests.benchmarks.measuring import database_kinds, milliseconds, p95, print_table
from tests.stores import DEMO_NOW, open_store

# One product in a hundred has no cost. Each store loses ten products a day, and has a batch of one in twenty.
MORE = [
    "UPDATE storeops_retail_products SET cost = 3000000 WHERE cost IS NULL AND hashtext(sku) % 100 <> 0",
    """INSERT INTO storeops_retail_staff (user_id, store_id, name, role, email)
    SELECT 'regional', store_id, '', 'regional', '' FROM storeops_retail_stores ON CONFLICT DO NOTHING""",
    """INSERT INTO storeops_retail_movements
    (store_id, day, sku, kind, imported, seq, quantity, reason, user_id, other_store)
    SELECT store_id, CAST(:today AS date) - abs(hashtext(store_id || sku)) / 20 % 50, sku, 'loss', true, 0,
           -1000000, 'damaged', '', ''
    FROM storeops_retail_inventory WHERE hashtext(store_id || sku) % 20 = 0 ON CONFLICT DO NOTHING""",
    """INSERT INTO storeops_retail_batches (store_id, expires, sku, quantity, import_no)
    SELECT store_id, CAST(:today AS date) + abs(hashtext(sku)) / 20 % 90, sku, on_hand, 1
    FROM storeops_retail_inventory WHERE hashtext(sku) % 20 = 0 ON CONFLICT DO NOTHING""",
    "VACUUM ANALYZE",
]
PATIENT = Settings(tools={"deadline_seconds": 60})
MONTH = {"period": f"{DEMO_NOW.date() - timedelta(29)} to {DEMO_NOW.date()}"}


def questions(category):
    """Each covers 30 days."""
    sales = {
        "total": {},
        "against the period before": {"compare": True},
        "best day": {"split": "day", "ranking": "top"},
        "top products": {"ranking": "top"},
        "by category": {"split": "category"},
        "weekends, but for a category": {"weekdays": "weekends", "excluded": category},
        "returns": {"by": "returns"},
        "profit": {"by": "profit"},
        "lowest margins": {"by": "margin", "ranking": "bottom"},
        "what did not sell": {"unsold": True},
    }
    stock = {"losses by product": {"measure": "loss", "ranking": "top"}, "stock value": {"measure": "stock_value"}}
    return {name: ("sales_query", MONTH | slots) for name, slots in sales.items()} | {
        name: ("stock_report", MONTH | slots) for name, slots in stock.items()
    }


def measure(assistant, category, stores, count, rounds):
    random = Random(0)

    def ask(skill, slots, user=None):
        store = store_id(random.randrange(stores))
        reply = assistant.handle(skill=skill, slots=slots, user_id=user or f"m{store}", store_id=store)
        assert reply.outcome == "answered" and reply.data["value"] is not None, reply

    ask("sales_query", {"products": category})  # The first turn indexes the names.
    asked = questions(category) | {
        "the brief": ("daily_brief", {}),
        "by store": ("sales_query", MONTH | {"split": "store"}),
    }
    for name, (skill, slots) in asked.items():
        one = [milliseconds(ask, skill, slots) for _ in range(count * (name != "by store"))]
        every = [milliseconds(ask, skill, slots | {"scope": "all"}, "regional") for _ in range(rounds * bool(slots))]
        row = [name, *((statistics.median(one), p95(one)) if one else "--"), statistics.median(every) if every else "-"]
        click.echo(f"{row}, at a load of {os.getloadavg()[0]:.1f}", err=True)
        yield row


@click.command(help=__doc__)
@click.option("--stores", default=200, show_default=True, type=click.IntRange(10, 1000))
@click.option("--questions", "count", default=40, show_default=True, help="Of each kind, about one store.")
@click.option("--rounds", default=3, show_default=True, help="Of each kind, about all stores.")
@click.option("--keep", is_flag=True, help="Leave the database storeops_bench_chain_* for the next run to use.")
def main(stores, count, rounds, keep):
    if "postgresql" not in database_kinds():
        return
    items = catalogue(stores * PRODUCTS_A_STORE_ADDS)
    with (
        filled_chain(items, stores, keep) as url,
        open_store(url, classifier=ScriptedInterpreter(), settings=PATIENT) as assistant,
    ):
        with assistant.database.connect(3600) as connection:
            if not connection.scalar(select(func.count()).select_from(tables.batches)):
                for statement in MORE:
                    connection.execute(text(statement), {"today": DEMO_NOW.date()})
            click.echo(
                f"{stores} stores, {connection.scalar(select(func.count()).select_from(tables.sales)):,} sales rows"
            )
        rows = list(measure(assistant, items[0].good, stores, count, rounds))
    print_table(["", "one store, median ms", "p95 ms", "all stores, median ms"], rows)


if __name__ == "__main__":
    main()
