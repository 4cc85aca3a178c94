"""Promotions, and the products that a store has put in them."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Connection, delete, insert, select, update

from storeops import Call, Rejected
from storeops_skills.records import Promotion, Receipt
from storeops_skills.sql.base import SqlDomain, require_row, split
from storeops_skills.sql.portable import CodePoints
from storeops_skills.sql.tables import CATALOGUE, counters, enrolments, products, promotions

_PROMOTIONS = select(promotions).order_by(CodePoints(promotions.c.promotion_id))


class SqlPromotions(SqlDomain):
    def promotions(self, call: Call) -> Sequence[Promotion]:
        return [
            Promotion.model_validate(row._asdict() | {"categories": split(row.categories)})
            for row in self._read(call, _PROMOTIONS)
        ]

    def enrolments(self, call: Call, sku: str) -> Sequence[str]:
        query = select(enrolments.c.promotion_id).filter_by(store_id=call.store_id, sku=sku)
        return sorted(row.promotion_id for row in self._read(call, query))

    def set_enrolled(self, call: Call, promotion_id: str, sku: str, enrolled: bool) -> Receipt:
        row = {"store_id": call.store_id, "promotion_id": promotion_id, "sku": sku}

        def apply(connection: Connection) -> None:
            if enrolled:
                require_row(connection, promotions.c.promotion_id, promotion_id)
                require_row(connection, products.c.sku, sku)
                connection.execute(insert(enrolments), row)
            elif not connection.execute(delete(enrolments).filter_by(**row)).rowcount:
                raise Rejected(f"{sku} is not in {promotion_id}.")

        return self._write(call, apply)

    def set_enrolments(self, call: Call, promotion_id: str, skus: Sequence[str], enrolled: bool) -> Receipt:
        here, named = {"store_id": call.store_id, "promotion_id": promotion_id}, sorted(set(skus))

        def apply(connection: Connection) -> None:
            if not enrolled:
                leaving = delete(enrolments).filter_by(**here).where(enrolments.c.sku.in_(named))
                if connection.execute(leaving).rowcount < len(named):
                    raise Rejected(f"Not all of these are in {promotion_id}.")
                return
            require_row(connection, promotions.c.promotion_id, promotion_id)
            if unknown := set(named) - set(connection.scalars(select(products.c.sku).where(products.c.sku.in_(named)))):
                raise Rejected(f"There is no sku {min(unknown)}.")
            connection.execute(insert(enrolments), [here | {"sku": sku} for sku in named])

        return self._write(call, apply)

    def enrolled_among(self, call: Call, promotion_id: str, skus: Sequence[str]) -> Sequence[str]:
        query = select(enrolments.c.sku).filter_by(store_id=call.store_id, promotion_id=promotion_id)
        return sorted({row.sku for row in self._read(call, query)}.intersection(skus))

    def set_last_day(self, call: Call, promotion_id: str, old: date, new: date) -> Receipt:
        def apply(connection: Connection) -> None:
            as_seen = update(promotions).filter_by(promotion_id=promotion_id, ends=old)
            if not connection.execute(as_seen.values(ends=new)).rowcount:
                raise Rejected(f"{promotion_id} no longer ends on {old}.")
            # The names that workers keep include each promotion's dates.
            connection.execute(update(counters).filter_by(name=CATALOGUE).values(value=counters.c.value + 1))

        return self._write(call, apply)
