"""A workbook's visible sheets as rows of values, without paying for the empty space between its cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from storeops import InvalidInput

MAX_EMPTY_CELLS = 5_000_000
"""In an xlsx file, beyond ten for each filled cell. The parser keeps each sheet's whole rectangle in memory."""

_ERROR_TYPE = re.compile(rb' t="e"(?=[^<>]*>)')
_FILLED = re.compile(rb"""<(?:\w+:)?c(?=[\s>])(?:[^<>]*?\sr=["']([A-Za-z]{1,9})(\d{1,12}))?[^<>]*+(?<!/)>(?!</)""")
_ROW = re.compile(rb"""<(?:\w+:)?row(?=[\s>])(?:[^<>]*?\sr=["'](\d{1,12}))?""")
_CELL = re.compile(rb"<(?:\w+:)?c[\s>/]")
_XLS_MARK = b"\xd0\xcf\x11\xe0"

Values = Callable[[], Iterable[Iterable[object]]]


def visible_sheets(path: Path, limit: Callable[[int], None]) -> list[tuple[str, Values]]:
    """The name and rows of each that holds anything. `limit` is told the unpacked size first."""
    try:
        with path.open("rb") as file:
            if file.read(len(_XLS_MARK)) == _XLS_MARK:
                return _xls(path)
        with CalamineWorkbook.from_filelike(_unpacked(path, limit)) as book:
            shown = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
            return [(sheet.name, sheet.iter_rows) for sheet in map(book.get_sheet_by_name, shown) if sheet.height]
    except (CalamineError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: Exception) -> InvalidInput:
    return InvalidInput(f"{path.name} cannot be read as a workbook: {error}. Save it again as xlsx or CSV.")


def _unpacked(path: Path, limit: Callable[[int], None]) -> IO[bytes]:
    """An xlsx file whose error cells, such as #REF!, are text. The parser would give them as blanks."""
    copy, room = io.BytesIO(), MAX_EMPTY_CELLS
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(copy, "w") as stored:
        limit(sum(entry.file_size for entry in archive.infolist()))
        for name in archive.namelist():
            part = archive.read(name)
            filled, height, width = _extent(part) if b"sheetData" in part else (0, 0, 0)
            if (room := room + 10 * filled - height * width) < 0:
                raise InvalidInput(
                    f"{path.name}: the cells of {PurePosixPath(name).stem} reach row {height} and column "
                    f"{_letters(width)}, and nearly all are empty. Ctrl+End finds the stray one: delete it."
                )
            stored.writestr(name, _ERROR_TYPE.sub(b' t="str"', part))
    copy.seek(0)
    return copy


def _extent(sheet: bytes) -> tuple[int, int, int]:
    """How many cells are filled, and the last row and column that they reach."""
    filled, rows, columns = 0, set(), set()
    for cell in _FILLED.finditer(sheet):
        filled += 1
        columns.add(cell[1])
        rows.add(cell[2])
    height = max(map(int, filter(None, rows)), default=0)
    width = max(map(_column_number, filter(None, columns)), default=0)
    if None in columns:  # A cell need not give its place, and then follows the one before it.
        _, *pieces = _ROW.split(sheet)
        row = 0
        for number in pieces[::2]:
            row = int(number) if number else row + 1
            height = max(height, row)
        width += max((len(_CELL.findall(cells)) for cells in pieces[1::2]), default=0)
    return filled, height, width


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def _xls(path: Path) -> list[tuple[str, Values]]:
    """xlrd keeps each row only as long as it is, and tells a formula's error from a blank."""
    import xlrd

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE and 1 <= cell.value < 2_900_000:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment if cell.value % 1 else moment.date()
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "#VALUE!")
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def rows(sheet: Any) -> Iterator[Iterable[object]]:
        return (map(value, row) for row in sheet.get_rows())

    try:
        book = xlrd.open_workbook(path, ragged_rows=True, logfile=io.StringIO())
    except Exception as error:  # It may raise anything at all for a damaged file.
        raise _unreadable(path, error) from error
    return [(sheet.name, partial(rows, sheet)) for sheet in book.sheets() if sheet.nrows and not sheet.visibility]
