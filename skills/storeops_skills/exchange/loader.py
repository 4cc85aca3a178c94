"""Checking one table's share of each row, and handing it to the writers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Any

from sqlalchemy import delete, update

from storeops.sql import stamp
from storeops_skills.exchange.cells import DATES, MAX_CELL_CHARACTERS, Cells, unformatted
from storeops_skills.exchange.headers import Header
from storeops_skills.exchange.known import REFERENCES, Known
from storeops_skills.exchange.layouts import (
    INVENTORY,
    MOVEMENTS,
    ORDERS,
    PRODUCTS,
    PROMOTIONS,
    PURCHASES,
    SALES,
    stored_name,
)
from storeops_skills.exchange.movements import MovementNumbers
from storeops_skills.exchange.report import BadCell, Remark, quoted
from storeops_skills.exchange.sales import RETURNED, SalesLines
from storeops_skills.exchange.staging import Destination, Values
from storeops_skills.exchange.units import Units
from storeops_skills.exchange.writer import Writer
from storeops_skills.sql import tables

_MONEY = ("price", "store_price", "cost", "case_price", "case_cost", "amount", "unit_price", "unit_cost")

Checked = list[tuple[Writer, Values]]


@dataclass(frozen=True, kw_only=True)
class Shared:
    """What the loaders of one sheet have in common."""

    destination: Destination
    cells: Cells
    known: Known
    numbers: MovementNumbers
    units: Units
    remark: Remark
    names: Callable[[list[str]], list[str]] | None
    """What a row with no code calls its product."""


class Loader:
    def __init__(self, shared: Shared, header: Header, defines: Iterable[str]) -> None:
        """`defines` names the ids that another table's share of the same row brings."""
        self.header = header
        self.layout = layout = header.layout
        self._shared, self._destination, self._known = shared, shared.destination, shared.known
        self._sales = SalesLines(header, shared.remark) if layout is SALES else None
        given = header.given | (RETURNED.keys() if layout is SALES else set())
        parts = [replace(part, required=()) if header.is_uncounted else part for part in layout.parts]
        self._writers = [
            Writer(shared.destination, part, given, header.options.watch) for part in parts if given >= set(part.key)
        ]
        self._needed = [column for column in layout.needed if column in given]
        self._dates = [column for column in header.places if layout.kinds[column] in DATES]
        self._defines = {*defines, *(key[0] for part in layout.parts if len(key := part.key) == 1)}
        self._references = [column for column in REFERENCES if column in given - self._defines]
        self._columns = [(column, place, self._reader(column)) for column, place in header.places.items()]

    def check(self, row: int, cells: list[str]) -> Checked:
        """The rows to write for these cells, if any. Not written yet, as the rest of the line may be refused."""
        values, units, remark = self._read(cells), self._shared.units, self._shared.remark
        if not self._stand_in(values, cells) or (self._sales and not self._sales.complete(row, values)):
            return []
        for column in self._needed:
            # Comparing a decimal with text is slow.
            if not (value := values.get(column)) and value in (None, ""):
                raise BadCell("it is blank.", column)
        for column in self._references:
            self._known.require(column, values[column])
        if self.layout is PRODUCTS and not units.describe(row, cells, values, remark):
            return []
        if "unit" in self.layout.stand_ins and "sku" in values:
            units.convert(row, cells, values, remark)
        for column in self._dates:
            if moment := values[column]:
                values[column] = self._in_store(column, values)
                if self.layout is SALES and self._is_before_day_ends(moment, values["store_id"], cells):
                    values[column] -= timedelta(days=1)
        checked = [(writer, writer.row(values)) for writer in self._writers]
        if self.layout is ORDERS:
            _agree_with_earlier_lines(*checked[0])
        elif self.layout is PROMOTIONS:
            _check_terms(checked[0][1])
        elif self.layout is PURCHASES and values.get("from_store"):
            self._check_sender(values)
        return checked

    def write(self, cells: list[str], checked: Checked) -> bool:
        """True if it replaces an earlier row of the sheet."""
        is_repeated = self._is_repeated(cells, *checked[0])
        for writer, row in checked:
            if self.layout is MOVEMENTS and not self._shared.numbers.number(row):
                continue
            if self.layout is INVENTORY:
                row = self._shared.units.added_up(cells, row)
                if "price" in row:
                    self._mind_dated(row)
            if "price" in row:
                self._known.prices.see(row)
            writer.add(row)
        return is_repeated

    def _is_repeated(self, cells: list[str], writer: Writer, row: Values) -> bool:
        if self.layout is INVENTORY and (in_unit := self._shared.units.is_repeated(cells, row)) is not None:
            return in_unit
        return (
            not writer.part.summed and self.layout not in (ORDERS, MOVEMENTS) and writer.earlier(row) not in (None, row)
        )

    def flush(self) -> None:
        for writer in self._writers:
            writer.flush()

    def _reader(self, column: str) -> Callable[[str], Any]:
        cells, kind = self._shared.cells, self.layout.kinds[column]
        if column in _MONEY:
            return cells.money_reader(kind, self._known.has_whole_money)
        read = cells.reader(kind, *self._storage(column))
        if column == "sku":
            return lambda cell: read(cell if cell in self._known.skus else unformatted(cell))
        return read

    def _storage(self, column: str) -> tuple[Any, int]:
        """What a blank cell means in this column, and how long a cell may be."""
        for part in self.layout.parts:
            if (stored := part.table.c.get(stored_name(column))) is not None:
                blank = None if column in part.required else getattr(stored.default, "arg", None)
                is_text = self.layout.kinds[column] in ("id", "digits", "text", "reason")
                return blank, (is_text and getattr(stored.type, "length", None)) or MAX_CELL_CHARACTERS
        return None, MAX_CELL_CHARACTERS

    def _read(self, cells: list[str]) -> Values:
        values = {}
        for column, place, read in self._columns:
            try:
                values[column] = read(cells[place])
            except BadCell as error:
                error.column = column
                raise
        return values

    def _stand_in(self, values: Values, cells: list[str]) -> bool:
        """False for a row of a location that is left out."""
        known, options = self._known, self.header.options
        if "store_id" in self._needed and "store_id" not in self._defines:
            if not (named := values.get("store_id")):
                values["store_id"] = options.store
            elif named not in known.zones or options.locations or known.locations:
                if (store_id := known.store_named(named, options)) == "":
                    return False
                values["store_id"] = store_id or named
        is_new = "sku" in self._defines
        if sku := values.get("sku"):
            if not is_new and sku not in known.skus:  # Tills put whatever was scanned in this column.
                values["sku"] = known.sku_for(sku, "sku", by_label=True)
        elif values.get("barcode"):
            values["sku"] = known.sku_for(values["barcode"], "barcode", by_label=not is_new)
        elif self._shared.names and (names := self._shared.names(cells))[0]:
            values["sku"] = known.sku_named(names)
        if "store_price" in values:
            values["price"] = values["store_price"]
        return True

    def _check_sender(self, line: Values) -> None:
        if line["from_store"] not in self._known.zones or line["from_store"] == line["store_id"]:
            raise BadCell(f"{quoted(line['from_store'])} is not another known store.", "from_store")

    def _is_before_day_ends(self, moment: datetime, store_id: str, cells: list[str]) -> bool:
        """A bare date is a trading day already."""
        if (ends := self._known.day_ends.get(store_id)) is None:
            return False
        if moment.time() == time() and not (
            ":" in cells[self.header.places["date"]] and self._shared.cells.has_times()
        ):
            return False
        return (moment.astimezone(self._known.zones[store_id]) if moment.tzinfo else moment).time() < ends

    def _in_store(self, column: str, values: Values) -> Any:
        """A time with no offset is the store's. A day is the store's day at that time."""
        moment: datetime = values[column]
        is_day = self.layout.kinds[column] == "day"
        if is_day and not moment.tzinfo:
            return moment.date()
        store_id = values.get("store_id") or (self.layout is ORDERS and self._known.order_store(values["order_id"]))
        zone: tzinfo = self._known.zones[store_id] if store_id else moment.tzinfo or UTC
        try:
            local = moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
            return local.date() if is_day else stamp(local)
        except OverflowError:
            raise BadCell(f"{moment} is out of range.", column) from None

    def _mind_dated(self, row: Values) -> None:
        """Export shows today's price, so that is no change. A new one ends what has begun, but not what is to come."""
        key = {"store_id": row["store_id"], "sku": row["sku"]}
        if (held := self._known.dated.get((row["store_id"], row["sku"]))) is None:
            return
        if row["price"] in (held.plan.own_on(held.today), held.plan.own_regular_on(held.today)):
            row["price"] = held.plan.own
            return
        inventory, dated = tables.inventory, tables.dated_prices
        self._destination.update(inventory, update(inventory).filter_by(**key).values(special=None, special_until=None))
        self._destination.update(dated, delete(dated).filter_by(**key).where(dated.c.starts <= held.today))


def _agree_with_earlier_lines(writer: Writer, order: Values) -> None:
    """An order's lines share its details, which may be written on just one of them."""
    for column, earlier in (writer.earlier(order) or {}).items():
        if not order[column]:
            order[column] = earlier
        elif earlier and earlier != order[column]:
            raise BadCell(f"an earlier line of this order has {quoted(earlier)}.", column)


def _check_terms(promotion: Values) -> None:
    if promotion["ends"] < promotion["starts"]:
        raise BadCell("the promotion ends before it starts.", "ends")
    threshold, reduction = promotion.get("threshold"), promotion.get("reduction")
    if promotion.get("discount") is None and not (threshold and reduction and reduction <= threshold):
        raise BadCell("give a discount, or a threshold and a reduction that is no larger.", "discount")
