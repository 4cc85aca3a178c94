"""A host's own pack, with a change of each shape that undo and correction meet."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from storeops import (
    Answer,
    Change,
    Member,
    Moved,
    Orchestrator,
    Pack,
    Proposal,
    Refusal,
    Say,
    Settings,
    StaticDirectory,
    Store,
    read_tool,
    skill,
    write_tool,
)
from storeops.slots import Named, Names, Slot
from storeops.testing import FixedClock, ScriptedInterpreter
from tests.workbench import NOW, Mishaps

LARGE = 100
STORES = {id_: Store(id=id_, name=name) for id_, name in {"N": "Northgate", "S": "Southgate", "E": "Eastgate"}.items()}
STAFF = [
    Member(user_id=user, name=user.title(), store=STORES[store], role=role)
    for user, role, stores in [
        ("clerk", "clerk", "N"),
        ("packer", "clerk", "N"),
        ("manager", "manager", "N"),
        ("deputy", "manager", "N"),
        ("regional", "regional", "NE"),
        ("southerner", "manager", "SE"),
        ("deputy", "clerk", "E"),
        ("easterner", "clerk", "E"),
    ]
    for store in stores
]
_CLERK = {"book", "approval.list", "change.undo"}
_MANAGER = _CLERK | {"label", "approval.decide", "change.undo_any", "history.read"}


class Shelves(Mishaps):
    def __init__(self):
        super().__init__()
        self.held, self.receipts, self.collected = Counter(), {}, set()

    def add(self, key, shelf, amount):
        def apply():
            if key not in self.receipts:
                self.held[shelf] += amount
                self.receipts[key] = f"slip {len(self.receipts) + 1}"
            return self.receipts[key]

        return self.attempt(apply, "slip")

    @property
    def state(self):
        return {shelf: amount for shelf, amount in self.held.items() if amount}


@read_tool("book")
def shelf_get(call, item: str) -> int:
    return call.backend.held[call.store_id, item]


@read_tool("book")
def slip_is_collected(call, slip: str) -> bool:
    return slip in call.backend.collected


@write_tool(
    "book", verify=lambda call: call.backend.receipts.get(call.key), undo=lambda _, item, by: shelf_add(item, -by)
)
def shelf_add(call, item: str, by: int) -> str:
    return call.backend.add(call.key, (call.store_id, item), by)


class Final(Change):
    """A movement that declares neither an inverse nor a difference."""

    item: str
    by: int

    def check(self, reader):
        old = reader.read(shelf_get(self.item))
        if old + self.by < 0:
            return Refusal("overdrawn")
        shown = {"item": self.item, "place": reader.store.name, "old": old, "new": old + self.by}
        return Proposal("proposal", **self.asking(), **shown)

    def asking(self):
        return {}

    def commit(self, writer):
        writer.write(shelf_add(self.item, self.by))
        return Answer("done")


class Reversal(Final):
    def inverse(self, reader, made):
        return Reversal(item=self.item, by=-self.by)


class Booking(Final):
    total: int | None = None

    def asking(self):
        return {"approval": Say("large")} if (self.total or self.by) >= LARGE else {}

    def inverse(self, reader, made):
        if reader.read(slip_is_collected(made.results[0])):
            return Refusal("collected")
        return Reversal(item=self.item, by=-self.by)

    def difference(self, reader, earlier, made):
        if self.item != earlier.item:
            return None
        return [Booking(item=self.item, by=self.by - earlier.by, total=self.by)] if self.by != earlier.by else []


class Fetching(Reversal):
    def asking(self):
        return {"approval": Say("theirs"), "approver_store": "S"}


class Labelling(Change):
    item: str
    old: int
    new: int

    def check(self, reader):
        if reader.read(shelf_get(f"{self.item} label")) != self.old:
            return Moved()
        return Proposal("proposal", place=reader.store.name, **dict(self))

    def commit(self, writer):
        writer.write(shelf_add(f"{self.item} label", self.new - self.old))
        return Answer("done")

    def inverse(self, reader, made):
        return Labelling(item=self.item, old=self.new, new=self.old)


Item, Amount = Annotated[str, Named("item")], Annotated[int, Slot("number")]
TOOLS = [shelf_get, slip_is_collected, shelf_add]


@skill("book", tools=TOOLS, change=Booking)
def book(reader, item: Item, amount: Amount):
    return Booking(item=item, by=amount)


@skill("book", tools=TOOLS, change=Final)
def pour(reader, item: Item, amount: Amount):
    return Final(item=item, by=amount)


@skill("book", tools=TOOLS, change=Fetching)
def fetch(reader, item: Item, amount: Amount):
    return Fetching(item=item, by=amount)


@skill("label", tools=TOOLS, change=Labelling)
def label(reader, item: Item, amount: Amount):
    return Labelling(item=item, old=reader.read(shelf_get(f"{item} label")), new=amount)


def open_shelves(url, shelves, script, staff=STAFF):
    pack = Pack(
        skills=[book, pour, fetch, label],
        phrases=Path(__file__).parent,
        backend=shelves,
        roles={"clerk": _CLERK, "manager": _MANAGER, "regional": _MANAGER},
        resolvers=[Names("item", {"I1": "Bolts", "I2": "Washers"})],
        subjects=["item"],
        may_approve=lambda asker, other: other.role == "regional" or asker.role == "clerk",
    )
    return Orchestrator(
        url,
        packs=[pack],
        directory=StaticDirectory(staff),
        classifier=ScriptedInterpreter(script),
        clock=FixedClock(NOW),
        settings=Settings(tools={"backoff_seconds": 0, "breaker_failures": 1000}),
    )
