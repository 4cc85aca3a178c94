"""What an import is asked to do, and what it did."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from storeops_skills.exchange.layouts import Part

MAX_LISTED = 100
_ROWS_IN_A_REMARK = 5

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]
Progress = Callable[[str, int], None]
"""Told a file's name and how many of its rows have been read."""
Remark = Callable[[int, str], None]
"""Told a row's number and what was done with it."""
Watch = Callable[[Part, Sequence[dict[str, Any]]], None]
"""Shown each batch of rows on its way into a table."""


@dataclass(frozen=True, kw_only=True)
class Options:
    table: str | None = None
    store: str | None = None
    mapping: Mapping[str, str] | None = None
    locations: Mapping[str, str] | None = None
    encoding: str = "utf-8"
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    dry_run: bool = False
    skip_invalid: bool = False
    progress: Progress | None = None
    watch: Watch | None = None
    now: datetime = field(default_factory=partial(datetime.now, UTC))
    """Says which special prices are running."""


@dataclass(frozen=True)
class Problem:
    """Why a row was refused. Rows are numbered as a spreadsheet shows them."""

    file: str
    row: int
    column: str
    reason: str

    def __str__(self) -> str:
        column = f", column {self.column}" if self.column else ""
        return f"{self.file}, row {self.row}{column}: {self.reason}"


@dataclass(frozen=True)
class PriceChange:
    sku: str
    store_id: str | None
    """None for the chain's price."""
    before: Decimal | None
    after: Decimal | None


@dataclass
class ImportReport:
    """`problems` and `notes` hold the first 100 each; `invalid` counts every refused row."""

    dry_run: bool = False
    rows: Counter[str] = field(default_factory=Counter)
    """Rows accepted, by table."""
    invalid: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was passed over: title and total rows, unread columns, other files."""
    price_changes: list[PriceChange] = field(default_factory=list)
    systems: dict[str, str] = field(default_factory=dict)
    """By file, the shop system's layout that it was read as."""

    def recognise(self, label: str, system: str) -> None:
        self.systems[label] = system
        self.note(f"{label}: read as a {system}.")

    def refuse(self, problem: Problem) -> None:
        self.invalid += 1
        if len(self.problems) < MAX_LISTED:
            self.problems.append(problem)

    def note(self, text: str) -> None:
        if len(self.notes) < MAX_LISTED:
            self.notes.append(text)

    def list_problems(self) -> list[str]:
        more = self.invalid - len(self.problems)
        return [*map(str, self.problems), *([f"… and {more} more."] if more else [])]

    def __str__(self) -> str:
        counts = ", ".join(f"{table} {count}" for table, count in self.rows.items()) or "none"
        lines = [*self.notes, *self.list_problems()]
        if self.invalid:
            lines.append(f"Invalid rows skipped: {self.invalid}.")
        lines.append(f"Dry run, nothing stored. Rows: {counts}." if self.dry_run else f"Rows imported: {counts}.")
        return "\n".join(lines)


class Remarks:
    """What was done to many rows alike, so that the report says it once."""

    def __init__(self) -> None:
        self._rows: dict[str, list[int]] = {}

    def add(self, row: int, text: str) -> None:
        rows = self._rows.setdefault(text, [])
        if row not in rows[-1:]:
            rows.append(row)

    def notes(self, label: str) -> Iterator[str]:
        for text, rows in self._rows.items():
            more = f" and {len(rows) - _ROWS_IN_A_REMARK:,} more" if len(rows) > _ROWS_IN_A_REMARK else ""
            yield f"{label}, row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:_ROWS_IN_A_REMARK]))}{more}: {text}."


class BadCell(ValueError):
    """A reason to refuse one row."""

    def __init__(self, reason: str, column: str = "") -> None:
        super().__init__(reason)
        self.column = column


class Ambiguous(BadCell):
    """A reason to stop even under `skip_invalid`, which would drop the 1st to 12th of each month."""


def quoted(text: str) -> str:
    """A cell as a message shows it: short, and with no control characters."""
    return repr(text if len(text) <= 40 else text[:40] + "…")
