"""Reading purchases, movements and batches."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby

from sqlalchemy import ColumnElement, func, select, type_coerce

from storeops import Call
from storeops_skills.records import Batch, Movement, MovementFilter, Page, PurchaseFilter, PurchaseLine
from storeops_skills.sql.base import SqlDomain
from storeops_skills.sql.batches import within
from storeops_skills.sql.portable import AnyRow, AnySelect, CodePoints, Quantity
from storeops_skills.sql.tables import batches, inventory, movements, products, purchases

IS_OPEN = (purchases.c.status == "open") & (purchases.c.quantity > purchases.c.received)
LINES = select(*purchases.c[tuple(PurchaseLine.model_fields)])
_MOST_IDS = 20

# An imported transfer does not say where it went, but its purchase line does.
_SENT_TO = (
    select(func.min(purchases.c.store_id))
    .where(movements.c.kind == "transfer_out", purchases.c.from_store == movements.c.store_id)
    .where(purchases.c.sku == movements.c.sku, purchases.c.ordered == movements.c.day)
    .having(func.count() == 1)
    .scalar_subquery()
)


class SqlLedger(SqlDomain):
    def purchase_lines(self, call: Call, store_id: str, where: PurchaseFilter) -> Sequence[PurchaseLine]:
        line = purchases.c
        query = LINES.where(line.store_id == store_id, *_among(line.sku, where.skus))
        query = query.where(*_among(line.purchase_id, where.purchase_ids))
        query = query.filter_by(**where.model_dump(include={"supplier", "from_store"}, exclude_none=True))
        if where.only_open:
            query = query.where(IS_OPEN)
        if where.due_from:
            query = query.where(line.due >= where.due_from)
        if where.due_by:
            query = query.where(line.due <= where.due_by)
        rows = self._read(call, query)
        if where.purchase_ids is None and not (where.from_store or where.due_from or where.due_by):
            rows = [*rows, *self._read(call, _on_no_order(store_id, where))]
        return [as_line(row) for row in rows]

    def purchase_ids(self, call: Call, typed: str) -> Sequence[str]:
        id_ = purchases.c.purchase_id
        ids = select(id_).where(purchases.c.store_id == call.store_id).distinct().limit(_MOST_IDS)
        if self._read(call, ids.where(id_ == typed)):
            return [typed]
        is_ending = re.fullmatch(r"[0-9]{4,}", typed)
        fits = id_.endswith(typed) if is_ending else func.lower(id_) == typed.lower()
        return sorted(row.purchase_id for row in self._read(call, ids.where(fits)))

    def last_purchases(self, call: Call, skus: Sequence[str] | None, supplier: str | None) -> Sequence[PurchaseLine]:
        line = purchases.c
        newest_first = line.ordered.desc(), CodePoints(line.purchase_id).desc()
        query = LINES.add_columns(func.row_number().over(partition_by=line.sku, order_by=newest_first).label("place"))
        query = query.where(line.store_id == call.store_id, line.from_store == "", *_among(line.sku, skus))
        query = query.where(IS_OPEN | (line.received > Decimal(0)))
        ranked = (query if supplier is None else query.where(line.supplier == supplier)).subquery()
        latest = select(*ranked.c[tuple(PurchaseLine.model_fields)]).where(ranked.c.place == 1)
        return [as_line(row) for row in self._read(call, latest)]

    def stock_movements(self, call: Call, where: MovementFilter, limit: int) -> Page[Movement]:
        moved = movements.c
        fits = [moved.store_id == call.store_id, *_among(moved.sku, where.skus), *_among(moved.kind, where.kinds)]
        if where.start:
            fits.append(moved.day >= where.start)
        if where.end:
            fits.append(moved.day <= where.end)
        # Counted apart, and the days first, so that a year of rows is never sorted for one page.
        by_day = select(moved.day, func.count()).where(*fits).group_by(moved.day).order_by(moved.day.desc())
        total = 0
        for day, count in self._read(call, by_day):
            if total < limit:
                since = day
            total += count
        if not total or not limit:
            return Page(items=[], total=total)
        other_store = func.coalesce(func.nullif(moved.other_store, ""), _SENT_TO, "").label("other_store")
        page = (
            select(moved.day.label("date"), *moved["sku", "kind", "quantity", "reason"], other_store)
            .where(*fits, moved.day >= since)
            .order_by(moved.day.desc(), moved.imported, CodePoints(moved.sku), moved.seq.desc(), moved.kind)
        )
        return Page(items=[Movement(**row._asdict()) for row in self._read(call, page.limit(limit))], total=total)

    def batches_on_hand(self, call: Call, skus: Sequence[str] | None) -> Sequence[Batch]:
        query = select(*batches.c["sku", "expires", "quantity"], inventory.c.on_hand).where(
            batches.c.store_id == call.store_id,
            inventory.c.store_id == call.store_id,
            inventory.c.sku == batches.c.sku,
            *_among(batches.c.sku, skus),
        )
        rows = sorted(self._read(call, query), key=lambda row: row.sku)
        return [
            Batch(sku=sku, quantity=quantity, expires=expires)
            for (sku, on_hand), its_rows in groupby(rows, key=lambda row: (row.sku, row.on_hand))
            for expires, quantity in within({row.expires: row.quantity for row in its_rows}, on_hand).items()
        ]


def as_line(row: AnyRow) -> PurchaseLine:
    return PurchaseLine(**row._asdict())


def _among(column: ColumnElement[str], values: Sequence[str] | None) -> list[ColumnElement[bool]]:
    return [] if values is None else [column.in_(values)]


def _on_no_order(store_id: str, where: PurchaseFilter) -> AnySelect:
    on_order = (
        select(purchases.c.sku, func.sum(purchases.c.quantity - purchases.c.received).label("quantity"))
        .where(purchases.c.store_id == store_id, IS_OPEN, *_among(purchases.c.sku, where.skus))
        .group_by(purchases.c.sku)
        .subquery()
    )
    explained = func.coalesce(on_order.c.quantity, Decimal(0), type_=Quantity)
    rest = type_coerce(inventory.c.in_transit - explained, Quantity).label("quantity")
    query = (
        select(inventory.c.sku, products.c.supplier, rest)
        .join_from(inventory, products, products.c.sku == inventory.c.sku)
        .outerjoin(on_order, on_order.c.sku == inventory.c.sku)
        .where(inventory.c.store_id == store_id, inventory.c.in_transit > Decimal(0))
        .where(inventory.c.in_transit > explained, *_among(inventory.c.sku, where.skus))
    )
    return query if where.supplier is None else query.where(products.c.supplier == where.supplier)
