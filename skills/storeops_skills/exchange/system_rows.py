"""A system's rows, rewritten in place as one whole product, count or sale each."""

import html
import re
from collections.abc import Iterable
from contextlib import suppress

from storeops_skills.exchange.cells import MAX_CELL_CHARACTERS
from storeops_skills.exchange.formulas import unescape
from storeops_skills.exchange.report import Remark
from storeops_skills.exchange.spellings import date_readings
from storeops_skills.exchange.systems import Export
from storeops_skills.exchange.variants import Variants

_TAG = re.compile(r"</?[A-Za-z!][^<>]*>|\\n")
_FIGURES = ("on_hand", "in_transit", "reorder_point")


class SystemRows:
    def __init__(self, export: Export) -> None:
        self._export, self._system = export, export.system
        self.variants = Variants(export)
        everywhere = [export.sources, *export.locations.values()]
        self._alternatives = [places for sources in everywhere for places in sources.values() if len(places) > 1]
        self._figures = [at for sources in everywhere for column in _FIGURES for at in sources.get(column, ())]
        self._own_prices = [sources["store_price"][-1] for sources in everywhere if "store_price" in sources]
        self._switches = [found for name in export.locations or [""] if (found := export.switches(name))]
        self._at = {column: places[-1] for column, places in export.sources.items()}
        self._skipped = [
            (place, {value.casefold() for value in rule["values"]}, rule["reason"])
            for rule in self._system.skipped
            for place in export.places(rule["header"])
        ]
        self._sale = {end: at for end, header in self._system.sale.items() for at in export.places(header)}
        self._time = export.places(self._system.time)
        self.reads = {
            *self.variants.reads, *self._time, *self._sale.values(), *(rule[0] for rule in self._skipped),
            *(at for places in (*self._alternatives, *self._switches) for at in places),
        }  # fmt: skip

    def survey(self, rows: Iterable[list[str]]) -> None:
        if self._system.item:
            for cells in rows:
                self.variants.see(cells, is_sold=not self._reason_to_skip(cells))

    def rewrite(self, row: int, cells: list[str], remark: Remark) -> bool:
        if reason := self._reason_to_skip(cells):
            remark(row, f"skipped {reason}")
            return False
        if self.variants.is_filler(cells):
            remark(row, "skipped rows that only add a picture or a part to the item above")
            return False
        self.variants.inherit(cells)
        for place in self._figures:
            if cells[place].casefold() in self._system.blank:
                cells[place] = ""
        for places in self._alternatives:
            cells[places[-1]] = next(filter(None, (cells[place] for place in places)), "")
        self.variants.identify(row, cells, remark)
        self._tidy(cells)
        self._price(row, cells, remark)
        # All are read before any is written, as the locations share some.
        listed = {
            [*switches][-1]: not any(unescape(cells[at]).casefold() in off for at, off in switches.items())
            for switches in self._switches
        }
        for place, is_listed in listed.items():
            cells[place] = str(is_listed)
        return True

    def _reason_to_skip(self, cells: list[str]) -> str | None:
        for place, values, reason in self._skipped:
            if cells[place].partition(",")[0].casefold() in values:
                return reason
        return None

    def _tidy(self, cells: list[str]) -> None:
        if (place := self._at.get("category")) is not None:
            paths = re.split(r"(?<!\\),", cells[place]) if self._system.has_category_lists else [cells[place]]
            deepest = max(paths, key=lambda path: path.count(">"))
            cells[place] = html.unescape(deepest.rpartition(">")[2].replace("\\,", ",").strip())
        if (place := self._at.get("description")) is not None and self._system.is_html:
            cells[place] = " ".join(html.unescape(_TAG.sub(" ", cells[place])).split())[:MAX_CELL_CHARACTERS]
        for place in self._time:
            if cells[place] and "date" in self._at and ":" not in cells[self._at["date"]]:
                with_time = f"{cells[self._at['date']]} {cells[place]}"
                if date_readings(with_time):
                    cells[self._at["date"]] = with_time

    def _price(self, row: int, cells: list[str], remark: Remark) -> None:
        """A store keeps a price of its own only where it differs from the chain's, and holds today."""
        for place in self._own_prices:
            if cells[place] and "price" in self._at and cells[place] == cells[self._at["price"]]:
                cells[place] = ""
            elif cells[place] and self._system.sale:
                if self._is_running(cells):
                    remark(row, "sale prices are the store's own until an import finds them ended")
                else:
                    remark(row, "left out sale prices that do not hold today")
                    cells[place] = ""

    def _is_running(self, cells: list[str]) -> bool:
        today, order = self._export.options.now.date(), self._export.options.date_order
        days = {"starts": today, "ends": today}
        for end, place in self._sale.items():
            readings = date_readings(cells[place])
            with suppress(StopIteration):
                days[end] = (readings.get(order or "") or next(iter(readings.values()))).date()
        return days["starts"] <= today <= days["ends"]
