"""What every change of stock shares: it is a few writes of entries, so its undo and its correction follow from them."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, Self

from storeops import Answer, Change, Frozen, Made, Moved, Proposal, Reader, Refusal, Say, Verdict, Writer
from storeops_skills.inventory.ledger import inventory_get_other_end, purchase_get_lines
from storeops_skills.inventory.quantities import READS, overdraft, quantity_of
from storeops_skills.inventory.writes import MOVERS, Booked, numbered, taken_back
from storeops_skills.products.tools import products_by_sku
from storeops_skills.records import Entry, LineEdit, Move, PurchaseFilter, PurchaseLine

BOOKING_READS = (*READS, inventory_get_other_end, purchase_get_lines)
"""The tools that any `StockChange` needs, beside those that it writes with."""


class Write(Frozen):
    tool: str
    entries: list[Entry]
    at: str | None = None
    """Another store, if it is not made in this one."""

    def net(self, column: str) -> dict[str, Decimal]:
        totals = dict.fromkeys((entry.sku for entry in self.entries), Decimal(0))
        for entry in self.entries:
            totals[entry.sku] += getattr(entry, column)
        return totals


class StockChange(Change):
    @abstractmethod
    def writes(self) -> list[Write]:
        """One for each store, since two may keep their stock in different systems."""

    def approval(self, reader: Reader) -> tuple[Say | None, str | None]:
        """Why a second person must agree, if one must, and their store if it is another."""
        return None, None

    def in_place_of(self, reader: Reader, earlier: Self) -> Self:
        """This change as it would have been, had `earlier` not been made before it was worked out."""
        return self

    def book(self, writer: Writer) -> list[Booked]:
        results: list[Booked] = []
        for write in self.writes():
            moves = [_as_logged(_with_batches(entry, results)) for entry in write.entries]
            tool = MOVERS[write.tool]
            results.append(writer.write(tool(moves, write.at) if write.at else tool(moves)))
        return results

    def inverse(self, reader: Reader, made: Made) -> "Rebooking":
        writes = [w.model_copy(update={"entries": taken_back(w.entries, b)}) for w, b in _paired(self.writes(), made)]
        return Rebooking(steps=writes[::-1])

    def difference(self, reader: Reader, earlier: Self, made: Made) -> Sequence[Change]:
        meant = self.in_place_of(reader, earlier)
        opened = {(write.tool, write.at): booked for write, booked in _paired(earlier.writes(), made)}
        afresh = [
            write.model_copy(update={"entries": numbered(write.entries, opened.get((write.tool, write.at), Booked()))})
            for write in meant.writes()
        ]
        steps = _netted(afresh, earlier.inverse(reader, made).steps)
        why, store = meant.approval(reader)
        return [Rebooking(steps=steps, needs_approval=why is not None, approver_store=store)] if steps else []


class Rebooking(StockChange):
    """An undo or a correction."""

    steps: list[Write]
    needs_approval: bool = False
    approver_store: str | None = None

    def writes(self) -> list[Write]:
        return self.steps

    def check(self, reader: Reader) -> Verdict:
        rows: list[dict[str, Any]] = []
        for write in self.steps:
            if stale := first_stale_line(reader, write):
                return Refusal("order_used", purchase_id=stale.purchase_id)
            shown = _rows(reader, write)
            if not isinstance(shown, list):
                return shown
            rows += shown
        approval = Say("corrected_needs_approval") if self.needs_approval else None
        return Proposal("rebooking", approval, approver_store=self.approver_store, rows=rows)

    def commit(self, writer: Writer) -> Answer:
        self.book(writer)
        return Answer("rebooked")


def first_stale_line(reader: Reader, write: Write) -> PurchaseLine | None:
    """A purchase line that is no longer what the write relies on."""
    relied: dict[tuple[str, str], tuple[PurchaseLine, PurchaseLine | None]] = {}
    for edit in (edit for entry in write.entries for edit in entry.edits):
        if (line := edit.old or edit.new) and line.purchase_id:
            relied.setdefault((line.purchase_id, line.sku), (line, edit.old))
    if not relied:
        return None
    where = PurchaseFilter(purchase_ids=tuple(sorted({id_ for id_, _ in relied})), only_open=False)
    stored = {(line.purchase_id, line.sku): line for line in reader.read(purchase_get_lines(where, write.at)) or ()}
    return next((line for key, (line, old) in relied.items() if stored.get(key) != old), None)


def _rows(reader: Reader, write: Write) -> list[dict[str, Any]] | Refusal | Moved:
    on_hand, in_transit = write.net("on_hand"), write.net("in_transit")
    products = products_by_sku(reader, list(on_hand))
    stock = reader.read(inventory_get_other_end(write.at or reader.store.id, list(on_hand)))
    lines = [quantity_of(products[sku], -delta) for sku, delta in on_hand.items()]
    place = write.at and reader.store_name(write.at)
    is_open = not write.at or write.at in reader.own_stores()
    if refusal := overdraft(lines, [line.amount for line in lines], stock):
        return refusal if is_open else Refusal("not_enough_there", line=refusal.values["line"], place=place)
    if any(held.in_transit < -in_transit[held.sku] > 0 for held in stock):
        return Moved()
    edits: dict[str, list[LineEdit]] = {sku: [] for sku in on_hand}
    for entry in write.entries:
        edits[entry.sku] += [edit for edit in entry.edits if edit.old and edit.new and edit.old.due != edit.new.due]
    return [
        {
            "product": products[held.sku],
            "place": place,
            "held": held if is_open else None,
            "on_hand": on_hand[held.sku],
            "in_transit": in_transit[held.sku],
            "redated": edits[held.sku],
        }
        for held in stock
    ]


def _paired(writes: Sequence[Write], made: Made) -> Iterable[tuple[Write, Booked]]:
    return zip(writes, map(Booked.model_validate, made.results), strict=True)


def _with_batches(entry: Entry, earlier: Sequence[Booked]) -> Entry:
    """A transfer's line takes along the batches that the write before it sent out."""
    opens_transfer = any(edit.new and edit.new.from_store and not edit.old for edit in entry.edits)
    return entry.model_copy(update={"batches_of": earlier[-1].reference}) if opens_transfer and earlier else entry


