"""Each write of the stock loop in real processes on each database: killed at every commit, and raced."""

from contextlib import nullcontext
from itertools import count

import pytest

from storeops_skills.sql import SqlBackend
from tests.conftest import scratch_database
from tests.processes import FORK, PATIENCE_SECONDS, Worker, at_once
from tests.retail.stock.conftest import line, load_shop, open_shop
from tests.runtime.test_processes import die_at
from tests.workbench import end_leases

WRITES = {
    "order": ("inventory_replenish", {"lines": [line("Gin", 2), line("Milk", 6)]}),
    "delivery": ("inventory_receive", {"lines": [line("Cola", 40, expires="2026-07-01")], "whole": True}),
    "transfer closed short": ("inventory_receive", {"lines": [line("Milk", 8)], "shortfall": "will_not_come"}),
    "amendment": ("purchase_amend", {"lines": [line("Cola", "fewer:6")]}),
    "expired": ("inventory_adjust_stock", {"all_of": "expired"}),
    "return": ("inventory_return", {"lines": [line("Milk", 2)], "direction": "supplier"}),
    "fetching": ("inventory_transfer", {"lines": [line("Cola", 2)], "from_store": "Vale"}),
    "reorder point": ("inventory_set_reorder_point", {"lines": [line("Cola", 3)]}),
}


@pytest.fixture(scope="module", params=["sqlite", "postgresql", "mariadb"])
def url(request, tmp_path_factory):
    file = f"sqlite:///{tmp_path_factory.mktemp('stock')}/store.db"
    with nullcontext(file) if request.param == "sqlite" else scratch_database(request.param) as url:
        yield load_shop(url)


def effect(shop, movements_before):
    """The tables without the ids of new orders, and how many movements there are now."""
    stock, batches, purchases = shop.state()
    return stock, batches, sorted((row[2:] for row in purchases), key=str), len(movements(shop)) - movements_before


def movements(shop):
    return shop.rows("movements", "sku")


def undo(shop, name, user="manager"):
    shown = shop.ask("change_undo", conversation=name, user=user)
    assert shop.say("yes", conversation=name, user=user).outcome == "done", shown.text


def yes_until_killed(shop, point, name):
    die_at(point)
    return shop.say("yes", conversation=name, request_id=name)


@pytest.mark.parametrize("write", WRITES)
def test_a_write_killed_at_any_point_is_made_whole_and_once(url, write):
    (skill, slots), effects = WRITES[write], []
    with open_shop(url) as shop:
        start = shop.state()
        for point in count():
            name, before = f"{write} {point}", len(movements(shop))
            assert shop.ask(skill, conversation=name, **slots).outcome == "needs_confirmation"
            survived = Worker(yes_until_killed, shop, point, name).result()
            end_leases(shop.assistant)
            shop.assistant.recover()
            assert shop.say("yes", conversation=name, request_id=name).outcome == "done"
            effects.append(effect(shop, before))
            assert shop.state() != start
            undo(shop, name)
            assert shop.state() == start
            if survived:
                break
    assert len(effects) > 8
    assert effects == effects[-1:] * len(effects)


RACES = WRITES | {
    "whole delivery": ("inventory_receive", {"supplier": "Eastquay"}),
    "part of a delivery": ("inventory_receive", {"lines": [line("Cola", 6)]}),
    "on no order": ("inventory_receive", {"lines": [line("Pears", 4)]}),
    "return": ("inventory_return", {"lines": [line("Milk", 15)], "direction": "supplier"}),
    "fetching": ("inventory_transfer", {"lines": [line("Cola", 8)], "from_store": "Vale"}),
}


@pytest.mark.parametrize("write", RACES)
def test_of_two_who_both_passed_the_check_one_writes(url, write):
    (skill, slots), both_checked = RACES[write], FORK.Barrier(2, timeout=PATIENCE_SECONDS)

    class Racing(SqlBackend):
        def _write(self, call, *arguments):
            if call.key.endswith("-1"):
                both_checked.wait()
            return super()._write(call, *arguments)

    def saying_yes(shop, name):
        return lambda together: (together.wait(), shop.say("yes", conversation=name))[1]

    names = [f"{write} race {number}" for number in range(2)]
    with open_shop(url) as shop, open_shop(url, Racing) as racing:
        start = shop.state()
        for name in names:
            assert shop.ask(skill, conversation=name, **slots).outcome == "needs_confirmation"
        replies = at_once(saying_yes(racing, name) for name in names)
        made = [name for name, reply in zip(names, replies, strict=True) if reply.outcome == "done"]
        for name in made:
            undo(shop, name)
        assert shop.state() == start
    # Two new orders rely on nothing, so both stand, each under its own id.
    assert len(made) == (2 if write == "order" else 1)
