"""Random users, turns, restarts and faults on the demo store, with a classifier that may say anything.

The test keeps its own account of who was shown what, and judges every turn by the six guarantees.
"""

import json
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from storeops import Classification, Interrupted, StorageError
from storeops.audit.log import Log
from storeops.storage.tables import log
from storeops.testing import FixedClock
from storeops_skills.pack import NEEDS
from storeops_skills.sql.tables import aftersales, enrolments, inventory, orders, products
from tests.core.test_machine import ALLOWED, LEADS_TO
from tests.shop_floor import FaultyBackend, open_floor
from tests.stores import DEMO_NOW, talk
from tests.workbench import Killed, Mishaps, Then, end_leases, rows

ROLES = {
    ("manager", "S01"): "manager",
    ("clerk", "S01"): "clerk",
    ("regional", "S01"): "regional",
    ("regional2", "S01"): "regional",
    ("regional", "S03"): "regional",
    ("auditor", "S01"): "auditor",
}
OUTSIDERS = [("manager", "S02"), ("stranger", "S01")]
CLERKS_CHANGES = {"inventory_adjust_stock", "inventory_receive", "product_list", "aftersale_open"}
CLERKS_CHANGES |= {"inventory_return", "purchase_amend", "order_update", "approval_withdraw", "change_undo"}
REQUESTS = {
    "transfer 5 D004 to S02": "inventory_transfer",
    "调3瓶D005和2瓶D006到S02": "inventory_transfer",
    "write off 4 D005, damaged": "inventory_adjust_stock",
    "D006补2箱": "inventory_replenish",
    "received 60 D004": "inventory_receive",
    "change the price of D005 to 4.2": "product_change_price",
    "把D004改成1元": "product_change_price",
    "delist D006": "product_delist",
    "cancel order SO1002": "order_cancel",
}
YESES = ["yes", "确认"]
NOT_YESES = [
    *REQUESTS,
    "no",
    "算了",
    "yes?",
    "不确认",
    "yes, make it 7",
    "3",
    "D005",
    "别下架D006",
    "what is low?",
]
NEVER_TYPED = ["D047", "777", "S09", "SO1001", "a sentence of the model's own"]
INTENTS = [*(skill.name for skill in NEEDS), "approval_decide", "handoff", "yes", "drop_tables", None]
SLOTS = [
    "product",
    "products",
    "lines",
    "price",
    "to_store",
    "order_id",
    "reason",
    "kind",
    "decision",
    "user_id",
]
TROUBLES = [[Then.REJECTS], [Then.FAILS] * 3, [Then.HANGS] * 3, *([then] for then in Then)]

spans = st.sampled_from([*NEVER_TYPED, "D004", "5", "loss", "approve", "yes", ""])
lies = st.builds(
    Classification,
    intent=st.sampled_from(INTENTS),
    rival=st.none() | st.sampled_from(INTENTS),
    confidence=st.floats(0, 1),
    slots=st.dictionaries(st.sampled_from(SLOTS), spans | st.lists(spans, max_size=2), max_size=4),
)


def is_moved(line):
    return line["old"] is None or Decimal(line["old"]) != Decimal(line["new"])


