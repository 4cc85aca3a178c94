"""The ins and outs of stock, newest first."""

from datetime import timedelta
from typing import Annotated, Literal

from storeops import Answer, Reader, skill
from storeops.slots import Choice, Dates, Period
from storeops_skills.inventory.ledger import inventory_find_movements, purchase_get_lines
from storeops_skills.inventory.quantities import READS, mention_all
from storeops_skills.inventory.subjects import subject_of
from storeops_skills.language.slots import Excluded, Products
from storeops_skills.products.tools import products_by_sku
from storeops_skills.records import MovementFilter, MovementKind, PurchaseFilter, PurchaseLine
from storeops_skills.sets import expand

Kind = Literal["receipt", "loss", "count", "transfer", "customer_return", "supplier_return"]


@skill("stock.read", tools=[*READS, inventory_find_movements, purchase_get_lines])
def inventory_movements(
    reader: Reader,
    products: Products | None = None,
    excluded: Excluded | None = None,
    period: Annotated[Period, Dates()] | None = None,
    kind: Annotated[Kind | None, Choice("only this kind; receipt: deliveries; transfer: between stores")] = None,
) -> Answer:
    rules, today = reader.settings, reader.today
    if not period and not products:
        period = Period(start=today - timedelta(days=rules.movement_days - 1), end=today)
        reader.settle(period=period)
    skus = tuple(expand(reader, products, excluded)) if products or excluded else None
    kinds: tuple[MovementKind, ...] | None = ("transfer_in", "transfer_out") if kind == "transfer" else kind and (kind,)
    where = MovementFilter(skus=skus, kinds=kinds, start=period and period.start, end=period and period.end)
    skip = reader.page * rules.page_size
    found = reader.read(inventory_find_movements(where, skip, rules.page_size))
    coming = _still_coming(reader, skus, period) if kind == "transfer" else []
    shown = products_by_sku(reader, [*(item.sku for item in found.items), *(line.sku for line in coming)])
    mention_all(reader, shown.values())
    others = {*(item.other_store for item in found.items), *(line.from_store for line in coming)}
    return Answer(
        "list",
        {"items": found.items, "total": found.total},
        products=shown,
        places={id_: reader.store_name(id_) for id_ in sorted(others) if id_},
        subject=subject_of(reader, products, excluded),
        period=period,
        kind=kind,
        coming=coming,
        skipped=skip,
    )


def _still_coming(reader: Reader, skus: tuple[str, ...] | None, period: Period | None) -> list[PurchaseLine]:
    """Transfers that have left another store, and so are no movement here yet."""
    lines = reader.read(purchase_get_lines(PurchaseFilter(skus=skus))) or []
    sent = [line for line in lines if line.from_store]
    in_period = [line for line in sent if not period or (line.ordered and period.start <= line.ordered <= period.end)]
    return in_period[: reader.settings.page_size]
