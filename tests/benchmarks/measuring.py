"""What the benchmarks of speed share: databases, timing and tables."""

import os
import re
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import click

from storeops.sdk.formats import align_tables
from tests.conftest import SERVER_VARIABLES, scratch_database


def database_kinds():
    if os.environ.get(SERVER_VARIABLES["postgresql"]):
        return ["sqlite", "postgresql"]
    click.echo(f"PostgreSQL is left out: set {SERVER_VARIABLES['postgresql']}.")
    return ["sqlite"]


@contextmanager
def empty_database(kind):
    """The URL of a new database, which is dropped afterwards. SQLite's goes in TMPDIR: use a real disk."""
    if kind == "sqlite":
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/benchmark.db"
    else:
        with scratch_database(kind) as url:
            yield url


def milliseconds(work, *arguments, clock=time.perf_counter):
    started = clock()
    work(*arguments)
    return (clock() - started) * 1000


def p10(times):
    return statistics.quantiles(times, n=10, method="inclusive")[0]


def p95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def resident_megabytes():
    """Linux only."""
    return int(re.search(r"VmRSS:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def print_table(header, rows):
    def line(cells):
        return "| " + " | ".join(f"{c:,.2f}" if isinstance(c, float) else str(c) for c in cells) + " |"

    click.echo(align_tables("\n".join(map(line, [header, *rows]))) + "\n")
