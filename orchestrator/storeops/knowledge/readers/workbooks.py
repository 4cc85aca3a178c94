"""A workbook's cells as they are shown, row by row, so that the space between cells costs no memory."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

from storeops.core.errors import InvalidInput
from storeops.knowledge.readers.number_formats import shown
from storeops.knowledge.readers.rows import Row

MAX_CELLS = 5_000_000
"""In a workbook, counting each empty row, and the empty cells to the left of a row's last."""

_TABLE, _TEXT, _STYLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text", "style"))

Sheets = Iterator[tuple[str, Iterable[list[str]]]]


def visible_sheets(content: bytes) -> list[tuple[str, list[Row]]]:
    """Each one's name, and its rows that hold anything."""
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            sheets = _ods(archive.read("content.xml")) if "content.xml" in archive.namelist() else _xlsx(content)
    else:
        sheets = _xls(content)
    found: list[tuple[str, list[Row]]] = []
    cells = 0
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of features that openpyxl could not save.
        for name, rows in sheets:
            found.append((name, []))
            for line, row in enumerate(rows, 1):
                if (cells := cells + (len(row) or 1)) > MAX_CELLS:
                    raise InvalidInput(f"by row {line} of {name} it spans over {MAX_CELLS:,} cells. Split it.")
                if any(row):
                    found[-1][1].append((line, row))
    return found


def _xlsx(content: bytes) -> Sheets:
    from openpyxl import load_workbook

    def text(cell: Any) -> str:
        if cell.value is None or not cell.has_style:
            return shown(cell.value, "General")
        return "" if cell.font.strike else shown(cell.value, cell.number_format)

    for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Or every row would be padded to the size that the file claims.
            yield sheet.title, (list(map(text, row)) for row in sheet.iter_rows())


def _xls(content: bytes) -> Sheets:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())

    def text(cell: Any) -> str:
        if cell.value == "" or book.font_list[(style := book.xf_list[cell.xf_index]).font_index].struck_out:
            return ""
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return shown(moment.time() if cell.value < 1 else moment, "")
        value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
        return shown(value, book.format_map[style.format_key].format_str or "General")

    for sheet in book.sheets():
        if not sheet.visibility:
            yield sheet.name, (list(map(text, row)) for row in sheet.get_rows())


def _ods(content: bytes) -> Sheets:
    """The file holds each cell's text as it is shown."""
    root = ElementTree.fromstring(content)
    hidden = {
        style.get(f"{_STYLE}name")
        for style in root.iter(f"{_STYLE}style")
        if style.find(f"*[@{_TABLE}display='false']") is not None
    }
    for sheet in root.iter(f"{_TABLE}table"):
        if sheet.get(f"{_TABLE}style-name") not in hidden:
            yield sheet.get(f"{_TABLE}name", ""), _ods_rows(sheet)


def _ods_rows(sheet: ElementTree.Element) -> Iterator[list[str]]:
    """Empty rows and cells repeat to the sheet's edge, so they are counted only where something follows."""
    rows_skipped = 0
    for row in sheet.iter(f"{_TABLE}table-row"):
        cells: list[str] = []
        skipped = 0
        for cell in row:
            if text := "\n".join(map(_ods_text, cell.findall(f"{_TEXT}p"))):
                cells += [""] * min(skipped, MAX_CELLS) + [text] * _repeats(cell, "columns")
            skipped = 0 if text else skipped + _repeats(cell, "columns")
            if len(cells) > MAX_CELLS:
                break
        if cells:
            yield from ([] for _ in range(rows_skipped))
            yield from (cells for _ in range(_repeats(row, "rows")))
        rows_skipped = 0 if cells else rows_skipped + _repeats(row, "rows")


def _ods_text(element: ElementTree.Element) -> str:
    if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        return " "
    return (element.text or "") + "".join(_ods_text(child) + (child.tail or "") for child in element)


def _repeats(element: ElementTree.Element, what: str) -> int:
    return min(int(element.get(f"{_TABLE}number-{what}-repeated", 1)), MAX_CELLS + 1)
