"""Which order a message means."""

from collections.abc import Sequence
from typing import Annotated

from storeops import Option, Question, Reader, Refusal, Say
from storeops.slots import Slot
from storeops_skills.inventory.ledger import purchase_find_ids
from storeops_skills.records import PurchaseLine

PurchaseId = Annotated[
    str, Slot("purchase", description="the id, or last digits, of an order from a supplier or a transfer", carries=True)
]


def order_named(reader: Reader, typed: str) -> str | Say | None:
    """The id that is meant, or None if no order has one like it."""
    ids = reader.read(purchase_find_ids(typed))
    if ids is None:
        return Refusal("no_ledger")
    if len(ids) > 1:
        return Question("which_purchase_id", "purchase_id", [Option(id=id_, label=id_) for id_ in ids], typed=typed)
    reader.settle(purchase_id=ids[0] if ids else typed)
    return ids[0] if ids else None


def by_order(lines: Sequence[PurchaseLine]) -> list[list[PurchaseLine]]:
    orders: dict[str, list[PurchaseLine]] = {}
    for line in lines:
        orders.setdefault(line.purchase_id, []).append(line)
    return list(orders.values())


def ask_which(reader: Reader, lines: Sequence[PurchaseLine]) -> Question:
    firsts = [order[0] for order in by_order(lines)][: reader.settings.page_size]
    options = [Option(id=id_, label=id_) for id_ in sorted(line.purchase_id for line in firsts) if id_]
    return Question("which_purchase", "purchase_id", options, orders=firsts, places=senders(reader, firsts))


def senders(reader: Reader, lines: Sequence[PurchaseLine]) -> dict[str, str]:
    """The names of the stores that transfers come from."""
    return {id_: reader.store_name(id_) for id_ in sorted({line.from_store for line in lines}) if id_}
