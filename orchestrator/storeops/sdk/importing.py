"""How a pack lets the console load a file into its tables."""

from collections.abc import Mapping, Sequence
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Literal, Protocol

from storeops.core.frozen import Frozen


class ImportChoices(Frozen):
    """What a person says about a file. Whatever is left out, the importer works out."""

    table: str | None = None
    store: str | None = None
    mapping: dict[str, str] = {}
    """From a header to one of our columns, or to "" to leave it unread."""
    locations: dict[str, str] = {}
    encoding: str = "utf-8"
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal: Literal["point", "comma"] | None = None
    skip_invalid: bool = False


class ColumnReading(Frozen):
    header: str
    read_as: list[str]
    samples: list[str]


class SheetReading(Frozen):
    label: str
    tables: list[str]
    """Empty if it could not be told."""
    columns: list[ColumnReading]


class CellChange(Frozen):
    row: str
    column: str
    before: str
    after: str


class TableChange(Frozen):
    table: str
    added: int
    changed: int
    unchanged: int
    cells: list[CellChange]
    """The first of the values that would be replaced."""


class ImportPreview(Frozen):
    sheets: list[SheetReading]
    changes: list[TableChange] = []
    notes: list[str] = []
    problems: list[str] = []
    invalid: int = 0
    refusal: str | None = None
    """Why it cannot be loaded as it is."""


class Importer(Protocol):
    @property
    def tables(self) -> Mapping[str, Sequence[str]]:
        """Each table's columns."""

    @property
    def chinese(self) -> Traversable:
        """A TOML file that gives its messages, and the names of its tables and columns, in Chinese."""

    def preview(self, file: Path, choices: ImportChoices) -> ImportPreview:
        """Stores nothing."""

    def load(self, file: Path, choices: ImportChoices, user_id: str) -> int:
        """All or nothing, and logged. Returns the number of rows, or raises `InvalidInput`."""