def _as_logged(entry: Entry) -> Move:
    """A loss with no reason is logged as 0.1.0 did, so that a turn that it left unfinished can be recovered."""
    is_bare = entry == Entry(sku=entry.sku, on_hand=entry.on_hand, kind="loss")
    return Move(sku=entry.sku, on_hand=entry.on_hand) if is_bare else entry


def _netted(afresh: Sequence[Write], undone: Sequence[Write]) -> list[Write]:
    """What is left of an undo and a fresh start once all that they have in common is cancelled out."""
    steps = []
    for tool, at in dict.fromkeys((write.tool, write.at) for write in (*afresh, *undone)):
        back, new = ([e for w in ws if (w.tool, w.at) == (tool, at) for e in w.entries] for ws in (undone, afresh))
        if entries := _net_entries([*back, *new]):
            steps.append(Write(tool=tool, at=at, entries=entries))
    return steps


def _net_entries(entries: Sequence[Entry]) -> list[Entry]:
    alike: dict[tuple[object, ...], list[Entry]] = {}
    edits: dict[tuple[str, str], LineEdit] = {}
    for entry in entries:
        alike.setdefault((entry.sku, entry.kind, entry.reason, entry.other_store, entry.expires), []).append(entry)
        for edit in entry.edits:
            if line := edit.old or edit.new:
                key = entry.sku, line.purchase_id
                edits[key] = LineEdit(old=edits.get(key, edit).old, new=edit.new)
    netted = []
    for same in alike.values():
        on_hand, in_transit = sum(entry.on_hand for entry in same), sum(entry.in_transit for entry in same)
        # The batches move as those of the side that outweighs the other.
        larger = next((entry for entry in same if entry.on_hand * on_hand > 0), same[-1])
        if on_hand or in_transit:
            netted.append(
                larger.model_copy(update={"on_hand": Decimal(on_hand), "in_transit": Decimal(in_transit), "edits": []})
            )
    moving = {entry.sku for entry in netted}
    for (sku, purchase_id), edit in edits.items():
        if edit.old != edit.new and (purchase_id or sku in moving):
            netted.append(Entry(sku=sku, edits=[edit]))
    return netted
