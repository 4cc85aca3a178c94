"""A store's orders and open cases, listed."""

from datetime import datetime
from decimal import Decimal

from sqlalchemy import case, func, select, type_coerce

from storeops import Call
from storeops.sql import stamp
from storeops_skills.queries import OrderPage, OrderQuery, OrderSummary
from storeops_skills.records import Case, Page
from storeops_skills.sql.base import SqlDomain
from storeops_skills.sql.portable import CodePoints, Money
from storeops_skills.sql.tables import aftersales, order_lines, orders


class SqlOrderLists(SqlDomain):
    def list_orders(self, call: Call, query: OrderQuery, limit: int) -> OrderPage:
        where = [orders.c.store_id == call.store_id]
        if query.statuses:
            where.append(orders.c.status.in_(query.statuses))
        if query.since:
            where.append(orders.c.created_at >= stamp(query.since))
        if query.before:
            where.append(orders.c.created_at < stamp(query.before))
        heads = orders.c["order_id", "status", "created_at"]
        found = (
            select(*heads, func.count().label("lines"), func.sum(order_lines.c.amount).label("amount"))
            .join_from(orders, order_lines, order_lines.c.order_id == orders.c.order_id)
            .where(*where)
            .group_by(*heads)
            .subquery()
        )
        taken = case((found.c.status.not_in(["pending", "cancelled"]), found.c.amount))
        placed = CodePoints(found.c.created_at)
        rows = self._read(
            call,
            select(found, func.count().over().label("total"), type_coerce(func.sum(taken).over(), Money).label("taken"))
            .order_by(placed if query.oldest_first else placed.desc(), CodePoints(found.c.order_id))
            .limit(max(limit, 1)),
        )
        items = [
            OrderSummary(
                order_id=row.order_id,
                status=row.status,
                created_at=datetime.fromisoformat(row.created_at).astimezone(call.member.store.zone),
                lines=row.lines,
                amount=row.amount,
            )
            for row in rows[:limit]
        ]
        total, amount = (rows[0].total, rows[0].taken) if rows else (0, None)
        return OrderPage(items=items, total=total, amount=amount or Decimal(0))

    def open_cases(self, call: Call, limit: int) -> Page[Case]:
        query = (
            select(*aftersales.c["case_id", "order_id", "status", "reason"])
            .join(orders, orders.c.order_id == aftersales.c.order_id)
            .where(orders.c.store_id == call.store_id, aftersales.c.status == "open")
            .order_by(CodePoints(aftersales.c.case_id))
        )
        return self._page(
            call,
            query,
            limit,
            lambda row: Case(case_id=row.case_id, order_id=row.order_id, status=row.status, reason=row.reason),
        )
