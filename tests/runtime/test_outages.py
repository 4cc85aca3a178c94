"""Four workers on one PostgreSQL, while they are killed and the database is restarted under them."""

import json
import random
import time
from collections import Counter
from itertools import count

from storeops import Settings, StorageError
from storeops.storage.tables import history, leases, log
from storeops_skills.demo import load_demo_tables
from storeops_skills.sql.tables import receipts
from tests.own_postgres import own_postgres
from tests.processes import PATIENCE_SECONDS, Worker
from tests.shop_floor import SKU, TRANSFER, both_ends, open_floor, set_stock
from tests.stores import DEMO_NOW, talk
from tests.workbench import end_leases, rows

QUESTION = f"how much {SKU} do we have?"
USERS = ("manager", "manager2", "regional", "regional2")
OUTAGES = ["kill"] * 3 + ["immediate"] + ["kill"] * 3 + ["fast"] + ["kill"] * 3 + ["immediate"] + ["kill"] * 3


def work(assistant, user, name, diary):
    """Note each reply as a client that received it would. The note outlives the process."""
    with diary.open("a", buffering=1) as notes:
        for number in count():
            try:
                for text in (QUESTION, TRANSFER, "yes"):
                    reply = talk(assistant, text, user=user, conversation=f"{name}-{number}")
                    notes.write(json.dumps([reply.turn_id, reply.outcome]) + "\n")
            except StorageError:
                time.sleep(0.05)


def acknowledged(diary):
    return dict(json.loads(line) for line in diary.read_text().split("\n")[:-1])


def await_more_changes(diary, workers):
    def done():
        return Counter(acknowledged(diary).values())["done"]

    wanted, give_up = done() + 3, time.monotonic() + PATIENCE_SECONDS
    while done() < wanted:
        assert time.monotonic() < give_up, "The workers did not pick up again."
        for worker in workers:
            assert worker.process.is_alive(), worker.result()
        time.sleep(0.02)


def run_through_outages(assistant, server, diary):
    """Returns the replies of the changes that recovery finished."""
    chance, names, recovered = random.Random(1), count(), []

    def start(place):
        return Worker(work, assistant, USERS[place], next(names), diary)

    workers = [start(place) for place in range(len(USERS))]
    try:
        for outage in OUTAGES:
            await_more_changes(diary, workers)
            if outage == "kill":
                place = chance.randrange(len(workers))
                workers[place].kill()
                workers[place] = start(place)
            else:
                # Live workers lose their leases too, as they would to a machine whose clock runs fast.
                end_leases(assistant)
                recovered += assistant.recover()
                server.stop(outage)
                server.start()
                assistant.database.engine.dispose()
        await_more_changes(diary, workers)
    finally:
        for worker in workers:
            worker.kill()
    # A dead worker's last commit may still be on its way. A restart is the sure end of it.
    server.stop("fast")
    server.start()
    assistant.database.engine.dispose()
    end_leases(assistant)
    return recovered + assistant.recover()


def test_nothing_acknowledged_is_lost_and_no_change_is_doubled(tmp_path):
    diary, settings = tmp_path / "replies.jsonl", Settings(audit_key="a key for this test")
    diary.touch()
    with (
        own_postgres() as server,
        open_floor(server.url, requests={QUESTION: "inventory_query_stock"}, settings=settings) as assistant,
    ):
        load_demo_tables(assistant.database, DEMO_NOW.date())
        set_stock(assistant, 100_000)
        before = both_ends(assistant)
        assert talk(assistant, QUESTION, TRANSFER, "no").outcome == "cancelled"  # So that workers start warm.
        recovered = run_through_outages(assistant, server, diary)

        records = rows(assistant, log)
        logged = {r.turn_id: json.loads(r.body)["reply"] for r in records if r.kind == "turn"}
        landed = {turn_id: [] for turn_id in {r.turn_id for r in records if r.kind == "journal"}}
        for receipt in rows(assistant, receipts):
            turn_id, _, step = receipt.write_key.partition("-")
            landed[turn_id].append(step)  # A write with no journal would be a KeyError.
        tickets = {ticket.turn_id for ticket in assistant.tickets.open_in("S01")}

        assert recovered, "No outage met a change, so the test proved nothing."
        assert acknowledged(diary).items() <= {(id_, reply["outcome"]) for id_, reply in logged.items()}
        assert rows(assistant, leases) == []
        for turn_id, steps in landed.items():
            told = logged[turn_id].get("data", {}).get("changed", logged[turn_id]["outcome"])
            if told == "unknown":
                assert turn_id in tickets
            else:
                assert sorted(steps) == {"done": ["1", "2"], "undone": ["1", "1-undo"], "no": []}[told]
        done = [turn_id for turn_id, reply in logged.items() if reply["outcome"] == "done"]
        assert sorted(done) == sorted(row.turn_id for row in rows(assistant, history) if row.turn_id in landed)
        steps = Counter(step for steps in landed.values() for step in steps)
        assert both_ends(assistant) == (
            before[0] - 5 * (steps["1"] - steps["1-undo"]),
            before[1] + 5 * steps["2"],
        )
        assert assistant.audit.verify().problem is None
