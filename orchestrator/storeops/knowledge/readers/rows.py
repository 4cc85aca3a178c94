"""Tables into blocks. Each row stands alone: a question with its answer, or cells under their headers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, zip_longest

from storeops.knowledge.blocks import Block

QUESTION_LEVEL = 9
"""Below every heading that a document can have."""

_QUESTION = re.compile(r"(常见|标准)?问题?|提问|questions?|q", re.IGNORECASE)
_ANSWER = re.compile(r"(标准|参考)?(答案?|回答|回复|解答)|answers?|a", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_EMPTY = {"", "-", "--", "—", "/"}
_FORMULA_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC)!)|Err:\d{3}")

Row = tuple[int, Sequence[str]]
"""A line number and the cells."""


def table(rows: Iterable[Row]) -> Iterator[Block]:
    filled = [(line, [cell.strip() for cell in cells]) for line, cells in rows if "".join(cells).strip()]
    start = _header_position(filled)
    for line, cells in filled[:start]:
        if start == len(filled) or not cells[0].startswith("#"):  # Above a header, that is an export's comment.
            yield Block(line, " ".join(filter(None, _without_errors(cells))))
    if start == len(filled):
        return
    header = _without_errors(filled[start][1])
    if _is_two_rows(*(cells for _, cells in filled[start : start + 3])):
        start += 1
        groups = accumulate(header, _own_or_left)
        header = [" ".join(names).strip() for names in zip_longest(groups, filled[start][1], fillvalue="")]
    question, answer = _column(_QUESTION, header), _column(_ANSWER, header)
    for line, cells in filled[start + 1 :]:
        if cells == header:
            continue  # repeated on each page
        if question is None or answer is None:
            named = (
                pair for pair in zip_longest(header, _without_errors(cells), fillvalue="") if pair[1] not in _EMPTY
            )
            text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in named)
            yield Block(line, " ".join(text.split()), kind="row")
        elif any(_FORMULA_ERROR.fullmatch(cell) for at, cell in enumerate(cells) if at in (question, answer)):
            continue  # Half of the pair would be joined to the row above.
        elif answer < len(cells) and cells[answer]:
            # A blank question is a merged cell: the row goes on with the answer above.
            yield Block(line, "".join(cells[question : question + 1]), QUESTION_LEVEL, "row")
            # Cells beyond the header are the rest of an answer with an unquoted comma.
            yield Block(line, ", ".join(filter(None, [cells[answer], *cells[len(header) :]])), kind="row")


def is_question_header(cells: Sequence[str]) -> bool:
    return _column(_QUESTION, cells) is not None and _column(_ANSWER, cells) is not None


def _without_errors(cells: Sequence[str]) -> list[str]:
    return ["" if _FORMULA_ERROR.fullmatch(cell) else cell for cell in cells]


def _header_position(rows: Sequence[Row]) -> int:
    """Where the header is, below any title rows. A table with one row or one column has none."""
    for position, (_, cells) in enumerate(rows):
        if is_question_header(cells):
            return position
    wide = (position for position, (_, cells) in enumerate(rows[:-1]) if sum(map(bool, cells)) > 1)
    return next(wide, len(rows))


def _is_two_rows(top: Sequence[str], second: Sequence[str] = (), third: Sequence[str] = ()) -> bool:
    """Whether a header's merged cells stand over names of their own: words, with figures below them."""
    if is_question_header(top) or _DIGIT.search("".join(second)):
        return False
    columns = list(zip_longest(top, second, third, fillvalue=""))[1:]
    return any(not group and name and _DIGIT.search(value) for group, name, value in columns)


def _own_or_left(left: str, own: str) -> str:
    return own or left


def _column(name: re.Pattern[str], header: Sequence[str]) -> int | None:
    return next((at for at, cell in enumerate(header) if name.fullmatch("".join(cell.split()).strip(":：*"))), None)
