"""Batches follow the stock: they never add up to more than is on hand, and the earliest go first."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from sqlalchemy import Connection, delete, func, insert, select, update

from storeops import Rejected
from storeops_skills.records import Entry, Move
from storeops_skills.sql.portable import upsert
from storeops_skills.sql.tables import batch_moves, batches, inventory

Dated = dict[date, Decimal]
_NONE = Decimal(0)


def within(held: Mapping[date, Decimal], on_hand: Decimal) -> Dated:
    """What is left of the batches once the tills' sales have come off the earliest."""
    gone = _share(held, sum(held.values(), _NONE) - max(on_hand, _NONE))
    return {day: left for day in sorted(held) if (left := held[day] - gone.get(day, _NONE)) > 0}


def follow(
    connection: Connection, store_id: str, key: str, moves: Sequence[Move], on_hand: Mapping[str, Decimal], force: bool
) -> None:
    """Apply a write's moves to the batches. `on_hand` is from before it, and its rows are locked."""
    stored: defaultdict[str, Dated] = defaultdict(dict)
    for row in connection.execute(select(batches).where(batches.c.store_id == store_id, batches.c.sku.in_(on_hand))):
        stored[row.sku][row.expires] = row.quantity
    by_sku: defaultdict[str, list[Move]] = defaultdict(list)
    for move in moves:
        by_sku[move.sku].append(move)
    for sku, its_moves in by_sku.items():
        before = within(stored[sku], on_hand[sku])
        held = defaultdict(Decimal, before)
        for move in its_moves:
            for day, delta in _deltas(connection, move, held).items():
                if held[day] + delta < 0 and not force and isinstance(move, Entry) and not move.batches_of:
                    raise Rejected(f"There is not enough of {sku} dated {day}.")
                held[day] = max(held[day] + delta, _NONE)
        after = within(held, on_hand[sku] + sum(move.on_hand for move in its_moves))
        _store(connection, store_id, sku, stored[sku], after)
        _remember(connection, key, sku, {day: after.get(day, _NONE) - before.get(day, _NONE) for day in held})


def trim_all(connection: Connection) -> int:
    """Bring every product's batches within its stock, and say how many products had more."""
    same_row = (inventory.c.store_id == batches.c.store_id) & (inventory.c.sku == batches.c.sku)
    columns = inventory.c["store_id", "sku", "on_hand"]
    total = func.sum(batches.c.quantity)
    over = select(*columns).where(same_row).group_by(*columns).having(total > inventory.c.on_hand, total > _NONE)
    rows = connection.execute(over).all()
    for store_id, sku, on_hand in rows:
        query = select(*batches.c["expires", "quantity"]).filter_by(store_id=store_id, sku=sku).with_for_update()
        held = {row.expires: row.quantity for row in connection.execute(query)}
        _store(connection, store_id, sku, held, within(held, on_hand))
    return len(rows)


def _deltas(connection: Connection, move: Move, held: Dated) -> Dated:
    sign, amount = (1 if move.on_hand > 0 else -1), abs(move.on_hand)
    if isinstance(move, Entry) and move.batches_of:
        query = select(*batch_moves.c["expires", "quantity"]).filter_by(reference=move.batches_of, sku=move.sku)
        earlier = {row.expires: row.quantity for row in connection.execute(query)}
        if transfer := next((edit.new for edit in move.edits if edit.new and not edit.old), None):
            _remember(connection, transfer.purchase_id, move.sku, earlier)  # They travel with the goods.
        back = _share({day: -sign * q for day, q in earlier.items() if q * sign < 0}, amount, latest_first=True)
        deltas = {day: sign * quantity for day, quantity in back.items()}
        _remember(connection, move.batches_of, move.sku, deltas)  # So that none is moved back twice.
        return deltas
    if isinstance(move, Entry) and move.expires:
        return {move.expires: move.on_hand}
    return {day: -quantity for day, quantity in _share(held, -move.on_hand).items()}


def _share(held: Mapping[date, Decimal], amount: Decimal, *, latest_first: bool = False) -> Dated:
    """How much of an amount each batch gives, in date order."""
    shares = {}
    for day in sorted(held, reverse=latest_first):
        if amount > 0:
            shares[day] = min(held[day], amount)
            amount -= shares[day]
    return shares


def _store(connection: Connection, store_id: str, sku: str, old: Dated, new: Dated) -> None:
    for day in sorted({*old, *new}):
        key = {"store_id": store_id, "sku": sku, "expires": day}
        if day not in old:
            connection.execute(insert(batches).values(**key, quantity=new[day], import_no=0))
        elif day in new and new[day] != old[day]:
            connection.execute(update(batches).filter_by(**key).values(quantity=new[day]))
        elif day not in new and old[day]:
            connection.execute(delete(batches).filter_by(**key))


def _remember(connection: Connection, reference: str, sku: str, deltas: Dated) -> None:
    if rows := [{"reference": reference, "sku": sku, "expires": day, "quantity": q} for day, q in deltas.items() if q]:
        adding = upsert(connection, batch_moves, lambda new: {"quantity": batch_moves.c.quantity + new.quantity})
        connection.execute(adding, rows)
