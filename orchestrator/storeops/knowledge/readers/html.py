"""HTML, through Beautiful Soup, without the page's navigation, header and footer."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from storeops.core.extras import require
from storeops.knowledge.blocks import Block
from storeops.knowledge.readers.plain import decoded
from storeops.knowledge.readers.rows import table

_NOISE = "title, script, style, template, noscript, nav, footer, button, svg, del, s, strike, [hidden]"
_NOISE += ', [style*="line-through" i]'
_HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "summary": 7, "dt": 7}
_INLINE = {None, "a", "abbr", "b", "big", "br", "cite", "code", "em", "font", "i", "img", "ins", "kbd", "label"}
_INLINE |= {"mark", "o:p", "q", "small", "span", "strong", "sub", "sup", "time", "u"}


def read(content: bytes) -> Iterator[Block]:
    page = require("bs4", "documents").BeautifulSoup(decoded(content), "html.parser")
    banners = [header for header in page.select("header") if not header.find(list(_HEADINGS))]
    for noise in [*page.select(_NOISE), *banners]:
        noise.extract()
    for line_break in page.select("br"):
        line_break.replace_with(" ")
    return _blocks(page.find("main") or page)


def _blocks(parent: Any) -> Iterator[Block]:
    line = parent.sourceline or 1
    for inline, nodes in groupby(parent.children, key=lambda node: node.name in _INLINE):
        if inline:
            text = " ".join("".join(node.get_text() for node in nodes).split())
            yield Block(line, f"- {text}" if parent.name == "li" else text)
            continue
        for node in nodes:
            line = node.sourceline
            if node.name in _HEADINGS:
                yield Block(line, node.get_text(), _HEADINGS[node.name])
            elif node.name == "table" and not node.find(["table", *_HEADINGS]):  # Otherwise it is only layout.
                yield from (Block(line, caption.get_text()) for caption in node.select("caption"))
                yield from table(_rows(node))
            else:
                yield from _blocks(node)


def _rows(grid: Any) -> Iterator[tuple[int, list[str]]]:
    """Rows in which a cell that spans several appears in each."""
    spanning: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(grid.select("tr")):
        texts = {column: text for column, (until, text) in spanning.items() if number < until}
        column = 0
        # HTML lets end tags be left out, and then the parser nests one cell or row in the one before.
        for cell in (cell for cell in row.select("th, td") if cell.find_parent("tr") is row):
            while column in texts:
                column += 1
            texts[column] = " ".join(text for text in cell.strings if text.find_parent(["th", "td"]) is cell)
            spanning[column] = number + _span(cell, "rowspan"), texts[column]
            column += _span(cell, "colspan")
        yield row.sourceline, [texts.get(at, "") for at in range(max(texts, default=-1) + 1)]


def _span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "")
    return min(int(value), 1000) if value.isdecimal() else 1
