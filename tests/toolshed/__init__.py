"""A small pack with no retail in it: a shed that lends tools. It has ten examples a skill, and trains in seconds."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from storeops import (
    Answer,
    Change,
    Member,
    Orchestrator,
    Pack,
    Proposal,
    Question,
    Say,
    StaticDirectory,
    skill,
    write_tool,
)
from storeops.slots import Choice, Dates, Named, Names, Period, Record, Slot, Text
from storeops.testing import FixedClock
from tests.workbench import NORTH, NOW, SOUTH

CODES = {f"K{number:04}": f"Crate K{number:04}" for number in range(1, 251)}
TOOLS = {
    "HAM": "Hammer 锤子",
    "LAD": "Ladder 梯子",
    "SAW": "Handsaw",
    "BLA": "Spare blade",
    "RAK": "Rake",
    "DR1": "Cordless drill",
    "DR2": "Pillar drill",
    "GL1": "Glue 250ml",
    "GL2": "Glue 500ml",
    "4052": "Wheelbarrow",
}
ROOMS = {"attic": "Attic", "cellar": "Cellar", "garage": "Garage", "yard": "Yard"}
STAFF = [
    Member(user_id="keeper", name="Keeper", store=NORTH, role="keeper"),
    Member(user_id="keeper", name="Keeper", store=SOUTH, role="keeper"),
    Member(user_id="warden", name="Warden", store=NORTH, role="warden"),
    Member(user_id="viewer", name="Viewer", store=NORTH, role="viewer"),
]
_KEEPING = {"look", "keep", "approval.list", "change.undo", "knowledge.read", "ticket.open"}
ROLES = {"viewer": {"look"}, "keeper": _KEEPING, "warden": {*_KEEPING, "approval.decide"}}


class Count(Slot):
    def combined(self, old, new, sign):
        return old.changed(value=str(Decimal(str(old.value)) + sign * Decimal(str(new.value))))


class Combination(Slot):
    secret = True


class Line(TypedDict):
    tool: str
    count: Annotated[int, Field(gt=0, le=1000)]


@write_tool("keep", verify=lambda call: call.backend.get(call.key), undo=None)
def shed_write(call, entry: dict[str, Any]) -> dict[str, Any]:
    return call.backend.setdefault(call.key, entry)


class Entry(Change):
    entry: dict[str, Any]

    def check(self, reader):
        approval = Say("outdoors") if self.entry.get("target") == "yard" else None
        return Proposal("proposal", approval=approval, entry=self.entry)

    def commit(self, writer):
        return Answer("done", writer.write(shed_write(self.entry)))


changes = skill("keep", tools=[shed_write], change=Entry)


@skill("look")
def tool_count(
    reader,
    tools: Annotated[list[str], Named("tool")],
    day: Annotated[Period | None, Dates()] = None,
    state: Annotated[Literal["lent", "broken"] | None, Choice()] = None,
):
    return Answer("counted", {"store": reader.store.id}, tools=tools)


@skill("look")
def locker_check(reader, locks: Annotated[list[dict], Record(room=Named("room"), combination=Combination("number"))]):
    return Answer("checked", count=len(locks))


@changes
def tool_lend(reader, lines: Annotated[list[Line], Record(tool=Named("tool"), count=Count("number"))]):
    return Entry(entry={"lent": [[line["tool"], line["count"]] for line in lines]})


@changes
def tool_move(
    reader,
    tool: Annotated[str, Named("tool")],
    source: Annotated[str, Named("room", carries=False)],
    target: Annotated[str, Named("room", carries=False)],
):
    return Entry(entry={"moved": tool, "source": source, "target": target})


@changes
def tool_scrap(reader, tools: Annotated[list[str], Named("tool")], reason: Annotated[str, Text()] = ""):
    if tools == ["SAW"]:
        return Question("what_with", "tools")
    return Entry(entry={"scrapped": tools})


SKILLS = {each.name: each for each in (tool_count, locker_check, tool_lend, tool_move, tool_scrap)}


def toolshed(book=None):
    """`book` gets an entry for each write."""
    return Pack(
        skills=list(SKILLS.values()),
        phrases=Path(__file__).parent,
        backend=book,
        resolvers=[Names("tool", TOOLS), Names("tool", CODES, parts=False), Names("room", ROOMS)],
        roles=ROLES,
        subjects=["tool"],
        declined=["tool_sale"],
    )


def open_shed(url="sqlite://", book=None, **options):
    usual = {"packs": [toolshed({} if book is None else book)], "directory": StaticDirectory(STAFF)}
    return Orchestrator(url, clock=FixedClock(NOW), **usual | options)


def do(command, skill=None, *, cannot=(), **slots):
    """One command, as a model writes it."""
    return (
        {"do": command, "skill": skill, "slots": slots, "cannot": list(cannot)} if skill else {"do": command, **slots}
    )


def line(tool=None, count=None):
    return {"tool": tool, "count": count}


def lent(reply):
    return [(each["tool"], each["count"]) for each in reply.slots["lines"]]
