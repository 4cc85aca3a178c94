"""Word documents, through python-docx. A "line" is a paragraph or a table row, counted from 1."""

import io
import re
from collections.abc import Iterator
from itertools import count, groupby, pairwise
from typing import Any

from storeops.core.extras import require
from storeops.knowledge.blocks import Block
from storeops.knowledge.readers.plain import heading_in
from storeops.knowledge.readers.rows import table

_HEADING_STYLE = re.compile(r"Title|(?:Heading|标题) ?(\d)")


def read(content: bytes) -> Iterator[Block]:
    document = require("docx", "documents").Document(io.BytesIO(content))
    lines = count(1)
    blocks: list[Block] = []
    for item in document.iter_inner_content():
        if hasattr(item, "rows"):
            blocks += table((next(lines), _cells(row)) for row in item.rows)
        else:
            blocks.append(_paragraph(next(lines), item))
    blocks = [block for block in blocks if block.text]
    styled = any(block.level and block.kind == "text" for block in blocks)
    for block, following in pairwise([*blocks, Block(0, "")]):
        guess = not styled and block.kind == "text"
        yield (guess and heading_in(block.line, block.text, following.text, first=block is blocks[0])) or block


def _paragraph(line: int, paragraph: Any) -> Block:
    style, text = paragraph.style.name or "", _text(paragraph)
    if heading := _HEADING_STYLE.fullmatch(style):
        return Block(line, text, int(heading[1] or 0) + 1)
    listed = style.startswith("List") or paragraph._p.xpath("w:pPr/w:numPr")
    return Block(line, f"- {text}" if listed and text else text)


def _text(paragraph: Any) -> str:
    """With tracked insertions, which `paragraph.text` leaves out, and without what is struck out."""
    runs = paragraph._p.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or w:rPr/w:strike[not(@w:val)])]")
    return " ".join("".join(run.text for run in runs).split())


def _cells(row: Any) -> list[str]:
    """A cell that spans columns appears in the first of them."""
    texts = []
    for cell, spanned in groupby(row.cells):
        texts += [" ".join(map(_text, cell.paragraphs)), *[""] * (len(list(spanned)) - 1)]
    return texts
