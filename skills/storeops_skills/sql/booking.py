"""One write of stock: the quantities, with their movements, purchase lines and batches."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from storeops import Call, Rejected
from storeops_skills.records import Entry, LineEdit, Move
from storeops_skills.sql import batches
from storeops_skills.sql.base import require_row
from storeops_skills.sql.ledger import IS_OPEN, LINES, as_line
from storeops_skills.sql.portable import AnyRow, upsert
from storeops_skills.sql.tables import inventory, movements, products, purchases, stores

_ADD = (
    update(inventory)
    .where(inventory.c.store_id == bindparam("store"), inventory.c.sku == bindparam("product"))
    .values(
        {
            column: column + bindparam(f"more_{column.name}")
            for column in inventory.c["on_hand", "in_transit", "movements"]
        }
    )
)


def book(connection: Connection, call: Call, store_id: str, moves: Sequence[Move], force: bool) -> None:
    """A product's inventory row is the lock on its purchase lines and batches too."""
    held = lock_rows(connection, store_id, {move.sku for move in moves})
    entries = [move for move in moves if isinstance(move, Entry)]
    totals = {sku: {"on_hand": Decimal(0), "in_transit": Decimal(0)} for sku in held}
    for move in moves:
        totals[move.sku]["on_hand"] += move.on_hand
        totals[move.sku]["in_transit"] += move.in_transit
    for sku, deltas in totals.items():
        if not force and any(delta < 0 and getattr(held[sku], name) < -delta for name, delta in deltas.items()):
            raise Rejected(f"There is not enough of {sku} in {store_id}.")

    arriving = {entry.sku for entry in entries if entry.in_transit < 0 and not force}
    before = _on_order(connection, store_id, arriving)
    _edit_lines(connection, store_id, [edit for entry in entries for edit in entry.edits], force)
    for sku, on_order in _on_order(connection, store_id, arriving).items():
        # An import may have left it below already, and that must not stop a delivery.
        least = min(held[sku].in_transit - before.get(sku, 0), 0)
        if held[sku].in_transit + totals[sku]["in_transit"] - on_order < least:
            raise Rejected(f"What is on the way of {sku} has changed meanwhile.")

    counts = _record(connection, call, store_id, entries, held)
    batches.follow(connection, store_id, call.key, moves, {sku: row.on_hand for sku, row in held.items()}, force)
    if rows := [
        {"store": store_id, "product": sku, "more_movements": counts[sku]} | {f"more_{n}": d for n, d in deltas.items()}
        for sku, deltas in totals.items()
    ]:
        connection.execute(_ADD, rows)


def lock_rows(connection: Connection, store_id: str, skus: Collection[str]) -> dict[str, AnyRow]:
    """Lock products' rows in SKU order, making unlisted ones where there are none, and return them.

    Call it before any plain read: MySQL shows a transaction the data as it was at its first one.
    """
    if skus:
        new_rows = [{"store_id": store_id, "sku": sku, "listed": False} for sku in sorted(skus)]
        connection.execute(upsert(connection, inventory, lambda _: {}), new_rows)
    require_row(connection, stores.c.store_id, store_id)
    known = select(inventory).where(inventory.c.store_id == store_id, inventory.c.sku.in_(skus))
    rows = {row.sku: row for row in connection.execute(known.where(inventory.c.sku == products.c.sku))}
    if unknown := set(skus) - rows.keys():
        raise Rejected(f"There is no sku {min(unknown)}.")
    return rows


def _on_order(connection: Connection, store_id: str, skus: Collection[str]) -> dict[str, Decimal]:
    if not skus:
        return {}
    query = (
        select(purchases.c.sku, func.sum(purchases.c.quantity), func.sum(purchases.c.received))
        .where(purchases.c.store_id == store_id, IS_OPEN, purchases.c.sku.in_(skus))
        .group_by(purchases.c.sku)
    )
    return {sku: ordered - received for sku, ordered, received in connection.execute(query)}


def _edit_lines(connection: Connection, store_id: str, edits: Sequence[LineEdit], force: bool) -> None:
    keyed = [((line.purchase_id, line.sku), edit) for edit in edits if (line := edit.old or edit.new)]
    if not keyed:
        return
    query = LINES.where(purchases.c.store_id == store_id, purchases.c.purchase_id.in_({key[0] for key, _ in keyed}))
    stored = {(row.purchase_id, row.sku): as_line(row) for row in connection.execute(query)}
    lines = {key: stored.get(key) for key, _ in keyed}
    for key, edit in keyed:
        if lines[key] != edit.old and not force:
            raise Rejected(f"{key[1]} on {key[0]} has changed meanwhile.")
        lines[key] = edit.new
    added = []
    for (purchase_id, sku), line in lines.items():
        row = {"store_id": store_id, "purchase_id": purchase_id, "sku": sku}
        if line is None:
            connection.execute(delete(purchases).filter_by(**row))
        elif (purchase_id, sku) in stored:
            connection.execute(update(purchases).filter_by(**row).values(line.model_dump(exclude=set(row))))
        else:
            added.append(row | line.model_dump())
    if added:
        connection.execute(insert(purchases), added)


def _record(
    connection: Connection, call: Call, store_id: str, entries: Sequence[Entry], held: dict[str, AnyRow]
) -> dict[str, int]:
    """Write the movements, and say how many each product has gained."""
    counts: defaultdict[str, int] = defaultdict(int)
    shared = {"store_id": store_id, "day": call.today, "imported": False, "user_id": call.member.user_id}
    rows = []
    for entry in entries:
        if entry.kind and entry.on_hand:
            own = entry.model_dump(include={"sku", "kind", "reason", "other_store"})
            rows.append(
                shared | own | {"quantity": entry.on_hand, "seq": held[entry.sku].movements + counts[entry.sku]}
            )
            counts[entry.sku] += 1
    if rows:
        connection.execute(insert(movements), rows)
    return counts
