"""An import: every sheet of every file, stored in one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, select

from storeops import InvalidInput
from storeops.sql import Database
from storeops_skills.exchange import words
from storeops_skills.exchange.headers import Header, NoTable, find_headers
from storeops_skills.exchange.layouts import BATCHES, INVENTORY, LAYOUTS, PRODUCTS, PROMOTIONS
from storeops_skills.exchange.locations import bracketed_headers, system_headers
from storeops_skills.exchange.movements import MovementNumbers
from storeops_skills.exchange.report import ImportReport, Options, quoted
from storeops_skills.exchange.sheet_import import SheetImport
from storeops_skills.exchange.sheets import SUFFIXES, read_file
from storeops_skills.exchange.staging import Destination, Staging
from storeops_skills.exchange.systems import recognise
from storeops_skills.sql import tables
from storeops_skills.sql.batches import trim_all
from storeops_skills.sql.portable import upsert

TIMEOUT_SECONDS = 3600
PROGRESS_ROWS = 20_000


class _DryRun(Exception):
    """Raised to roll a finished import back."""


def import_into(database: Database, path: Path, options: Options) -> ImportReport:
    report = ImportReport(options.dry_run)
    sheets = plan(path, options, report)
    if database.is_sqlite:
        _import_by_staging(database, sheets, report)
        return report
    with suppress(_DryRun), importing(database) as connection:
        load(connection, sheets, report)
        if options.dry_run:
            raise _DryRun
    return report


def _import_by_staging(database: Database, sheets: list[list[Header]], report: ImportReport) -> None:
    with database.connect(TIMEOUT_SECONDS) as connection:
        try:
            staging = Staging(connection, (header for headers in sheets for header in headers))
            _read(staging, sheets, report)
            if not report.dry_run:
                staging.drop_stand_ins()
                with database.transaction_on(connection, TIMEOUT_SECONDS):
                    _count(connection, tables.IMPORTS)
                    staging.copy_over(_import_no(connection))
                    _trim_batches(connection, report)
                    _announce(connection, report)
        finally:
            connection.invalidate()  # Its temporary tables go with it.


@contextmanager
def importing(database: Database) -> Iterator[Connection]:
    """A transaction that holds the import counter, so that imports take turns and each has a number."""
    with database.transaction(TIMEOUT_SECONDS) as connection:
        _count(connection, tables.IMPORTS)
        yield connection


def _count(connection: Connection, name: str) -> None:
    counters = tables.counters
    one_more = upsert(connection, counters, lambda _: {"value": counters.c.value + 1})
    connection.execute(one_more, {"name": name, "value": 1})


def plan(path: Path, options: Options, report: ImportReport) -> list[list[Header]]:
    """Each sheet's headers, in an order in which rows come after those that they refer to."""
    _check_options(options)
    sheets, strangers = [], []
    for file in _files(path, report):
        for readings in read_file(file, options.encoding):
            try:
                if export := recognise(readings, options):
                    report.recognise(export.sheet.label, export.system.name)
                sheets.append(system_headers(export) if export else find_headers(readings, options, bracketed_headers))
            except NoTable as error:
                strangers.append(error)
                report.note(f"{readings[0].label}: skipped, as it holds none of the tables.")
    if not sheets:
        raise strangers[0] if strangers else InvalidInput(f"{path} holds no CSV, TSV or Excel table.")
    seen = {words.plain(cell) for headers in sheets for cell in headers[0].cells}
    for theirs in options.mapping or {}:
        if words.plain(theirs) not in seen:
            raise InvalidInput(f"--map names the header {quoted(theirs)}, which {path.name} does not have.")
    return sorted(sheets, key=lambda headers: list(LAYOUTS).index(headers[0].layout.name))


def load(connection: Connection, sheets: list[list[Header]], report: ImportReport) -> None:
    _read(Destination(connection, _import_no(connection)), sheets, report)
    _trim_batches(connection, report)
    _announce(connection, report)


def _import_no(connection: Connection) -> int:
    number: int = connection.execute(select(tables.counters.c.value).filter_by(name=tables.IMPORTS)).scalar_one()
    return number


def _read(destination: Destination, sheets: list[list[Header]], report: ImportReport) -> None:
    numbers = MovementNumbers(destination)
    for headers in sheets:
        SheetImport(destination, headers, report, numbers).run(PROGRESS_ROWS)
        if report.invalid and not headers[0].options.skip_invalid:
            raise _refusal(report, "Correct them, or leave them out with --skip-invalid.")
    numbers.drop_replaced()
    if report.invalid and not report.rows:
        raise _refusal(report, "No row is valid.")


def _trim_batches(connection: Connection, report: ImportReport) -> None:
    """What the tills sold came off the earliest batches. Batches that came with the stock are kept as given."""
    if INVENTORY.name in report.rows and BATCHES.name not in report.rows and (trimmed := trim_all(connection)):
        report.note(f"Products whose earliest batches were lowered to what is on hand: {trimmed}.")


def _announce(connection: Connection, report: ImportReport) -> None:
    """Tell the workers, and the planner, that there are new rows."""
    if report.rows.keys() & {PRODUCTS.name, PROMOTIONS.name}:
        _count(connection, tables.CATALOGUE)
    if connection.dialect.name == "postgresql":
        # Until it has counted the new rows, the planner picks plans fit for empty tables.
        for table in {part.table for name in report.rows for part in LAYOUTS[name].parts}:
            connection.exec_driver_sql(f"ANALYZE {table.name}")


def _refusal(report: ImportReport, advice: str) -> InvalidInput:
    return InvalidInput(
        "\n".join([*report.list_problems(), f"Nothing was imported. Invalid rows: {report.invalid}. {advice}"])
    )


def _files(path: Path, report: ImportReport) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif not path.is_dir():
        raise InvalidInput(f"There is no file or folder {path}.")
    else:
        # Excel leaves a ~$ file beside each workbook that is open.
        for file in sorted(file for file in path.iterdir() if not file.name.startswith((".", "~$"))):
            if file.is_file() and file.suffix.lower() in SUFFIXES:
                yield file
            else:
                report.note(f"{file.name}: skipped, as it is not a CSV, TSV or Excel file.")


def _check_options(options: Options) -> None:
    if options.table is not None and options.table not in LAYOUTS:
        raise InvalidInput(f"There is no table {quoted(options.table)}. Choose from {', '.join(LAYOUTS)}.")
    layouts = [LAYOUTS[options.table]] if options.table else list(LAYOUTS.values())
    for ours in (options.mapping or {}).values():
        if ours and not any(ours in layout.kinds for layout in LAYOUTS.values()):
            columns = dict.fromkeys(column for layout in layouts for column in layout.kinds)
            raise InvalidInput(f"--map names the unknown column {quoted(ours)}. Choose from {', '.join(columns)}.")
