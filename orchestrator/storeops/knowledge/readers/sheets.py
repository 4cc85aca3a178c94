"""Spreadsheets and CSV: lists of questions and answers, or any other table."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from storeops.core.errors import InvalidInput
from storeops.knowledge.blocks import Block
from storeops.knowledge.readers.plain import decoded
from storeops.knowledge.readers.rows import Row, is_question_header, table
from storeops.knowledge.readers.workbooks import visible_sheets

_DELIMITERS = "\t,;|，"
_EXCEL_HINT = re.compile(r"\Asep=.")


def read_delimited(content: bytes) -> Iterator[Block]:
    text = _EXCEL_HINT.sub("", decoded(content))
    return _titled(_rows(text, max(_DELIMITERS, key=lambda delimiter: _splitting(text, delimiter))))


def read_workbook(content: bytes) -> Iterator[Block]:
    sheets = visible_sheets(content)
    for name, rows in sheets:
        blocks = list(_titled(rows))
        if blocks and len(sheets) > 1:
            yield Block(1, name, 1)
        yield from blocks


def _titled(rows: Iterable[Row]) -> Iterator[Block]:
    """A row above the header is the table's heading."""
    blocks = list(table(rows))
    if blocks and blocks[0].kind == "text" and blocks[-1].kind == "row":
        blocks[0] = blocks[0]._replace(level=2)
    return iter(blocks)


def _splitting(text: str, delimiter: str) -> tuple[bool, int]:
    """How well it splits the first rows. Answers are full of commas, so a question header settles it."""
    rows = list(csv.reader(io.StringIO(text[:20_000]), delimiter=delimiter))
    return any(map(is_question_header, rows)), sum(len(cells) > 1 for cells in rows)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InvalidInput(f"line {line} is not valid CSV ({error}). Check its quotation marks.") from error
