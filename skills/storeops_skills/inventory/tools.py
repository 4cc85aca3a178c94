"""The tools that read stock."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from storeops import Step, Tool, read_tool, write_tool
from storeops_skills.records import Batch, Cover, Move, Page, Receipt, Stock
from storeops_skills.shop import ShopCall, receipt


@read_tool("stock.read")
def inventory_get_stock(call: ShopCall, store_ids: list[str], skus: list[str]) -> list[Stock]:
    """One for each product and store, in the order given. What a store does not carry counts as none."""
    found = {(stock.sku, stock.store_id): stock for stock in call.backend.inventory.stock(call, store_ids, skus)}
    return [
        found.get((sku, store)) or Stock(store_id=store, sku=sku, on_hand=Decimal(0))
        for sku in skus
        for store in store_ids
    ]


@read_tool("stock.read")
def inventory_find_low(call: ShopCall, category: str | None, since: date, limit: int) -> Page[Cover]:
    return call.backend.inventory.low_stock(call, category, since, limit)


@read_tool("stock.read")
def inventory_find_expiring(call: ShopCall, by: date, skus: list[str], category: str | None, limit: int) -> Page[Batch]:
    return call.backend.batches.expiring(call, by, skus, category, limit)


@read_tool("stock.manage")
def inventory_find_overstock(call: ShopCall, category: str | None, since: date, days: int, limit: int) -> Page[Cover]:
    return call.backend.sales.overstock(call, category, since, days, limit)


def _move_tool(name: str, permission: str) -> Tool[..., Receipt]:
    """Every movement is one kind of write. The tools differ in who may make it, and in how the log names it."""

    def move(call: ShopCall, moves: Sequence[Move], to_store: str | None = None, force: bool = False) -> Receipt:
        return call.backend.inventory.move_stock(call, to_store or call.store_id, moves, force)

    def move_back(_: Receipt, moves: Sequence[Move], to_store: str | None = None) -> Step[Receipt]:
        inverse = [Move(sku=m.sku, on_hand=-m.on_hand, in_transit=-m.in_transit) for m in moves]
        return tool(inverse, to_store, force=True)  # Tills may have sold the goods meanwhile.

    move.__name__ = name
    tool = write_tool(permission, verify=receipt, undo=move_back)(move)
    return tool


inventory_adjust = _move_tool("inventory_adjust", "stock.adjust")
inventory_book_in = _move_tool("inventory_book_in", "stock.receive")
inventory_send_out = _move_tool("inventory_send_out", "stock.manage")
inventory_add_in_transit = _move_tool("inventory_add_in_transit", "stock.manage")
