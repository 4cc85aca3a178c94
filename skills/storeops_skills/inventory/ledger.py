"""The tools that read the ledger. Those that 0.1.0's skills use give None on a backend that has none."""

from decimal import Decimal

from storeops import read_tool
from storeops_skills.backends import Ledger
from storeops_skills.records import Batch, Movement, MovementFilter, Page, PurchaseFilter, PurchaseLine, Stock
from storeops_skills.shop import ShopCall


@read_tool("stock.read")
def purchase_get_lines(call: ShopCall, where: PurchaseFilter, at: str | None = None) -> list[PurchaseLine] | None:
    """Those due soonest first. `at` is the other end of a transfer, where the user needs no rights."""
    if not call.backend.offers(Ledger):
        return None
    return sorted(call.backend.ledger.purchase_lines(call, at or call.store_id, where), key=soonest_first)


def soonest_first(line: PurchaseLine) -> tuple[object, ...]:
    return line.due is None, line.due, not line.purchase_id, line.purchase_id, line.sku


@read_tool("stock.read")
def purchase_find_ids(call: ShopCall, typed: str) -> list[str] | None:
    return list(call.backend.ledger.purchase_ids(call, typed)) if call.backend.offers(Ledger) else None


@read_tool("stock.manage")
def purchase_get_last(call: ShopCall, skus: list[str] | None, supplier: str | None) -> list[PurchaseLine] | None:
    if not call.backend.offers(Ledger):
        return None
    return sorted(call.backend.ledger.last_purchases(call, skus, supplier), key=lambda line: line.sku)


@read_tool("stock.read")
def inventory_get_batches(call: ShopCall, skus: list[str] | None) -> list[Batch] | None:
    batches = call.backend.ledger.batches_on_hand(call, skus) if call.backend.offers(Ledger) else None
    return None if batches is None else list(batches)


@read_tool("stock.read")
def inventory_find_movements(call: ShopCall, where: MovementFilter, skip: int, limit: int) -> Page[Movement]:
    found = call.backend.ledger.stock_movements(call, where, skip + limit)
    return Page(items=found.items[skip:], total=found.total)


@read_tool("stock.read")
def inventory_get_other_end(call: ShopCall, store_id: str, skus: list[str]) -> list[Stock]:
    """Stock at either end of a transfer, where the user needs no rights. It is shown only to one who has them."""
    found = {stock.sku: stock for stock in call.backend.inventory.stock(call, [store_id], skus)}
    return [found.get(sku) or Stock(store_id=store_id, sku=sku, on_hand=Decimal(0)) for sku in skus]


@read_tool("stock.receive")
def inventory_costs_over(call: ShopCall, amounts: dict[str, Decimal], limit: Decimal) -> bool:
    """Only the verdict, so that costs never pass through a clerk's turn."""
    costs = call.backend.catalogue.costs(call, list(amounts))
    return sum(amount * costs.get(sku, 0) for sku, amount in amounts.items()) > limit
