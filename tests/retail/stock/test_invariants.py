"""Seeded walks through every change of stock, with undos, sales, faults and restarts."""

from collections import Counter
from contextlib import ExitStack, suppress
from random import Random

import pytest

from storeops_skills.sql import tables
from tests.retail.stock.conftest import load_shop, open_shop
from tests.retail.stock.requests import MANAGERS, agree, any_request
from tests.shop_floor import FaultyBackend
from tests.workbench import Killed, Mishaps, Then, end_leases

FAULTS = [
    [Then.FAILS] * 9, [Then.REJECTS], [Then.LOSES_REPLY], [Then.KILLED_BEFORE], [Then.KILLED_AFTER],
    [Then.WORKS, Then.REJECTS], [Then.WORKS, Then.KILLED_AFTER], [Then.WORKS, Then.REJECTS, Then.KILLED_AFTER],
]  # fmt: skip


def totals(rows):
    sums = Counter()
    for *key, amount in rows:
        sums[tuple(key)] += amount
    return sums


def sell(shop, sku, units):
    """As a till would, behind the assistant's back."""
    row = tables.inventory.update().filter_by(store_id="S1", sku=sku)
    with shop.assistant.database.statement() as connection:
        connection.execute(row.values(on_hand=tables.inventory.c.on_hand - units))


def check(shop, start):
    on_hand = totals(shop.rows("inventory", "store_id", "sku", "on_hand"))
    moved = totals(shop.rows("movements", "store_id", "sku", "quantity", imported=False))
    assert {key: held - moved[key] for key, held in on_hand.items()} == {key: start[key] for key in on_hand}

    in_transit = totals(shop.rows("inventory", "store_id", "sku", "in_transit"))
    lines = shop.rows("purchases", "store_id", "sku", "from_store", "quantity", "received", status="open")
    for key, outstanding in totals((store, sku, ordered - got) for store, sku, _, ordered, got in lines).items():
        assert in_transit[key] >= outstanding > 0

    for key, dated in totals(shop.rows("batches", "store_id", "sku", "quantity")).items():
        assert 0 < dated <= on_hand[key]

    # Whatever has left a store has reached another, or is on its way there.
    between = [
        row for kind in ("transfer_in", "transfer_out") for row in shop.rows("movements", "sku", "quantity", kind=kind)
    ]
    on_the_road = [(sku, ordered - got) for _, sku, sender, ordered, got in lines if sender]
    assert not any(totals([*between, *on_the_road]).values())


@pytest.mark.parametrize("seed", range(2))
def test_the_books_hold_whatever_happens(database_url, seed):
    random, mishaps, seen = Random(f"{database_url.partition(':')[0]} {seed}"), Mishaps(), Counter()
    load_shop(database_url)
    with ExitStack() as worker:

        def restart():
            worker.close()
            shop = worker.enter_context(open_shop(database_url, lambda database: FaultyBackend(database, mishaps)))
            end_leases(shop.assistant)
            shop.assistant.recover()
            return shop

        shop = restart()
        start = totals(shop.rows("inventory", "store_id", "sku", "on_hand"))
        for step in range(70):
            store, skill, slots = any_request(random)
            if random.random() < 0.2:
                skill, slots = "change_undo", {}
            shown = shop.ask(skill, user=MANAGERS[store], store=store, conversation=f"step {step}", **slots)
            mishaps.script = list(random.choice(FAULTS)) if random.random() < 0.35 else []
            outcome = "killed"
            with suppress(Killed):
                outcome = agree(shop, store, shown).outcome
            mishaps.script = []
            if outcome == "killed" or random.random() < 0.03:
                shop = restart()
            seen[outcome] += 1
            check(shop, start)
        assert shop.assistant.audit.verify().problem is None
    assert seen["done"] > 15 and seen["killed"] + seen["failed"] > 1, seen


@pytest.mark.parametrize("seed", range(3))
def test_a_change_and_its_undo_leave_the_tables_as_they_were(shop, seed):
    random, undone = Random(seed), Counter()
    for step in range(50):
        store, skill, slots = any_request(random)
        who = {"user": MANAGERS[store], "store": store, "conversation": f"step {step}"}
        before = shop.state()
        if agree(shop, store, shop.ask(skill, **who, **slots)).outcome != "done" or random.random() < 0.25:
            continue
        sold = random.choice([0, 1]) if shop.held("COLA")[0] > 20 and not shop.rows("batches", "sku", sku="COLA") else 0
        sell(shop, "COLA", sold)
        reply = agree(shop, store, shop.ask("change_undo", **who))
        assert reply.outcome == "done", (skill, slots, reply.text)
        sell(shop, "COLA", -sold)
        assert shop.state() == before, (skill, slots)
        undone[skill] += 1
    assert len(undone) >= 5, undone
