"""Rows that count a product in another unit than its own."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal

from storeops_skills.exchange.cells import NO_VALUE, bounded
from storeops_skills.exchange.headers import Header
from storeops_skills.exchange.known import Known
from storeops_skills.exchange.layouts import INVENTORY, PRODUCTS
from storeops_skills.exchange.packs import read_packs, sizes_of, written
from storeops_skills.exchange.report import BadCell, Remark, quoted
from storeops_skills.exchange.staging import Values
from storeops_skills.exchange.words import tables_named
from storeops_skills.language.units import MEASURES, base_units_in, singular
from storeops_skills.records import Product

_COUNTS = ("on_hand", "in_transit", "reorder_point", "quantity", "received", "returned_quantity")
_PIECES = {"", "pc", "pcs", "piece", "each", "ea", "unit", "个"}
_ONE = Decimal(1)
_UNKNOWN = Product(sku="", name="")


class Units:
    """One sheet's. Which of a product's units is its own depends on all its rows, so they are seen first."""

    def __init__(self, headers: Sequence[Header], known: Known) -> None:
        self._known = known
        self._at = {column: place for header in reversed(headers) for column, place in header.places.items()}
        first = headers[0]
        self._has_stock = headers[-1].layout is INVENTORY
        is_stock_list = self._has_stock and (
            "name" not in self._at
            or first.options.table == INVENTORY.name
            or (not first.options.table and tables_named(first.sheet.names[0]) == [INVENTORY])
        )
        self._describes = first.layout is PRODUCTS and not is_stock_list
        self._codes = [self._at[column] for column in ("sku", "barcode") if column in self._at]
        self._case = "case" if "packs" not in self._at or headers[0].cells[self._at["packs"]].isascii() else "箱"
        self._units: dict[str, tuple[str, ...]] = {}
        self._packs: dict[str, dict[str, Decimal]] = {}
        self._counted: dict[tuple[str, str], dict[str, Values]] = {}

    def survey(self, rows: Iterable[list[str]]) -> None:
        for cells in rows if "unit" in self._at else ():
            code, unit = self._code(cells), self._unit(cells)
            seen = self._units.get(code, ())
            if unit and unit not in seen and singular(unit) not in map(singular, seen):
                self._units[code] = (*seen, unit)
            if "packs" in self._at and cells[self._at["packs"]]:
                with suppress(BadCell):  # It is refused when its row is read.
                    self._packs.setdefault(code, {}).update(self._declared(cells))

    def describe(self, row: int, cells: list[str], product: Values, remark: Remark) -> bool:
        """Complete a product's packs and prices. False if the row is a pack's, which leaves the product as it is."""
        units = self._units.get(self._code(cells), ())
        own, size = self._measure(cells, product["sku"])
        if size != 1 and (len(units) > 1 or not self._is_measure(cells, own)):
            remark(row, "a pack's own name, price and barcode are not kept")
            return False
        if "packs" in product:
            packs = own.packs if len(units) > 1 else self._declared(cells) if product["packs"] else {}
            product["packs"] = written(
                {n: s for n, s in packs.items() if singular(n) != singular(product.get("unit", ""))}
            )
        if own.unit and (size != 1 or len(units) > 1 or not self._describes):
            product["unit"] = own.unit
        for column in ("price", "cost"):
            if product.get(column) is not None:
                product[column] = product[column] if size == 1 else product[column] / size
            elif (whole := product.get(f"case_{column}")) is not None:
                product[column] = whole / self._case_size(product, f"case_{column}")
            else:
                product.setdefault(column, None)
        return True

    def convert(self, row: int, cells: list[str], values: Values, remark: Remark) -> None:
        """Put a row's quantities in its product's own unit."""
        if "unit" not in self._at:
            return
        own, size = self._measure(cells, values["sku"])
        if size == 1:
            return
        remark(row, "quantities were converted to each product's own unit")
        for column in _COUNTS:
            if values.get(column):
                values[column] = bounded(values[column] * size)
        if values.get("price") and self._is_measure(cells, own):
            values["price"] /= size
        elif "price" in values and "on_hand" in values:  # A case's price says nothing of one bottle's.
            values["price"] = self._known.prices.stored(values["store_id"], values["sku"])

    def added_up(self, cells: list[str], stock: Values) -> Values:
        """A stock row with the product's earlier rows in other units, if the sheet has any."""
        if len(self._units.get(self._code(cells), ())) < 2:
            return stock
        own = singular(self._measure(cells, stock["sku"])[0].unit)
        rows = self._counted.setdefault((stock["store_id"], stock["sku"]), {})
        rows[singular(self._unit(cells)) or own] = stock
        total = dict(rows.get(own, stock))
        for column in total.keys() & {"on_hand", "in_transit"}:
            total[column] = sum(each[column] for each in rows.values())
        return total

    def is_repeated(self, cells: list[str], stock: Values) -> bool | None:
        """Whether a stock row replaces one in the same unit. None where the product has just one."""
        if len(self._units.get(self._code(cells), ())) < 2:
            return None
        return singular(self._unit(cells)) in self._counted.get((stock["store_id"], stock["sku"]), ())

    def _measure(self, cells: list[str], sku: str) -> tuple[Product, Decimal]:
        """The product with its own unit, and how many of that the row's unit holds."""
        code, unit = self._code(cells), self._unit(cells)
        units = self._units.get(code, ())
        stored = self._known.units.get(sku, _UNKNOWN) if "unit" in self._at else _UNKNOWN
        if len(units) < 2 and (not unit or not stored.unit or stored.unit == unit):
            return stored, _ONE
        own = self._own(stored, units, self._packs.get(code, {}))
        size = _size(own, unit, is_alone=len(units) == 1)
        if size is None:
            raise BadCell(
                f"{quoted(sku)} is kept in the unit {quoted(own.unit)}, and nothing says how many one {quoted(unit)} "
                f"holds. Give it the pack {unit}=NUMBER in the products, or write this row in {own.unit}.",
                "unit",
            )
        return own, size

    def _own(self, stored: Product, units: tuple[str, ...], declared: dict[str, Decimal]) -> Product:
        kept = stored.model_copy(update={"packs": stored.packs | declared})
        pack_names = set(map(singular, kept.packs))
        if stored.unit and (
            not self._describes
            or singular(stored.unit) in map(singular, units)
            or set(map(singular, units)) <= pack_names - set(map(singular, declared))
            or (self._has_stock and all(_size(kept, unit, is_alone=False) for unit in units))
        ):
            return kept
        # A list of products may change a product's unit.
        unit = next((unit for unit in units if singular(unit) not in pack_names), units[0])
        return kept.model_copy(update={"unit": unit})

    def _case_size(self, product: Values, column: str) -> Decimal:
        stored = self._known.units.get(product["sku"], _UNKNOWN)
        packs = sizes_of(product["packs"]) if "packs" in product else stored.packs
        size = base_units_in(Product(sku="", name="", packs=packs), "case")
        if size is None and len(packs) != 1:
            raise BadCell("nothing says how many a case holds. Add a column packs, such as case=24.", column)
        return size or next(iter(packs.values()))

    def _declared(self, cells: list[str]) -> dict[str, Decimal]:
        """A bare size is that of the pack named beside it, or else a case's."""
        name = cells[self._at["pack_unit"]] if "pack_unit" in self._at else ""
        return sizes_of(read_packs(cells[self._at["packs"]]), name.replace("=", "").replace("|", "") or self._case)

    def _is_measure(self, cells: list[str], own: Product) -> bool:
        return singular(self._unit(cells)) in MEASURES and singular(own.unit) in MEASURES

    def _code(self, cells: list[str]) -> str:
        return next((cells[place] for place in self._codes if cells[place]), "")

    def _unit(self, cells: list[str]) -> str:
        unit = cells[self._at["unit"]] if "unit" in self._at else ""
        return "" if unit.lower() in NO_VALUE else unit


def _size(product: Product, unit: str, *, is_alone: bool) -> Decimal | None:
    """In a message a 件 may pass for a bottle. A file that has both means two things by them."""
    size, word, own = base_units_in(product, unit), singular(unit), singular(product.unit)
    is_sure = word in ("", own, *MEASURES, *map(singular, product.packs)) or {word, own} <= _PIECES
    if size == 1 and not is_sure:
        # Nor does it where the product has a case, which is what wholesalers mean by it.
        return size if is_alone and not (word == "件" and product.packs) else None
    return _ONE if size is None and is_alone and word in _PIECES and own not in MEASURES else size
