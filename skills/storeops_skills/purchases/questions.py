"""What is on order."""

from datetime import timedelta
from typing import Annotated

from storeops import Answer, Reader, Say, read_tool, skill
from storeops.slots import Choice, Dates, Period
from storeops_skills.inventory.ledger import purchase_find_ids, purchase_get_lines, soonest_first
from storeops_skills.inventory.quantities import READS, mention_all
from storeops_skills.inventory.subjects import subject_of
from storeops_skills.language.slots import Chosen, Excluded, OtherStore, Products
from storeops_skills.products.tools import products_by_sku
from storeops_skills.purchases.finding import PurchaseId, order_named, senders
from storeops_skills.records import Page, PurchaseFilter, PurchaseLine
from storeops_skills.sets import expand
from storeops_skills.shop import ShopCall


@read_tool("stock.read")
def purchase_find_open(
    call: ShopCall, any_of: list[PurchaseFilter], left_out: list[str], skip: int, limit: int, transfers: bool = False
) -> Page[PurchaseLine]:
    found = {
        (line.purchase_id, line.sku): line
        for where in any_of
        for line in call.backend.ledger.purchase_lines(call, call.store_id, where)
        if line.from_store or not transfers
    }
    unwanted = set(left_out)
    lines = sorted((line for line in found.values() if line.sku not in unwanted), key=soonest_first)
    return Page(items=lines[skip : skip + limit], total=len(lines))


@skill("stock.read", tools=[*READS, purchase_find_ids, purchase_find_open, purchase_get_lines])
def purchase_query(
    reader: Reader,
    products: Products | None = None,
    excluded: Excluded | None = None,
    purchase_id: PurchaseId | None = None,
    due: Annotated[Period, Dates("when it is due", future=True, instead_of="overdue")] | None = None,
    overdue: Annotated[bool, Choice("only what is late", instead_of="due")] = False,
    from_store: Annotated[str, OtherStore("the store that a transfer comes from")] | None = None,
    transfers: Annotated[bool, Choice("only transfers from other stores are asked about", only_if_sure=True)] = False,
) -> Say:
    order = order_named(reader, purchase_id) if purchase_id else None
    if isinstance(order, Say):
        return order
    if purchase_id and not order:
        return Answer("no_such_purchase", {"items": [], "total": 0}, typed=purchase_id)
    yesterday, due_by = reader.today - timedelta(days=1), due and due.end
    where = PurchaseFilter(
        purchase_ids=(order,) if order else None,
        from_store=from_store,
        due_from=due and due.start,
        due_by=min(due_by or yesterday, yesterday) if overdue else due_by,
    )
    size = reader.settings.page_size
    left_out = expand(reader, excluded) if excluded else []
    found = reader.read(
        purchase_find_open(_narrowed(reader, where, products or []), left_out, reader.page * size, size, transfers)
    )
    closed: list[PurchaseLine] | None = None
    if order and not found.total and not (products or due or overdue):
        closed = reader.read(purchase_get_lines(PurchaseFilter(purchase_ids=(order,), only_open=False)))
    lines = found.items or (closed or [])[:size]
    shown = products_by_sku(reader, [line.sku for line in lines])
    mention_all(reader, shown.values())
    if ids := {line.purchase_id: line.purchase_id for line in found.items if line.purchase_id}:
        reader.mention("purchase", ids)
    items = [
        line.model_dump(include={"sku", "due", "supplier", "from_store"})
        | {"purchase_id": line.purchase_id or None, "quantity": line.outstanding}
        for line in found.items
    ]
    return Answer(
        "closed" if closed else "list",
        {"items": items, "total": found.total},
        lines=lines,
        products=shown,
        places=senders(reader, found.items),
        subject=subject_of(reader, products, excluded),
        order=order,
        due=due,
        overdue=overdue,
        transfers=transfers,
        sender=from_store and reader.store_name(from_store),
        today=reader.today,
        skipped=reader.page * size,
    )


def _narrowed(reader: Reader, where: PurchaseFilter, chosen: list[Chosen]) -> list[PurchaseFilter]:
    """A supplier means what was ordered from them, whoever supplies those products as a rule."""
    goods = [each for each in chosen if each.kind != "supplier"]
    skus = tuple(expand(reader, goods)) if goods else None
    suppliers: list[str | None] = [each.id for each in chosen if each.kind == "supplier"]
    return [where.model_copy(update={"skus": skus, "supplier": supplier}) for supplier in suppliers or [None]]
