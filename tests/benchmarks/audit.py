"""Search, verify and export on a large log. Linux only. Run: python -m tests.benchmarks.audit --help"""

import json
import multiprocessing
import random
import re
import statistics
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

import click

from storeops.audit.chain import Signer
from storeops.audit.history import PastChange
from storeops.core.request import key_of
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.storage.tables import history, log, log_subjects
from tests.audit_logs import KEY, contents, keyed
from tests.stores import open_demo, open_store, talk

# Each is held once for real, and its records are then copied in these proportions.
CONVERSATIONS = [
    (30, "clerk", ["D004还有多少库存", "What is the price of D006?"]),
    (20, "clerk", ["How many D004 are in stock?"]),
    (8, "clerk", ["哪些商品快缺货了"]),
    (8, "manager", ["上个月销售额前5的商品"]),
    (8, "clerk", ["退货期限是多久"]),
    (6, "clerk", ["查订单SO1003", "1003"]),
    (10, "manager", ["D006补货2箱", "确认"]),
    (2, "manager", ["把D004下架", "确认"]),
    (4, "clerk", ["D006报损2瓶", "确认"]),
    (3, "clerk", ["把D006下架"]),
    (1, "clerk", ["转人工"]),
]
STORES, USERS_IN_A_STORE, SKUS = 50, 10, 5000
START, APART = datetime(2025, 1, 1, tzinfo=UTC), timedelta(seconds=30)
TURNS_IN_A_COMMIT = 10_000


def real_conversations():
    with open_demo("sqlite://") as assistant:
        for number, (_, user, texts) in enumerate(CONVERSATIONS):
            talk(assistant, *texts, user=user, conversation=str(number))
        rows = contents(assistant, [log, history])
    records = [[r for r in rows[log] if r["conversation_id"] == str(n)] for n in range(len(CONVERSATIONS))]
    return records, {row["turn_id"]: row for row in rows[history]}


class Copier:
    """Gives each copy ids, a time, a user, a store and SKUs of its own, and signs it as the engine would."""

    def __init__(self):
        self.turns, self._random, self._signer = 0, random.Random(0), Signer(KEY)
        self._conversations, self._changes = real_conversations()
        self._popularity = list(accumulate(1 / rank for rank in range(1, SKUS + 1)))

    def fill(self, url, turns):
        database = Database(url)  # Its own connections, so that no search gains from their cache.
        while self.turns < turns:
            rows, goal = defaultdict(list), min(turns, self.turns + TURNS_IN_A_COMMIT)
            while self.turns < goal:
                for table, row in self._conversation():
                    rows[table].append(row)
            with database.transaction(600) as connection:
                if database.is_sqlite:
                    connection.exec_driver_sql("PRAGMA cache_size=-500000")
                for table, batch in rows.items():
                    connection.execute(table.insert(), batch)
        # A server gathers these statistics by itself as a log grows, but not as fast as this one did.
        if not database.is_sqlite:
            analyse = "ANALYZE" if database.engine.dialect.name == "postgresql" else "ANALYZE TABLE"
            with database.connect(600) as connection:
                connection.exec_driver_sql(f"{analyse} {log.name}, {log_subjects.name}")
        database.close()

    def _conversation(self):
        (records,) = self._random.choices(self._conversations, [weight for weight, *_ in CONVERSATIONS])
        store, name = f"S{self._random.randrange(STORES)}", f"c{self.turns}"
        user, digest = f"{store}-{self._random.randrange(USERS_IN_A_STORE)}", ""
        own = {
            "chain": key_of(user, store, name),
            "conversation_id": name,
            "user_id": user,
            "store_id": store,
        }
        for real in records:
            turn_id, at = f"{self.turns:027x}", stamp(START + self.turns * APART)
            drawn = self._random.choices(range(SKUS), cum_weights=self._popularity, k=len(json.loads(real["subjects"])))
            subjects = sorted({f"P{sku}" for sku in drawn})
            record = real | own | {"turn_id": turn_id, "at": at, "key_id": self._signer.key_id}
            record |= {
                "subjects": json.dumps(subjects),
                "body": real["body"].replace(real["turn_id"], turn_id),
            }
            del record["id"]
            if real["outcome"] == "done":
                change = self._changes[real["turn_id"]]
                body = json.dumps(json.loads(change["body"]) | {"turn_id": turn_id, "user_id": user})
                old, new = (PastChange.model_validate_json(b).digest(change["effect"]) for b in (change["body"], body))
                record["body"] = record["body"].replace(old, new)
                yield history, change | {"turn_id": turn_id, "store_id": store, "user_id": user, "body": body}
            digest = record["digest"] = self._signer.sign_record(digest, record)
            yield log, record
            yield from ((log_subjects, {"subject": sku, "at": at, "turn_id": turn_id}) for sku in subjects)
            self.turns += real["kind"] == "turn"


