"""What an import would add and replace: its rows, held against those that are stored."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, select

from storeops_skills.exchange.layouts import LAYOUTS, Part, column_name
from storeops_skills.exchange.staging import Values
from storeops_skills.sql.portable import PLACES

MOST_CELLS = 50
_KEYS_AT_ONCE = 500


class Differences:
    """Shown each batch of a dry run, and asked once that is over."""

    def __init__(self) -> None:
        self._rows: dict[Part, dict[tuple[Any, ...], Values]] = {}

    def see(self, part: Part, rows: Sequence[Values]) -> None:
        seen, names = self._rows.setdefault(part, {}), part.table.primary_key.columns.keys()
        for row in rows:
            key = tuple(row[name] for name in names)
            values = {name: value for name, value in row.items() if name not in names}
            if part.summed and (earlier := seen.get(key)):
                values = {name: _sum(earlier.get(name, 0), value) for name, value in values.items()}
            seen[key] = seen.get(key, {}) | values

    def by_table(self, connection: Connection) -> Iterator[dict[str, Any]]:
        """The fields of each table's change."""
        for part, rows in self._rows.items():
            layout = next(layout for layout in LAYOUTS.values() if part.table in (each.table for each in layout.parts))
            stored, changed, cells = 0, 0, list[dict[str, str]]()
            for key, old in _stored(connection, part, rows):
                moved = [name for name, value in rows[key].items() if _shown(value) != _shown(old[name])]
                stored, changed = stored + 1, changed + bool(moved)
                what = " ".join(map(str, [*key, *filter(None, [old.get("name")])]))
                cells += [
                    {
                        "row": what,
                        "column": column_name(name),
                        "before": _shown(old[name]),
                        "after": _shown(rows[key][name]),
                    }
                    for name in moved[: MOST_CELLS - len(cells)]
                ]
            name = (
                layout.name if part.table is layout.parts[0].table else part.table.name.removeprefix("storeops_retail_")
            )
            yield {
                "table": name,
                "added": len(rows) - stored,
                "changed": changed,
                "unchanged": stored - changed,
                "cells": cells,
            }


def _stored(
    connection: Connection, part: Part, rows: dict[tuple[Any, ...], Values]
) -> Iterator[tuple[tuple[Any, ...], Values]]:
    columns, keys = list(part.table.primary_key), sorted(rows)
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        some = set(keys[start : start + _KEYS_AT_ONCE])
        # Column by column, which every database serves from the key's index. It may find a few rows too many.
        near = (column.in_({key[at] for key in some}) for at, column in enumerate(columns))
        for found in connection.execute(select(part.table).where(*near).order_by(*columns)).mappings():
            if (key := tuple(found[column.name] for column in columns)) in some:
                yield key, dict(found)


def _sum(one: Decimal | None, other: Decimal | None) -> Decimal | None:
    return None if one is None or other is None else one + other


def _shown(value: object) -> str:
    if isinstance(value, Decimal):
        return f"{round(value, PLACES).normalize():f}"
    return "" if value is None else str(value)
