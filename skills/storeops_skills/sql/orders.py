"""Orders and their after-sales cases."""

import secrets
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from storeops import Call, Rejected
from storeops.sql import ID_LENGTH
from storeops_skills.records import Case, CaseStatus, Order, OrderLine, OrderStatus, Progress, Receipt
from storeops_skills.sql.base import SqlDomain
from storeops_skills.sql.portable import AnySelect, CodePoints
from storeops_skills.sql.tables import aftersales, order_lines, orders


def fold(reference: str) -> str:
    return reference.lower()[:ID_LENGTH]


class SqlOrders(SqlDomain):
    def order(self, call: Call, order_id: str) -> Order | None:
        rows = self._read(
            call,
            select(orders, *order_lines.c["sku", "quantity", "amount"])
            .join_from(orders, order_lines, order_lines.c.order_id == orders.c.order_id)
            .where(orders.c.store_id == call.store_id, orders.c.folded == fold(order_id))
            .order_by(CodePoints(orders.c.order_id), CodePoints(order_lines.c.sku)),
        )
        if not rows:
            return None
        head = next((row for row in rows if row.order_id == order_id), rows[0])
        zone = call.member.store.zone
        return Order(
            order_id=head.order_id,
            status=head.status,
            created_at=datetime.fromisoformat(head.created_at).astimezone(zone),
            lines=[
                OrderLine(sku=row.sku, quantity=row.quantity, amount=row.amount)
                for row in rows
                if row.order_id == head.order_id
            ],
            phone=head.phone,
            paid_at=head.paid_at and datetime.fromisoformat(head.paid_at).astimezone(zone),
            carrier=head.carrier or None,
            tracking_no=head.tracking_no or None,
        )

    def set_order_status(self, call: Call, order_id: str, old: OrderStatus, new: OrderStatus) -> Receipt:
        def apply(connection: Connection) -> None:
            change = update(orders).where(_order(call, order_id), orders.c.status == old).values(status=new)
            if not connection.execute(change).rowcount:
                raise Rejected(f"Order {order_id} is no longer {old}.")

        return self._write(call, apply)

    def orders_ending(self, call: Call, digits: str, limit: int) -> Sequence[str]:
        query = select(orders.c.order_id).filter_by(store_id=call.store_id)
        query = query.where(orders.c.order_id.endswith(digits, autoescape=True)).order_by(CodePoints(orders.c.order_id))
        return [row.order_id for row in self._read(call, query.limit(limit))]

    def set_progress(self, call: Call, order_id: str, old: Progress, new: Progress) -> Receipt:
        def apply(connection: Connection) -> None:
            as_seen = update(orders).where(_order(call, order_id)).filter_by(**old.model_dump())
            if not connection.execute(as_seen.values(**new.model_dump())).rowcount:
                raise Rejected(f"Order {order_id} has changed meanwhile.")
            if new.status not in ("shipped", "delivered") and connection.scalar(_open_case_of(order_id)):
                raise Rejected(f"Order {order_id} has an open case.")

        return self._write(call, apply)

    def set_case_status(self, call: Call, case_id: str, old: CaseStatus, new: CaseStatus | None) -> Receipt:
        def apply(connection: Connection) -> None:
            order_id = connection.scalar(select(aftersales.c.order_id).filter_by(case_id=case_id)) or ""
            status = connection.scalar(select(orders.c.status).where(_order(call, order_id)).with_for_update())
            if new == "open" and connection.scalar(_open_case_of(order_id).with_for_update()):
                raise Rejected(f"Order {order_id} has an open case already.")
            change = update(aftersales).values(status=new) if new else delete(aftersales)
            if status is None or not connection.execute(change.filter_by(case_id=case_id, status=old)).rowcount:
                raise Rejected(f"Case {case_id} is no longer {old}.")

        return self._write(call, apply)

    def cases(self, call: Call, reference: str) -> Sequence[Case]:
        here = (
            select(*aftersales.c["case_id", "order_id", "status", "reason"])
            .join(orders, orders.c.order_id == aftersales.c.order_id)
            .where(orders.c.store_id == call.store_id)
        )
        folded = fold(reference)
        rows = self._read(call, here.where(aftersales.c.folded == folded).union(here.where(orders.c.folded == folded)))
        exact = [row for row in rows if reference in (row.case_id, row.order_id)]
        return sorted((Case(**row._asdict()) for row in exact or rows), key=lambda case: case.case_id)

    def open_case(self, call: Call, order_id: str, reason: str) -> Receipt:
        # Drawn at random, because the next number in a series is the one that the next import brings.
        case_id = f"AS{10**9 + secrets.randbelow(9 * 10**9)}"

        def apply(connection: Connection) -> None:
            # The order's lock makes two people who open a case at once take turns.
            status = connection.scalar(select(orders.c.status).where(_order(call, order_id)).with_for_update())
            if status not in ("shipped", "delivered"):
                raise Rejected(f"Order {order_id} is neither shipped nor delivered.")
            if connection.scalar(_open_case_of(order_id)) is not None:
                raise Rejected(f"Order {order_id} has an open case already.")
            connection.execute(
                insert(aftersales).values(
                    case_id=case_id, folded=fold(case_id), order_id=order_id, status="open", reason=reason.strip()
                )
            )

        return self._write(call, apply, case_id)


def _order(call: Call, order_id: str) -> ColumnElement[bool]:
    return (orders.c.order_id == order_id) & (orders.c.store_id == call.store_id)


def _open_case_of(order_id: str) -> AnySelect:
    return select(aftersales.c.case_id).filter_by(order_id=order_id, status="open")
