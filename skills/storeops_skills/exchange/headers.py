"""Finding a sheet's header row, the table that it holds, and each column's place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from storeops import InvalidInput
from storeops_skills.exchange import words
from storeops_skills.exchange.layouts import INVENTORY, LAYOUTS, MOVEMENTS, ORDERS, PRODUCTS, SALES, STORES, Layout
from storeops_skills.exchange.report import Options, quoted
from storeops_skills.exchange.sheets import Sheet

_MAPPED = -1
_STANDS_FOR = {"barcode": "sku", "unit_price": "amount", "unit_cost": "cost", "store_price": "price"}
_STOCK_COLUMNS = {"on_hand", "in_transit", "reorder_point", "listed", "store_price"}


class NoTable(InvalidInput):
    """Nothing says that a sheet is meant for us, so among others it is passed over."""


@dataclass(frozen=True)
class Header:
    """One row of a sheet, read as the header of one table."""

    sheet: Sheet
    row: int
    layout: Layout
    options: Options
    named: bool
    """Whether the user or the file's name chose the table."""
    ceded: str = ""
    """A column that belongs to the sheet's other table."""

    @cached_property
    def cells(self) -> list[str]:
        return self.sheet.top[self.row - 1]

    @cached_property
    def claims(self) -> dict[str, list[tuple[int, int]]]:
        """For each column, the rank and place of every header that names it, the surest first."""
        mapping = {words.plain(theirs): ours for theirs, ours in (self.options.mapping or {}).items()}
        claims: dict[str, list[tuple[int, int]]] = {}
        for place, cell in enumerate(self.cells):
            ours = mapping.get(words.plain(cell))
            match = words.column_for(cell, self.layout, self.named) if ours is None else (_MAPPED, ours)
            if match and match[1] in self.layout.kinds and match[1] != self.ceded:
                claims.setdefault(match[1], []).append((match[0], place))
        return {column: sorted(found) for column, found in claims.items()}

    @cached_property
    def places(self) -> dict[str, int]:
        return {column: found[0][1] for column, found in self.claims.items()}

    @cached_property
    def given(self) -> set[str]:
        """The columns that each row will have a value for, its own or a stand-in's."""
        given = {*self.places, *(_STANDS_FOR.get(column, column) for column in self.places)}
        if self.options.store is not None and "store_id" in self.layout.columns and self.layout is not STORES:
            given.add("store_id")
        return given

    @cached_property
    def missing(self) -> list[str]:
        return [column for column in self.layout.needed if column not in self.given]

    @property
    def usable(self) -> bool:
        """Complete, or enough to update rows that exist: their key and something more."""
        if not self.missing:
            return True
        key = set(self.layout.parts[0].key)
        if self.layout is ORDERS and {"quantity", "amount"} & self.given:
            key.add("sku")
        return self.layout not in (SALES, MOVEMENTS) and key <= self.given and bool(self.places.keys() - key)

    @property
    def rank(self) -> tuple[bool, int, int]:
        complete = 0 if self.missing else len(self.layout.needed)
        return self.usable, complete, len(self.places)


def find_headers(readings: Sequence[Sheet], options: Options) -> list[Header]:
    """The table that a sheet holds; or products and then inventory, where it holds both."""
    if options.table:
        named = [LAYOUTS[options.table]]
    else:
        named = next(filter(None, map(words.tables_named, readings[0].names)), [])
    candidates = [
        Header(sheet, row, layout, options, bool(named))
        for sheet in readings
        for row, cells in enumerate(sheet.top, 1)
        if any(cells)
        for layout in named or LAYOUTS.values()
    ]
    if not candidates:
        raise (InvalidInput if named else NoTable)(f"{readings[0].label} is empty.")
    best = max(candidates, key=lambda header: (header.rank, -header.row, len(header.cells)))
    if not best.places:
        best = max(candidates, key=lambda header: (len(header.cells), -header.row))
    headers = _with_stock(best)
    _check(best, headers, {other.layout for other in candidates if other.rank == best.rank})
    return headers


def _with_stock(best: Header) -> list[Header]:
    if best.layout not in (PRODUCTS, INVENTORY):
        return [best]
    products, stock = replace(best, layout=PRODUCTS), replace(best, layout=INVENTORY)
    # In a list of products, a bare "quantity" may as well be the size of the pack.
    counts = replace(stock, named=best.named and best.layout is INVENTORY).places.keys() & _STOCK_COLUMNS
    describes = best.layout is PRODUCTS or products.places.keys() - INVENTORY.kinds.keys()
    if not (counts and describes):
        return [best]
    # A price beside the products is the chain's, except in a stock list that names each row's store.
    listed_by_store = best.layout is INVENTORY and best.named and "store_id" in stock.places
    if listed_by_store and "store_price" not in stock.places:
        return [replace(products, ceded="price"), stock]
    return [products, replace(stock, ceded="price")]


def _check(best: Header, headers: list[Header], as_likely: set[Layout]) -> None:
    label = best.sheet.label
    for header in headers:
        if not header.usable:
            raise _unusable(header)
        for column, found in header.claims.items():
            if len(found) > 1 and found[0][0] == found[1][0]:
                first, second = (quoted(header.cells[place]) for _, place in found[:2])
                raise InvalidInput(
                    f"{label}, row {header.row}: {first} and {second} are both the column {column}. "
                    "Rename one, or choose with --map THEIRS=ours."
                )
    if as_likely - {header.layout for header in headers}:
        names = " or ".join(name for name, layout in LAYOUTS.items() if layout in as_likely)
        raise InvalidInput(f"{label} may hold {names}. Say which with --table.")


def _unusable(header: Header) -> InvalidInput:
    label, found = header.sheet.label, ", ".join(map(quoted, filter(None, header.cells[:20])))
    if header.missing == ["store_id"] and header.layout is not STORES:
        return InvalidInput(f"{label} has no column store_id. Say whose {header.layout.name} it is with --store.")
    if header.named or (header.options.mapping and len(header.places) > 1):
        return InvalidInput(
            f"{label}, row {header.row}: the {header.layout.name} table needs the columns "
            f"{', '.join(header.missing)}. Found {found}. Rename a header with --map THEIRS=ours"
            + (", or give --store." if "store_id" in header.missing else ", or name another --table.")
        )
    return (InvalidInput if len(header.places) > 1 else NoTable)(
        f"{label} has the headers of no table. Found {found}. Give --table, and --map THEIRS=ours for each header."
    )
