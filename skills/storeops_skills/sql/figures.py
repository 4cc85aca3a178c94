"""A figure query as SQL: one pass over the lines gives both the rows and their total."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, Connection, Double, cast, func, select, type_coerce

from storeops import Call
from storeops_skills.queries import Figure, FigureQuery, FigureTable
from storeops_skills.sql.base import SqlDomain
from storeops_skills.sql.measures import Lines, lines_of
from storeops_skills.sql.portable import AnySelect, CodePoints, Money, Quantity
from storeops_skills.sql.tables import products, stores

_TOTALS = {"value": Quantity, "amount": Money, "units": Quantity}


class SqlFigures(SqlDomain):
    def figures(self, call: Call, store_ids: Sequence[str], query: FigureQuery) -> FigureTable:
        lines = lines_of(query, list(store_ids))
        currencies = select(stores.c.currency).where(stores.c.store_id.in_(store_ids)).distinct()
        with self._reading(call) as connection, _room_to_add_up(connection):
            found = connection.execute(_ranked(lines, query)).all()
            left_out = 0 if lines.unknown is None else connection.scalar(_left_out(lines, lines.unknown, query))
            table = FigureTable(left_out=left_out, currencies=sorted(connection.scalars(currencies)))
        if not found:
            # A page past the end has no row for the total to ride on.
            if not query.offset:
                return table
            return self.figures(call, store_ids, query.model_copy(update={"offset": 0, "limit": 0}))
        rows = [
            Figure(key=str(row.key), value=row.value, amount=row.amount, units=row.units)
            for row in (found[: query.limit] if query.split else ())
            if not query.keys or str(row.key) in query.keys
        ]
        total = Figure(**{name: found[0]._mapping[f"all_{name}"] for name in _TOTALS})
        return table.model_copy(update={"total": total, "rows": rows, "count": found[0].all_keys})


@contextmanager
def _room_to_add_up(connection: Connection) -> Iterator[None]:
    """By default PostgreSQL groups a large catalogue on disk, and compiles the query for longer than that saves."""
    if connection.dialect.name != "postgresql":
        yield
        return
    connection.exec_driver_sql("BEGIN READ ONLY; SET LOCAL work_mem = '64MB'; SET LOCAL jit = off")
    try:
        yield
    finally:
        if not connection.invalidated:
            connection.exec_driver_sql("COMMIT")  # After a rollback psycopg would drop its prepared statements.


def _left_out(lines: Lines, unknown: ColumnElement[bool], query: FigureQuery) -> AnySelect:
    what = lines.table.c["day" if query.measure in ("returns", "gross") else "sku"]
    distinct = select(what).select_from(lines.source).where(*lines.where, unknown).group_by(what)
    return select(func.count()).select_from(distinct.subquery())


def _ranked(lines: Lines, query: FigureQuery) -> AnySelect:
    totals = select(*(getattr(lines, name).label(name) for name in _TOTALS)).select_from(lines.source)
    totals = totals.where(*lines.where, *([] if lines.counted is None else [lines.counted]))
    if query.split:
        key = _key(lines, query.split)
        groups = totals.add_columns(key.label("key")).group_by(key).subquery()
    else:
        groups = totals.add_columns(func.count().label("key")).having(func.count() > 0).subquery()
    ranked = select(
        groups.c.key,
        *(type_coerce(groups.c[name], kind).label(name) for name, kind in _TOTALS.items()),
        *(type_coerce(func.sum(groups.c[name]).over(), kind).label(f"all_{name}") for name, kind in _TOTALS.items()),
        func.count().over().label("all_keys"),
    )
    if query.split == "day":
        ranked = ranked.order_by(groups.c.key)
    elif query.split:
        if query.keys:
            ranked = ranked.order_by(groups.c.key.in_(query.keys).desc())
        rank: ColumnElement[Any] = groups.c.value
        if query.measure == "margin":
            rank = cast(rank, Double) / func.nullif(cast(groups.c.amount, Double), 0, type_=Double)
            ranked = ranked.order_by(groups.c.amount == 0)
        ranked = ranked.order_by(rank.asc() if query.least_first else rank.desc(), CodePoints(groups.c.key))
    return ranked.offset(query.offset).limit(max(query.limit, 1))


def _key(lines: Lines, split: str) -> ColumnElement[Any]:
    if split in ("category", "brand", "supplier"):
        return products.c[split]
    return lines.table.c[{"store": "store_id", "product": "sku"}.get(split, split)]