def searches(turns):
    middle = START + turns // 2 * APART
    common, stores = "inventory_query_stock", [f"S{number}" for number in range(10)]
    return {
        "no filter": {},
        "user": {"user_id": "S7-3"},
        "store": {"store_ids": ["S7"]},
        "ten stores": {"store_ids": stores},
        "skill": {"skill": common},
        "outcome": {"outcome": "denied"},
        "commonest SKU": {"subject": "P0"},
        "rare SKU": {"subject": f"P{SKUS - 1}"},
        "one day": {"since": middle, "until": middle + timedelta(days=1)},
        "page from the middle": {"cursor": f"{stamp(middle)}_0_0"},
        "user and commonest SKU": {"user_id": "S7-3", "subject": "P0"},
        "ten stores and outcome": {"store_ids": stores, "outcome": "handoff"},
        "store, skill, SKU and outcome": {
            "store_ids": ["S7"], "skill": "product_delist", "subject": "P20", "outcome": "done",
        },
        "skill and outcome that never meet": {"skill": common, "outcome": "done"},
        "commonest SKU and a skill that it never meets": {"subject": "P0", "skill": "knowledge_answer"},
    }  # fmt: skip


def time_searches(assistant, turns):
    for name, filters in searches(turns).items():
        times, cpu_times = [], []
        for _ in range(11):
            started, cpu_before = time.perf_counter(), time.process_time()
            page = assistant.audit.search(**filters)
            times.append((time.perf_counter() - started) * 1000)
            cpu_times.append((time.process_time() - cpu_before) * 1000)
        middle, cpu = statistics.median(times), statistics.median(cpu_times)
        figures = f"median {middle:.1f} ms ({cpu:.1f} of CPU), slowest {max(times):.1f}"
        click.echo(f"  search, {name}: {len(page.items)} found, {figures}")


def verify(audit):
    found = audit.verify()
    assert found.ok, found.problem
    return found.records


def export(audit):
    return sum(1 for _ in audit.export())


def measure(url, work):
    with open_store(url, settings=keyed()) as assistant:
        started = time.process_time()
        records = work(assistant.audit)
        seconds = time.process_time() - started
    # Unlike `getrusage`, this owes nothing to the parent process.
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
    return f"  {work.__name__}: {records:,} records, {seconds:.0f} s of CPU, peak memory {peak:.0f} MB"


@click.command()
@click.option("--turns", default=1_000_000, show_default=True)
@click.option("--db", metavar="URL", help="An empty database.  [default: a temporary SQLite file]")
def main(turns, db):
    """Measure at a tenth of the turns, and then at all of them. Verify and export each get a new process."""
    copier, spawn = Copier(), multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder:
        url = db or f"sqlite:///{folder}/log.db"
        with open_store(url, settings=keyed()) as assistant:
            if assistant.audit.search(limit=1).items:
                raise click.UsageError("--db must be empty: the benchmark fills its log with copies.")
            for size in (turns // 10, turns):
                copier.fill(url, size)
                click.echo(f"{copier.turns:,} turns")
                time_searches(assistant, size)
                for work in (verify, export):
                    with ProcessPoolExecutor(1, spawn) as process:
                        click.echo(process.submit(measure, url, work).result())


if __name__ == "__main__":
    main()
