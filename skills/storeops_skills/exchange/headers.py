"""Finding a sheet's header row, the table that it holds, and each column's place."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from storeops import InvalidInput
from storeops_skills.exchange import words
from storeops_skills.exchange.layouts import INVENTORY, LAYOUTS, MOVEMENTS, ORDERS, PRODUCTS, SALES, STORES, Layout
from storeops_skills.exchange.report import Options, quoted
from storeops_skills.exchange.sheets import Sheet
from storeops_skills.exchange.systems import Export

_MAPPED = -1
_STANDS_FOR = {
    "barcode": "sku", "unit_price": "amount", "unit_cost": "cost", "store_price": "price", "case_price": "price",
    "case_cost": "cost",
}  # fmt: skip
_ASIDES = {"unit", "line_kind", "discount_amount"}
"""Stand-ins that many kinds of sheet have, and that so say nothing of which table it is."""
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
    export: Export | None = None
    fixed: Mapping[str, int] | None = None
    """Each column's place, where that is not for the headers' words to say."""
    location: str = ""
    """The file's name for the store that these columns are about."""
    needs: tuple[int, ...] = ()
    """A row is this table's only if it fills one of these places, and not the place that it `lacks`."""
    lacks: int | None = None
    is_uncounted: bool = False
    """Whether it may make a row of stock without a count."""

    @cached_property
    def cells(self) -> list[str]:
        return self.sheet.top[self.row - 1]

    @cached_property
    def claims(self) -> dict[str, list[tuple[int, int]]]:
        """For each column, the rank and place of every header that names it, the surest first."""
        if self.fixed is not None:
            return {column: [(_MAPPED, place)] for column, place in self.fixed.items()}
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

    def rivals(self, column: str) -> list[int]:
        """The places of the headers that name a column equally surely."""
        found = self.claims.get(column, [])
        return [place for rank, place in found if rank == found[0][0]]

    @cached_property
    def given(self) -> set[str]:
        """The columns that each row will have a value for, its own or a stand-in's."""
        given = {*self.places, *(_STANDS_FOR.get(column, column) for column in self.places)}
        has_store = self.options.store is not None or self.location
        if has_store and "store_id" in self.layout.columns and self.layout is not STORES:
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
        return self.layout not in (SALES, MOVEMENTS) and key <= self.given and bool(self._telling - key)

    @property
    def rank(self) -> tuple[bool, int, int]:
        complete = 0 if self.missing else len(self.layout.needed)
        return self.usable, complete, len(self._telling)

    @property
    def _telling(self) -> set[str]:
        telling = self.places.keys() - (_ASIDES & self.layout.stand_ins.keys())
        if self.layout is MOVEMENTS and (at := self.places.get("kind")) is not None:
            # Sales lines have a type too, with other values.
            kinds = {words.plain(cell) for cells in self.sheet.top[self.row :] for cell in cells[at : at + 1]}
            if kinds and not kinds & words.choices("movement_kind").keys():
                telling.discard("kind")
        return telling


def find_headers(
    readings: Sequence[Sheet], options: Options, by_location: Callable[[list[Header]], list[Header]]
) -> list[Header]:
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
    headers = by_location(_with_stock(best))
    _check(best, headers, {other.layout for other in candidates if other.rank == best.rank})
    return headers


def _with_stock(best: Header) -> list[Header]:
    if best.layout not in (PRODUCTS, INVENTORY):
        return [best]
    products, stock = replace(best, layout=PRODUCTS), replace(best, layout=INVENTORY)
    # In a list of products, a bare "quantity" may as well be the size of the pack.
    counts = replace(stock, named=best.named and best.layout is INVENTORY).places.keys() & _STOCK_COLUMNS
    describes = best.layout is PRODUCTS or products.places.keys() - (INVENTORY.kinds.keys() - _ASIDES)
    if not (counts and describes):
        return [best]
    # A price beside the products is the chain's, except in a stock list that names each row's store.
    listed_by_store = best.layout is INVENTORY and best.named and "store_id" in stock.places
    if listed_by_store and "store_price" not in stock.places:
        products = replace(products, ceded="price")
    else:
        stock = replace(stock, ceded="price")
    # A product with no stock figures is just a product.
    return [products, replace(stock, needs=tuple({*stock.places.values()} - {*products.places.values()}))]


def _check(best: Header, headers: list[Header], as_likely: set[Layout]) -> None:
    label = best.sheet.label
    for header in headers:
        if not header.usable:
            raise _unusable(header)
        for column in header.claims:
            if len(rivals := header.rivals(column)) > 1:
                first, second = (quoted(header.cells[place]) for place in rivals[:2])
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
