"""The tools that move stock. They differ in who may use them, and in how the log names them."""

import hashlib
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from storeops import Step, Tool, write_tool
from storeops_skills.backends import Ledger
from storeops_skills.records import Entry, LineEdit, Move, PurchaseLine, Receipt
from storeops_skills.shop import ShopCall, receipt

NO_BATCH = "-"
"""For `batches_of`, where goods never reached the shelf: no write has this reference."""


class Booked(Receipt):
    """A write of stock, with the orders that it opened."""

    orders: dict[str, str] = {}
    """Each one's id, by its `source`."""
    ordered: date | None = None


def source(line: PurchaseLine) -> str:
    return f"{line.from_store}|{line.supplier}"


def numbered(entries: Sequence[Entry], booked: Booked) -> list[Entry]:
    """The entries as they were written: each new line with its order's id and day."""

    def placed(edit: LineEdit) -> LineEdit:
        if edit.new and not edit.new.purchase_id and (id_ := booked.orders.get(source(edit.new))):
            return LineEdit(new=edit.new.model_copy(update={"purchase_id": id_, "ordered": booked.ordered}))
        return edit

    return [entry.model_copy(update={"edits": list(map(placed, entry.edits))}) for entry in entries]


def taken_back(moves: Sequence[Move], booked: Booked) -> list[Entry]:
    """The entries that reverse a write. Lines that got no id were never stored."""
    return [
        entry.model_copy(
            update={
                "on_hand": -entry.on_hand,
                "in_transit": -entry.in_transit,
                "batches_of": NO_BATCH if entry.batches_of == NO_BATCH else booked.reference,
                "edits": [LineEdit(old=e.new, new=e.old) for e in reversed(entry.edits) if not _is_unplaced(e)],
            }
        )
        for entry in reversed(numbered(_as_entries(moves), booked))
    ]


def _is_unplaced(edit: LineEdit) -> bool:
    return edit.new is not None and not edit.new.purchase_id


def _as_entries(moves: Sequence[Move]) -> list[Entry]:
    """A bare move is a loss with no reason, which is how 0.1.0 logged one."""
    return [move if isinstance(move, Entry) else Entry(**dict(move), kind="loss") for move in moves]


def _booked(call: ShopCall, reference: str) -> Booked:
    """Ids come from the write's key, so that every attempt at it opens the same orders."""
    edits = [edit for entry in _as_entries(call.arguments["moves"]) for edit in entry.edits]
    lines = {source(edit.new): edit.new for edit in edits if edit.new and _is_unplaced(edit)}
    if not lines or not call.backend.offers(Ledger):
        return Booked(reference=reference)
    first = int.from_bytes(hashlib.sha256(call.key.encode()).digest()[:8])
    orders = {
        its_source: f"{'TR' if line.from_store else 'PO'}{call.today:%y%m%d}{number % 10**6:06d}"
        for number, (its_source, line) in enumerate(lines.items(), first)
    }
    return Booked(reference=reference, orders=orders, ordered=call.today)


def _read_back(call: ShopCall) -> Booked | None:
    found = receipt(call)
    return _booked(call, found.reference) if found else None


def _move_tool(name: str, permission: str) -> Tool[..., Booked]:
    def move(call: ShopCall, moves: Sequence[Move], to_store: str | None = None, force: bool = False) -> Booked:
        has_ledger = call.backend.offers(Ledger)
        moves = numbered(_as_entries(moves), _booked(call, "")) if has_ledger else _net_moves(moves)
        return _booked(call, call.backend.inventory.move_stock(call, to_store or call.store_id, moves, force).reference)

    def move_back(booked: Booked, moves: Sequence[Move], to_store: str | None = None) -> Step[Booked]:
        return tool(taken_back(moves, booked), to_store, force=True)  # Tills may have sold the goods meanwhile.

    move.__name__ = name
    tool = MOVERS[name] = write_tool(permission, verify=_read_back, undo=move_back)(move)
    return tool


def _net_moves(moves: Sequence[Move]) -> list[Move]:
    """One for each product, which is all that a backend with no ledger expects."""
    on_hand = dict.fromkeys((move.sku for move in moves), Decimal(0))
    in_transit = dict(on_hand)
    for move in moves:
        on_hand[move.sku] += move.on_hand
        in_transit[move.sku] += move.in_transit
    return [Move(sku=sku, on_hand=on_hand[sku], in_transit=in_transit[sku]) for sku in on_hand]


MOVERS: dict[str, Tool[..., Booked]] = {}
inventory_adjust = _move_tool("inventory_adjust", "stock.adjust")
inventory_book_return = _move_tool("inventory_book_return", "stock.adjust")
inventory_book_in = _move_tool("inventory_book_in", "stock.receive")
inventory_send_out = _move_tool("inventory_send_out", "stock.manage")
inventory_add_in_transit = _move_tool("inventory_add_in_transit", "stock.manage")
purchase_change_lines = _move_tool("purchase_change_lines", "stock.receive")