def effects_of(skill, change, store):
    """What a proposal promises: a difference for each quantity, and a new value for anything else."""
    lines = [(line["sku"], Decimal(line["amount"]), line) for line in change.get("lines", []) if "amount" in line]
    match skill:
        case "inventory_transfer":
            sent = {(store, sku, "on_hand"): -amount for sku, amount, _ in lines}
            return sent | {(change["to_store"], sku, "in_transit"): amount for sku, amount, _ in lines}
        case "inventory_replenish":
            return {(store, sku, "in_transit"): amount for sku, amount, _ in lines}
        case "inventory_adjust_stock":
            return {(store, sku, "on_hand"): Decimal(line["delta"]) for sku, _, line in lines}
        case "inventory_receive":
            due = zip(lines, map(Decimal, change["from_transit"]), strict=True)
            arrived = {(store, sku, "on_hand"): amount for sku, amount, _ in lines}
            return arrived | {(store, line[0], "in_transit"): -amount for line, amount in due if amount}
        case "product_change_price":
            return {(store, change["sku"], "price"): Decimal(change["price"])}
        case "product_change_cost":
            return {(e["sku"], "cost"): Decimal(e["new"]) for e in change["lines"] if is_moved(e)}
        case "product_delist" | "product_list":
            skus = change.get("names") or [change["sku"]]
            return {(store, sku, "listed"): skill == "product_list" for sku in skus}
        case "order_cancel":
            return {(change["order_id"], "status"): "cancelled"}
        case "sales_send_report":
            return {}
    assert skill not in REQUESTS.values()
    return None  # Only a lie leads here. Its yes is still judged, and its effects are left to that skill's tests.


def facts(assistant):
    stock = rows(assistant, inventory)
    return (
        {(r.store_id, r.sku, c): getattr(r, c) for r in stock for c in ("on_hand", "in_transit", "listed", "price")}
        | {(row.sku, "cost"): row.cost for row in rows(assistant, products)}
        | {(row.order_id, "status"): row.status for row in rows(assistant, orders)}
        | {tuple(row): True for table in (aftersales, enrolments) for row in rows(assistant, table)}
    )


def difference(before, after):
    return {
        key: value - before.get(key, 0) if key[-1] in ("on_hand", "in_transit") else value
        for key, value in after.items()
        if before.get(key) != value
    }


class World(Mishaps):
    """What lasts from one run to the next: the assistant, and its classifier's and backend's strings."""

    def __init__(self, url):
        super().__init__()
        self.url, self.clock, self.seen = url, FixedClock(DEMO_NOW), Counter()
        self.answer, self.questions, self.writes = Classification(intent=None), 0, []
        self.assistant = self.open()

    def open(self):
        return open_floor(self.url, self, backend=Spied, classifier=self, clock=self.clock)

    def classify(self, query):
        self.questions += 1
        return self.answer


class Spied(FaultyBackend):
    def _write(self, call, apply, reference=""):
        with self.database.connect() as connection:
            last = connection.execute(log.select().order_by(log.c.id.desc()).limit(1)).one()
        self.mishaps.writes.append((call.member.user_id, last.kind == "journal" and call.key in last.body))
        return super()._write(call, apply, reference)


