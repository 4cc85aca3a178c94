"""One sheet's import: each row checked against every table that it belongs to, and then written to them all."""

from storeops import InvalidInput
from storeops_skills.exchange.cells import NO_VALUE, Cells
from storeops_skills.exchange.headers import Header
from storeops_skills.exchange.known import Known
from storeops_skills.exchange.layouts import PRODUCTS
from storeops_skills.exchange.loader import Checked, Loader, Shared
from storeops_skills.exchange.locations import in_stores
from storeops_skills.exchange.movements import MovementNumbers
from storeops_skills.exchange.report import Ambiguous, BadCell, ImportReport, Problem, Remarks, quoted
from storeops_skills.exchange.rows import Rewriter, Rows
from storeops_skills.exchange.staging import Destination
from storeops_skills.exchange.system_rows import SystemRows
from storeops_skills.exchange.units import Units
from storeops_skills.exchange.variants import SharedNames


class SheetImport:
    def __init__(
        self, destination: Destination, headers: list[Header], report: ImportReport, numbers: MovementNumbers
    ) -> None:
        first = headers[0]
        self._report, self._options, self._label = report, first.options, first.sheet.label
        self._remarks = Remarks()
        known = Known(destination.connection, first.options.now)
        self._prices = known.prices
        store = first.options.store
        if store is not None and store not in known.zones and any(map(_takes_store, headers)):
            raise InvalidInput(f"--store names the unknown store {quoted(store)}. Import the stores first.")

        system = SystemRows(first.export) if first.export else None
        rewriter: Rewriter | None = system
        if not system and first.layout is PRODUCTS and "name" in first.places:
            rewriter = SharedNames(first)
        headers = in_stores(headers, known, _locations_named(headers, known), report.note)
        self._rows = rows = Rows(headers, known.skus, rewriter)
        units = Units(headers, known)
        units.survey(cells for _, cells in rows.data())
        shared = Shared(
            destination=destination,
            cells=Cells(first.options, rows.cells_of, first.sheet.separator),
            known=known,
            numbers=numbers,
            units=units,
            remark=self._remarks.add,
            names=system.variants.names if system and first.layout is not PRODUCTS else None,
        )
        defines = ["sku"] if first.layout is PRODUCTS else []
        self._loaders = [Loader(shared, header, defines) for header in headers]

    def run(self, progress_rows: int) -> None:
        for note in self._rows.notes():
            self._report.note(note)
        for count, (row, cells) in enumerate(self._rows.data(self._report.note, self._remarks.add), 1):
            for loader, checked in self._check(row, cells):
                if loader.write(cells, checked):
                    self._report.note(f"{self._label}, row {row}: replaces an earlier row of {loader.layout.name}.")
                self._report.rows[loader.layout.name] += 1
            if self._options.progress and count % progress_rows == 0:
                self._options.progress(self._label, count)
        for loader in self._loaders:
            loader.flush()
        for note in self._remarks.notes(self._label):
            self._report.note(note)
        self._report.price_changes += self._prices.changes

    def _check(self, row: int, cells: list[str]) -> list[tuple[Loader, Checked]]:
        accepted = []
        for loader in self._loaders:
            try:
                if any(cells[self._rows.width :]):
                    raise BadCell("it has more cells than the header. Quote text that holds the separator.")
                if _takes(loader.header, cells) and (checked := loader.check(row, cells)):
                    accepted.append((loader, checked))
            except BadCell as error:
                problem = Problem(self._label, row, _as_headed(loader.header, error.column), str(error))
                if isinstance(error, Ambiguous):
                    raise InvalidInput(f"{problem} Nothing was imported.") from None
                self._report.refuse(problem)
                return []
        return accepted


def _takes(header: Header, cells: list[str]) -> bool:
    if header.lacks is not None and cells[header.lacks].lower() not in NO_VALUE:
        return False
    return not header.needs or any(cells[place].lower() not in NO_VALUE for place in header.needs)


def _locations_named(headers: list[Header], known: Known) -> list[str]:
    place = headers[0].places.get("store_id")
    if place is None or not headers[0].export:
        return []
    return list(dict.fromkeys(cells[place] for _, cells in Rows(headers, known.skus).data() if cells[place]))


def _takes_store(header: Header) -> bool:
    return bool(header.export) or "store_id" in header.given - header.places.keys()


def _as_headed(header: Header, column: str) -> str:
    """A column under the file's own name for it."""
    return header.cells[header.places[column]] if column in header.places else column
