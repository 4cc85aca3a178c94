"""A reply as text that reads well on a phone, and that no app takes for markup or a mention."""

from collections.abc import Iterator
from itertools import groupby

_MENTIONS_TAGS_AND_LINKS = "@<>[]"
_TO_FULL_WIDTH = 0xFEE0


def inert(text: str, markup: str = "") -> str:
    """The apps document no escapes, so each such character becomes its full-width twin, which reads the same."""
    return text.translate({ord(each): ord(each) + _TO_FULL_WIDTH for each in _MENTIONS_TAGS_AND_LINKS + markup})


def without_tables(text: str) -> str:
    """Columns do not line up in a chat's font, so each row becomes a line that names its cells."""
    lines: list[str] = []
    for is_table, run in groupby(text.split("\n"), key=lambda line: line.startswith("|")):
        block = list(run)
        lines += _rows(block) if is_table and len(block) > 2 and block[1].startswith("|-") else block
    return "\n".join(lines)


def parts_of(text: str, max_bytes: int) -> Iterator[str]:
    """All of the text, in messages that fit, split between lines where it can be."""
    data = text.encode()
    while len(data) > max_bytes:
        part = data[:max_bytes].decode(errors="ignore")
        part = part.rpartition("\n")[0] or part
        yield part
        data = data[len(part.encode()) :].removeprefix(b"\n")
    yield data.decode()


def _rows(table: list[str]) -> Iterator[str]:
    header, _, *rows = ([cell.strip() for cell in line.strip()[1:-1].split("|")] for line in table)
    for first, *rest in rows:
        named = (f"{name} {cell}".strip() for name, cell in zip(header[1:], rest, strict=False) if cell)
        yield "• " + " · ".join([first, *named])
