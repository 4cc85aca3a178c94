"""A CSV file that a spreadsheet opens as it is meant."""

import csv
import io
import re
from collections.abc import Iterable

# A formula would be run, and a code of digits would lose its zeros or turn into a number.
_MISREAD = re.compile(r"['\s]*[-=+@＝＋－＠]|\d[\d.,/:eE-]*$")


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Text that would be misread goes behind an apostrophe. Excel needs the byte-order mark to read Chinese."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [f"'{cell}" if isinstance(cell, str) and _MISREAD.match(cell) else cell for cell in row] for row in rows
    )
    return file.getvalue().encode("utf-8-sig")
