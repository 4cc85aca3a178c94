"""A proposal's lines as rows of a form, and the edits that come back from it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from storeops.web.console.prose import Lines, Table, blocks


class Row(NamedTuple):
    id: str
    label: str
    figure: str | None
    detail: str = ""
    """What the reply says of the line."""


class Rows(NamedTuple):
    rows: list[Row]
    kind: str = "rows"


def with_lines(text: str, lines: Sequence[Mapping[str, Any]]) -> Iterator[Lines | Table | Rows]:
    """The text's blocks, with each line's first list item as its row. Lines that have none follow the text."""
    waiting = [Row(**line) for line in lines]

    def row_for(item: str) -> Row | str:
        for row in waiting:
            if item == row.label or item.startswith((f"{row.label}:", f"{row.label}：")):
                waiting.remove(row)
                return row._replace(detail=item[len(row.label) + 1 :].strip())
        return item

    for block in blocks(text):
        if not (isinstance(block, Lines) and block.kind == "list"):
            yield block
            continue
        for is_row, run in groupby([row_for(item) for item in block.lines], lambda each: isinstance(each, Row)):
            items: list[Any] = list(run)
            yield Rows(items) if is_row else Lines("list", items)
    if waiting:
        yield Rows(waiting)


def edits_in(form: Mapping[str, Any]) -> dict[str, str | None]:
    """The figures that differ from those shown, and the line whose Remove was pressed. An emptied figure removes."""
    typed = {name.removeprefix("line-"): str(form[name]).strip() for name in form if name.startswith("line-")}
    edits = {id_: figure or None for id_, figure in typed.items() if figure != form.get(f"shown-{id_}")}
    return edits | ({str(form["remove"]): None} if "remove" in form else {})
