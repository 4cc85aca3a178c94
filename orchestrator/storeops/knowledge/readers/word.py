"""Word documents, through python-docx. A "line" is a paragraph or a table row, counted from 1."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import Any

from storeops.core.extras import require
from storeops.knowledge.blocks import Block
from storeops.knowledge.readers.plain import heading_in
from storeops.knowledge.readers.rows import Row, table

_HEADING_STYLE = re.compile(r"Title|(?:Heading|标题) ?(\d)")
_MOST_COLUMNS = 64
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WRAPPERS = (f"{_W}sdt", f"{_W}sdtContent", f"{_W}customXml")
_ON = "[not(@w:val='0' or @w:val='false' or @w:val='off')]"
_STRUCK_OR_HIDDEN = f"w:rPr/*[self::w:strike or self::w:dstrike or self::w:vanish]{_ON}"
# Tracked deletions, a content control's prompt, a table of contents, and the spare copy of a text box.
_NOT_TEXT = (
    "ancestor::w:del or ancestor::w:moveFrom or ancestor::w:tr/w:trPr/w:del"
    f" or ancestor::w:sdt/w:sdtPr[w:showingPlcHdr{_ON} or w:docPartObj/w:docPartGallery/@w:val='Table of Contents']"
    " or ancestor::*[local-name()='Fallback']"
)


def read(content: bytes) -> Iterator[Block]:
    document = require("docx", "documents").Document(io.BytesIO(content))
    blocks = list(_Body(document).blocks(document.element.body))
    blocks = [block for block in blocks if block.text]
    styled = any(block.level and block.kind == "text" for block in blocks)
    for block, following in pairwise([*blocks, Block(0, "")]):
        guess = not styled and block.kind == "text"
        yield (guess and heading_in(block.line, block.text, following.text, first=block is blocks[0])) or block


class _Body:
    """Walks the XML, since python-docx's own lists pass over content controls and nested tables."""

    def __init__(self, document: Any) -> None:
        self._lines = count(1)
        self._names = {style.style_id: style.name or "" for style in document.styles}
        self._struck = set(document.styles.element.xpath(f"w:style[{_STRUCK_OR_HIDDEN}]/@w:styleId"))

    def blocks(self, parent: Any) -> Iterator[Block]:
        for item in _children(parent, "p", "tbl"):
            yield from self._table(item) if item.tag == f"{_W}tbl" else [self._paragraph(item)]

    def _paragraph(self, paragraph: Any) -> Block:
        line, style, text = next(self._lines), self._names.get(paragraph.style, ""), self._text(paragraph)
        if heading := _HEADING_STYLE.fullmatch(style):
            return Block(line, text, int(heading[1] or 0) + 1)
        listed = style.startswith("List") or paragraph.xpath("w:pPr/w:numPr")
        return Block(line, f"- {text}" if listed and text else text)

    def _text(self, paragraph: Any) -> str:
        """With tracked insertions, and without what is struck out or hidden."""
        runs = paragraph.xpath(f".//w:r[not({_NOT_TEXT} or {_STRUCK_OR_HIDDEN})]")
        standing = (run for run in runs if self._stands(run, run.style or paragraph.style))
        return " ".join("".join(run.text for run in standing).split())

    def _stands(self, run: Any, style: str | None) -> bool:
        """A run may switch off what its style strikes out."""
        return style not in self._struck or bool(
            run.xpath("w:rPr/*[self::w:strike or self::w:dstrike or self::w:vanish]")
        )

    def _table(self, grid: Any) -> Iterator[Block]:
        rows = [list(_children(row, "tc")) for row in _children(grid, "tr")]
        if all(len(cells) == 1 for cells in rows):  # Only a frame around text.
            for (cell,) in rows:
                yield from self.blocks(cell)
            return
        read: list[Row] = []
        for cells in rows:
            read.append((next(self._lines), self._cells(cells, read[-1][1] if read else [])))
        yield from table(read)

    def _cells(self, cells: list[Any], above: Sequence[str]) -> list[str]:
        """A cell that spans columns appears in the first of them, and one that spans rows in each."""
        before = cells[0].xpath("ancestor::w:tr[1]/w:trPr/w:gridBefore/@w:val") if cells else []
        texts = [""] * min(int(before[0]) if before else 0, _MOST_COLUMNS)
        for cell in cells:
            merged = cell.vMerge == "continue" and len(texts) < len(above)
            texts += [
                above[len(texts)] if merged else self._cell(cell),
                *[""] * (min(cell.grid_span, _MOST_COLUMNS) - 1),
            ]
        return texts

    def _cell(self, cell: Any) -> str:
        """A table within it stays there, a row to a bracket, so that it keeps the outer row's subject."""
        parts = []
        for item in _children(cell, "p", "tbl"):
            inner = item.tag == f"{_W}tbl"
            parts += [f"({row.text})" for row in self._table(item) if row.text] if inner else [self._text(item)]
        return " ".join(parts)


def _children(parent: Any, *names: str) -> Iterator[Any]:
    for child in parent.iterchildren(*_WRAPPERS, *(_W + name for name in names)):
        yield from _children(child, *names) if child.tag in _WRAPPERS else [child]
