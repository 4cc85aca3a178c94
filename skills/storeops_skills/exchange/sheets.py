"""Files as rows of trimmed text."""

import codecs
import csv
import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import islice, repeat
from pathlib import Path
from typing import IO

from storeops import InvalidInput
from storeops_skills.exchange.workbooks import Values, visible_sheets

MAX_TEXT_MB = 1000
MAX_WORKBOOK_MB = 250
"""Lower, because a workbook is read whole. Both limits apply to the unpacked size too."""
MAX_LINE_CHARACTERS = 1_000_000
TOP_ROWS = 30

_SEPARATORS = ",\t;|"
_PADDING = " \t\r\n\u00a0\u3000\u200b\u202f\ufeff\x1a"
_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
SUFFIXES = (".csv", ".tsv", ".txt", ".gz", *_WORKBOOKS)


class Number(str):
    """A workbook's numeric cell, whose point is a decimal point whatever the file's habit."""


@dataclass(frozen=True)
class Sheet:
    label: str
    names: tuple[str, ...]
    """What may say which table this is, the likeliest first."""
    top: list[list[str]]
    rows: Callable[[], Iterator[list[str]]]
    separator: str = ""


def read_file(path: Path, encoding: str) -> list[list[Sheet]]:
    """For each sheet, the ways to read it: text has one for each separator, and its header picks."""
    if path.suffix.lower() in _WORKBOOKS:
        return [[sheet] for sheet in _workbook(path)]
    _limit(path, path.stat().st_size, MAX_TEXT_MB)
    if path.suffix.lower() == ".gz":
        _limit_unpacked(path)
    return [[_text(path, encoding, separator) for separator in _SEPARATORS]]


def _limit_unpacked(path: Path) -> None:
    """Unpacking is far quicker than importing. The size that the file states wraps at 4 GB, and is its last part's."""
    size = 0
    # Reading it as text will name any damage.
    with suppress(OSError, EOFError, zlib.error), gzip.open(path) as file:
        while block := file.read(1 << 20):
            size += len(block)
            _limit(path, size, MAX_TEXT_MB)


def _text(path: Path, encoding: str, separator: str) -> Sheet:
    def rows(strict: bool = True) -> Iterator[list[str]]:
        with _opened(path, encoding) as file:
            reader = csv.reader(_lines(path, file), delimiter=separator, skipinitialspace=True, strict=strict)
            read = 0
            try:
                for row in reader:
                    yield list(map(str.strip, row, repeat(_PADDING)))
                    read += 1
            except csv.Error as error:
                if strict:
                    raise InvalidInput(
                        f"{path.name}, row {read + 1}: {error}. Look for a quotation mark that is not closed."
                    ) from error

    return Sheet(path.name, (path.name,), list(islice(rows(strict=False), TOP_ROWS)), rows, separator)


@contextmanager
def _opened(path: Path, encoding: str) -> Iterator[IO[str]]:
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        opener = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "rt", encoding=codec, newline="") as file:
            yield file
    except LookupError as error:
        raise InvalidInput(f"{encoding} is not a text encoding. Try --encoding gbk.") from error
    except UnicodeError as error:
        raise InvalidInput(
            f"{path.name} is not {encoding.upper()} text. Name its encoding: --encoding gbk for a GBK file "
            "from Chinese Excel or WPS, --encoding cp1252 for Western Excel, "
            "--encoding utf-16 for Unicode text."
        ) from error
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidInput(f"{path.name} cannot be read: {error}.") from error


def _lines(path: Path, file: IO[str]) -> Iterator[str]:
    for line in iter(partial(file.readline, MAX_LINE_CHARACTERS), ""):
        if len(line) == MAX_LINE_CHARACTERS:
            raise InvalidInput(f"{path.name} has a line of over {MAX_LINE_CHARACTERS:,} characters.")
        yield line


def _workbook(path: Path) -> list[Sheet]:
    limit = partial(_limit, path, megabytes=MAX_WORKBOOK_MB)
    limit(path.stat().st_size)
    filled = visible_sheets(path, limit)
    return [
        Sheet(
            path.name if len(filled) == 1 else f"{path.name}, sheet {name}",
            (path.name, name) if len(filled) == 1 else (name,),
            list(islice(_cells(values), TOP_ROWS)),
            partial(_cells, values),
        )
        for name, values in filled
    ]


def _cells(values: Values) -> Iterator[list[str]]:
    return ([_as_text(cell) for cell in row] for row in values())


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        # A spreadsheet keeps 15 digits. A longer id comes out as 6.9e+17, and is refused as such.
        return Number(f"{cell:.15g}")
    return cell.isoformat() if isinstance(cell, date) else str(cell).strip(_PADDING)


def _limit(path: Path, size: int, megabytes: int) -> None:
    if size > megabytes * 10**6:
        raise InvalidInput(f"{path.name} holds more than the limit of {megabytes} MB. Split it.")