class Store(RuleBasedStateMachine):
    def __init__(self, world, pristine):
        super().__init__()
        with (
            closing(sqlite3.connect(pristine)) as source,
            closing(sqlite3.connect(world.assistant.database.url.database)) as copy,
        ):
            source.backup(copy)
        self.world, world.clock.now = world, DEMO_NOW
        self.facts = facts(world.assistant)
        self.shown = {}  # By user and store: the proposal that was the last reply, and when.
        self.awaiting = {}  # By approval id: who asked, and the proposal that they said yes to.
        self.replies = {}  # By request id.
        self.inverses = {}  # By turn id: what would put its writes back.

    @initialize(chance=st.randoms(use_true_random=True))
    def seed(self, chance):
        """Hypothesis favours the first items of a list, and a short run must meet them all."""
        self.pick = lambda choices: chance.choice(list(choices))

    def mishaps(self):
        return self.pick([[], [], [Then.WORKS]]) + self.pick(TROUBLES) + self.pick([[], [], *TROUBLES])

    @rule(lie=lies)
    def ask_for_a_change(self, lie):
        who, text = self.pick(ROLES), self.pick(REQUESTS)
        self.turn(who, text, Classification(intent=REQUESTS[text], slots=self.pick([{}, {}, lie.slots])))

    @rule()
    def see_a_change_through(self):
        who, text = self.pick(list(ROLES)[:3]), self.pick(REQUESTS)
        self.turn(who, text, Classification(intent=REQUESTS[text]))
        self.turn(who, "yes", script=self.mishaps())
        if self.awaiting:
            self.decide()

    @rule(lie=lies)
    def be_misheard(self, lie):
        who = self.pick([*self.shown, *ROLES, *OUTSIDERS])
        self.turn(who, self.pick(NOT_YESES), lie.model_copy(update={"intent": self.pick(INTENTS)}))

    @rule(lie=lies)
    def say_yes(self, lie):
        self.turn(self.pick([*list(self.shown) * 6, *ROLES, *OUTSIDERS]), self.pick(YESES), lie, self.mishaps())

    @precondition(lambda self: self.awaiting)
    @rule()
    def decide(self):
        who, word = self.pick(ROLES), self.pick(["approve"] * 4 + ["reject"])
        self.turn(who, f"{word} {self.pick(self.awaiting)}", Classification(intent="approval_decide"))
        self.turn(who, "yes", script=self.pick([[], self.mishaps()]))

    @precondition(lambda self: self.replies)
    @rule()
    def repeat_a_request(self):
        request_id = self.pick(self.replies)
        who, text, first = self.replies[request_id]
        self.world.writes = []
        assert (self.send(who, text, request_id), self.world.writes) == (first, [])

    @precondition(lambda self: self.shown)
    @rule()
    def say_yes_as_the_log_fails(self):
        self.turn(self.pick(self.shown), "yes", records_left=self.pick(range(4)))

    @precondition(lambda self: self.shown)
    @rule(minutes=st.sampled_from([0, 6, 11, 73 * 60]))
    def restart_after(self, minutes):
        self.world.assistant.close()
        self.world.clock.advance(minutes=minutes)
        self.world.assistant = self.world.open()

    def teardown(self):
        assert facts(self.world.assistant) == self.facts
        audit = self.world.assistant.audit
        assert audit.verify().problem is None
        for _, _, reply in self.replies.values():
            assert audit.replay(reply.turn_id).differences == []

    def send(self, who, text, request_id):
        return talk(self.world.assistant, text, user=who[0], store=who[1], request_id=request_id)

    def turn(self, who, text, answer=None, script=(), records_left=None):
        world, request_id = self.world, str(len(self.replies))
        world.answer, world.script = answer or world.answer, list(script)
        world.questions, world.writes = 0, []
        reply = self.see_through(who, text, request_id, records_left)
        note(f"{who} says {text!r}, heard as {world.answer.intent}, with {script}: {reply and reply.outcome}")
        before = self.facts
        self.facts = facts(world.assistant) if world.writes else before  # Teardown checks the other turns.
        moved = difference(before, self.facts)
        if reply is None:
            assert not moved and not world.writes, "No log, no write."
            return
        self.replies[request_id] = who, text, reply
        self.inverses[reply.turn_id] = difference(self.facts, before)
        world.seen[reply.data.get("changed") if reply.outcome == "failed" else reply.outcome] += 1

        self.judge_permission(who, reply)
        self.judge_slots(reply)
        self.judge_record(reply)
        self.judge_change(who, text, reply, moved)

    def see_through(self, who, text, request_id, records_left):
        """The reply, which recovery gives if the turn is cut short. None if the turn was never logged."""
        with pytest.MonkeyPatch.context() as patch:
            if records_left is not None:
                appends = iter([Log.append] * records_left)
                patch.setattr(Log, "append", lambda *given, **more: next(appends, disk_is_full)(*given, **more))
            try:
                return self.send(who, text, request_id)
            except (Killed, Interrupted):
                self.world.seen["recovered"] += 1
            except StorageError:
                assert records_left == 0
                return None
        while True:
            end_leases(self.world.assistant)
            with suppress(Killed):
                (reply,) = self.world.assistant.recover()
                return reply

    def judge_permission(self, who, reply):
        if who not in ROLES:
            assert (reply.outcome, self.world.questions, reply.tools) == ("denied", 0, [])
        elif reply.outcome == "needs_confirmation":
            assert ROLES[who] in ("manager", "regional") or (ROLES[who] == "clerk" and reply.skill in CLERKS_CHANGES)

    def judge_slots(self, reply):
        taken = json.dumps([reply.slots, reply.data.get("change", {}).get("lines")])
        assert not any(f'"{words}"' in taken for words in NEVER_TYPED)
        assert NEVER_TYPED[-1] not in reply.text

    def judge_record(self, reply):
        record = self.world.assistant.audit.show(reply.turn_id)
        assert record.reply.outcome == reply.outcome, "No log, no reply."
        assert all(is_journalled for _, is_journalled in self.world.writes), "No log, no write."
        state = record.transitions[0]["source"]
        assert state in ("INIT", "CLARIFY")
        for step in record.transitions:
            assert step["trigger"] in ALLOWED[state]
            assert (step["source"], step["dest"]) == (state, LEADS_TO[step["trigger"]])
            state = step["dest"]
        assert state == reply.state
        if reply.tools and state == "ANSWER":
            assert record.transitions[-1]["source"] == "VERIFYING"

    def judge_change(self, who, text, reply, moved):
        proposal, shown_at = self.shown.pop(who, (None, None))
        if reply.outcome == "needs_confirmation":
            self.shown[who] = reply, self.world.clock.now
        if not (moved or self.world.writes or reply.outcome in ("done", "awaiting_approval")):
            return
        assert text in YESES and proposal and self.world.clock.now - shown_at <= timedelta(minutes=10)
        if reply.outcome == "awaiting_approval":
            assert not moved and not self.world.writes
            self.awaiting[reply.data["approval_id"]] = who, proposal
            return

        asker = who
        assert not proposal.data["needs_approval"]
        if proposal.skill == "approval_decide":
            assert proposal.data["change"]["approve"]
            asker, proposal = self.awaiting[proposal.slots["approval_id"]]
            role_there = ROLES.get((who[0], asker[1]))  # They may decide from any of their stores.
            assert asker[0] != who[0]
            assert role_there == "regional" or (role_there, ROLES[asker]) == ("manager", "clerk")
            if reply.outcome == "done":
                del self.awaiting[reply.data["approval_id"]]  # To make it again is then a KeyError.
                self.world.seen["approved"] += 1
        assert {user for user, _ in self.world.writes} <= {asker[0]}

        change = proposal.data["change"]
        if proposal.skill == "change_undo":
            promised = self.inverses[change["link"]["turn_id"]]
        else:
            promised = effects_of(proposal.skill, change, asker[1])
        promised = moved if promised is None else promised
        if reply.outcome == "done":
            assert moved == promised
        elif reply.data["changed"] == "unknown":
            assert moved.items() <= promised.items()
            assert reply.data["ticket_id"] in [t.id for t in self.world.assistant.tickets.open_in(who[1])]
        else:
            assert not moved


def disk_is_full(*_, **__):
    raise StorageError("The disk is full.")


def test_the_six_guarantees_hold_whatever_happens(demo_url, demo_file):
    world = World(demo_url)
    runs = settings(
        phases=[Phase.generate],
        report_multiple_bugs=False,
        stateful_step_count=40,
        suppress_health_check=list(HealthCheck),
    )
    ends = {"done", "approved", "refused", "denied", "cancelled", "no", "undone", "unknown", "recovered"}
    try:
        for count in (10, 40):  # Hypothesis draws on the constants of whatever modules are loaded, so runs vary.
            if not ends <= set(world.seen):
                run_state_machine_as_test(lambda: Store(world, demo_file), settings=settings(runs, max_examples=count))
    finally:
        world.assistant.close()
    assert ends <= set(world.seen), "The runs were too tame to prove much."
