"""Whether an import's time and memory grow in step with the file, for an item library and for sales lines."""

import os
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import click

from tests.benchmarks.measuring import print_table

_SALES_PER_PRODUCT = 5


def write_library(path, products):
    with path.open("w") as file:
        file.write("Token,Item Name,Variation Name,SKU,Price,Current Quantity North,Current Quantity South\n")
        for n in range(products):
            file.write(f"T{n},Item {n // 4},Size {n % 4},K{n},{1 + n % 900 / 10:.2f},{n % 50},{n % 31}\n")


def write_sales(path, products):
    with path.open("w") as file:
        file.write("date,store_id,sku,unit,quantity,amount\n")
        for n in range(products * _SALES_PER_PRODUCT):
            day = date(2026, 1, 1) + timedelta(days=n // products)
            unit, sign = "g" if n % 7 == 0 else "kg", "-" if n % 40 == 0 else ""
            file.write(f"{day},N,K{n % products},{unit},{1 + n % 5},{sign}{n % 90 + 1}.50\n")


def imported(folder, name):
    """The CPU seconds and peak megabytes of one command. Linux only."""
    command = [sys.executable, "-m", "storeops", "import", name]
    environment = os.environ | {"STOREOPS_DB": f"sqlite:///{folder}/shop.db"}
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{name} was not imported.")
    return usage.ru_utime + usage.ru_stime, round(usage.ru_maxrss / 1024)


@click.command()
@click.option("--products", default=10_000, show_default=True, help="The usual size. Ten times that is run too.")
def main(products):
    rows = []
    for size in (products, 10 * products):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "stores.csv").write_text("store_id,name\nN,North\nS,South\n")
            write_library(folder / "library.csv", size)
            write_sales(folder / "sales.csv", size)
            imported(folder, "stores.csv")
            if not rows:
                rows.append(["start-up", 2, *imported(folder, "stores.csv")])
            rows.append(["item library", size, *imported(folder, "library.csv")])
            rows.append(["sales lines", size * _SALES_PER_PRODUCT, *imported(folder, "sales.csv")])
    print_table(["file", "rows", "CPU s", "peak MB"], sorted(rows))


if __name__ == "__main__":
    main()
