"""Decimals, dates, ordering and upserts that behave alike on SQLite, PostgreSQL, MySQL and MariaDB."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, TypeAlias

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Dialect,
    Insert,
    Integer,
    Row,
    Select,
    Table,
    TypeDecorator,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

AnyRow: TypeAlias = "Row[*tuple[Any, ...]]"
AnySelect: TypeAlias = "Select[*tuple[Any, ...]]"

PLACES = 6
LARGEST = Decimal(10) ** 12
ONE = 10**PLACES


class Quantity(TypeDecorator[Decimal]):
    """A decimal kept as whole millionths, because SQLite would add any other kind as floats."""

    impl = BigInteger
    cache_ok = True
    least_places = 0

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> int | None:
        return None if value is None else int(Decimal(value * ONE).to_integral_value(ROUND_HALF_UP))

    def process_result_value(self, value: Any, dialect: Dialect) -> Decimal | None:
        if value is None:
            return None
        digits, places = int(value), PLACES
        while places > self.least_places and digits % 10 == 0:
            digits, places = digits // 10, places - 1
        return Decimal(digits).scaleb(-places)


class Money(Quantity):
    """Reads back as 3.50 where a quantity reads 3.5."""

    cache_ok = True
    least_places = 2


class CodePoints(FunctionElement[str]):
    """Text to sort by code point. Our tables do so anyway, except on PostgreSQL."""

    inherit_cache = True


@compiles(CodePoints)
def _code_points(element: CodePoints, compiler: SQLCompiler, **options: Any) -> str:
    text = compiler.process(element.clauses, **options)
    return f'{text} COLLATE "C"' if compiler.dialect.name == "postgresql" else text


class Times(FunctionElement[int]):
    """One decimal column times another, in millionths."""

    type = BigInteger()
    inherit_cache = True


@compiles(Times)
def _times(element: Times, compiler: SQLCompiler, **options: Any) -> str:
    """The whole units and the fraction are multiplied apart, since a product of millionths overflows."""
    quantity, price = (compiler.process(column, **options) for column in element.clauses)
    over = "DIV" if compiler.dialect.name in ("mysql", "mariadb") else "/"
    fraction = f"({quantity} % {ONE})" if compiler.dialect.name == "sqlite" else f"mod({quantity}, {ONE})"
    return f"(({quantity} {over} {ONE}) * {price} + ({fraction} * {price}) {over} {ONE})"


class Weekday(FunctionElement[int]):
    """Of a date, Monday being 0."""

    type = Integer()
    inherit_cache = True


@compiles(Weekday)
def _weekday(element: Weekday, compiler: SQLCompiler, **options: Any) -> str:
    day = compiler.process(element.clauses, **options)
    if compiler.dialect.name == "postgresql":
        return f"mod({day} - DATE '0001-01-01', 7)"
    return f"((strftime('%w', {day}) + 6) % 7)" if compiler.dialect.name == "sqlite" else f"weekday({day})"


def upsert(connection: Connection, table: Table, changes: Callable[[Any], dict[str, ColumnElement[Any]]]) -> Insert:
    """An insert that, where the key is taken, locks that row and applies `changes(the new row)` in order."""
    key = table.primary_key.columns[0]
    nothing: dict[str, ColumnElement[Any]] = {key.name: key}
    if connection.dialect.name in ("mysql", "mariadb"):
        from sqlalchemy.dialects import mysql

        merge = mysql.insert(table)
        return merge.on_duplicate_key_update(list((changes(merge.inserted) or nothing).items()))
    statement: Any
    if connection.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        statement = postgresql.insert(table)
    else:
        from sqlalchemy.dialects import sqlite

        statement = sqlite.insert(table)
    updating: Insert = statement.on_conflict_do_update(
        index_elements=table.primary_key, set_=changes(statement.excluded) or nothing
    )
    return updating
