"""A reply's split or trend, as a chart and as rows to download."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from storeops.core.reply import Reply
from storeops.web.console.charts import Chart, Length, by_day, lengths
from storeops.web.console.prose import Table, blocks

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"(-?)[¥$€£]?(\d+(?:\.\d+)?)")
_MOST_LENGTHS = 14


class _Row(BaseModel):
    key: str
    value: Decimal | None


class _Day(BaseModel):
    day: date
    amount: Decimal
    units: Decimal | None = None


class _Data(BaseModel):
    rows: list[_Row] = []
    days: list[_Day] = []


class Figures(NamedTuple):
    names: list[str]
    """Of the first columns, which the console has words for."""
    more_names: list[str]
    """Of the other columns, in the reply's own words."""
    rows: list[list[object]]
    days: Chart | None = None
    parts: list[Length] = []
    title: str = ""
    is_in_text: bool = False
    """Whether the reply's text already has the table."""


def figures_of(reply: Reply) -> Figures | None:
    try:
        data = _Data.model_validate(reply.data)
    except ValidationError:
        return None  # Another pack may mean something else by these names.
    if len(data.rows) > 1:
        tables = [block for block in blocks(reply.text) if isinstance(block, Table)]
        return _split(data.rows, next((table for table in tables[::-1] if _holds(table, data.rows)), None))
    if len(data.days) > 1:
        chart = by_day({each.day: {"amount": each.amount} for each in data.days})
        return Figures(
            ["day", "amount", "units"], [], [[each.day, each.amount, each.units] for each in data.days], chart
        )
    return None


def _holds(table: Table, rows: list[_Row]) -> bool:
    return len(table.rows) == len(rows) + 1 and all(len(row) == len(table.rows[0]) > 1 for row in table.rows)


def _split(rows: list[_Row], table: Table | None) -> Figures:
    keys: list[object] = [date.fromisoformat(row.key) if _DATE.fullmatch(row.key) else row.key for row in rows]
    values = [row.value or Decimal(0) for row in rows]
    if table:
        first = 1 if table.rows[0][0] == "#" else 0
        header, *cells = [row[first:] for row in table.rows]
        column = _column_of(values, cells)
        title, labels = header[column] if column else "", [row[0] for row in cells]
        texts = [row[column] if column else str(value) for row, value in zip(cells, values, strict=True)]
        whole: list[list[object]] = [
            [key, key if isinstance(key, date) else row[0], *map(_number, row[1:])]
            for key, row in zip(keys, cells, strict=True)
        ]
        figures = Figures(["key"], header, whole, title=title, is_in_text=True)
    else:
        labels, texts = [row.key for row in rows], list(map(str, values))
        figures = Figures(["key", "value"], [], [[key, row.value] for key, row in zip(keys, rows, strict=True)])
    days = {key: {"amount": value} for key, value in zip(keys, values, strict=True) if isinstance(key, date)}
    if len(days) == len(rows) > _MOST_LENGTHS:
        return figures._replace(days=by_day(days))
    return figures._replace(parts=lengths(labels, values, texts))


def _column_of(values: list[Decimal], cells: list[list[str]]) -> int | None:
    """The column that shows these values, perhaps with a unit, or rounded as percentages."""

    def shows(cell: str, value: Decimal) -> bool:
        found = _NUMBER.match(cell)
        if found is None:
            return not value
        shown = Decimal(found[1] + found[2])
        return abs(shown - value * 100) <= Decimal("0.1") if cell.endswith("%") else shown == value

    columns = enumerate(zip(*cells, strict=True))
    return next((at for at, column in columns if at and all(map(shows, column, values))), None)


def _number(cell: str) -> object:
    """A sum of money or a count, less its symbol, so that it can be added up."""
    found = _NUMBER.fullmatch(cell)
    return Decimal(found[1] + found[2]) if found else cell
