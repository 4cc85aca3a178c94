"""Changes of 200 lines, and their undos: the time to show each, and from the yes to the reply."""

import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import click

from tests.benchmarks.measuring import database_kinds, empty_database, print_table
from tests.selling import BOLTS, FILES, Chain

CHANGES = {
    "200 prices": ("product_change_price", {"product": ["Bolts", "Nuts"], "price": "up:5%"}),
    "100 offers in each of 2 stores": (
        "product_change_price",
        {"product": "Bolts", "price": "down:10%", "during": "next week", "stores": ["S1", "S2"]},
    ),
    "200 costs": ("product_change_cost", {"product": ["Bolts", "Nuts"], "cost": "up:5%"}),
    "200 enrolments": ("promotion_enroll", {"products": ["Bolts", "Nuts"], "promotion": "PR2"}),
    "200 delistings": ("product_delist", {"products": ["Bolts", "Nuts"]}),
}


def timed(shops, skill, slots):
    started = time.perf_counter()
    asked = shops.ask(skill, "regional", **slots)
    shown = time.perf_counter()
    done = shops.yes(asked)
    assert done.outcome == "done", done.text
    return shown - started, time.perf_counter() - shown


@click.command()
@click.option("--rounds", default=10, show_default=True)
def main(rounds):
    for kind in database_kinds():
        times = defaultdict(list)
        with empty_database(kind) as url, tempfile.TemporaryDirectory() as folder:
            shops = Chain(url, Path(folder))
            with shops.assistant:
                shops.load(**FILES)
                shops.load(**BOLTS)
                for _ in range(rounds):
                    for name, change in CHANGES.items():
                        times[name].append((*timed(shops, *change), timed(shops, "change_undo", {})[1]))
        rows = []
        for name, runs in times.items():
            shown, confirmed, undone = zip(*runs, strict=True)
            rows.append([name, *map(statistics.median, (shown, confirmed, undone)), max(confirmed + undone)])
        print_table([f"{kind}, seconds", "shown", "confirmed", "undo confirmed", "slowest yes"], rows)


if __name__ == "__main__":
    main()
