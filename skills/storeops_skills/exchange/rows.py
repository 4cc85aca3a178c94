"""A sheet's rows below its header, without the blank, total and remark rows that people add."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Protocol

from storeops_skills.exchange.formulas import unescape
from storeops_skills.exchange.headers import Header
from storeops_skills.exchange.layouts import Kind
from storeops_skills.exchange.report import Remark, quoted

_TOTAL = re.compile(r"(?:[合总小共]\s*计|汇总|(?:grand |sub-? ?)?totals?\b|sum\b)(?:$|\s*[:：(（].*)", re.IGNORECASE)
_REMARK = re.compile(r"#|```|[^\d;\t][^;\t]*(?:[:：]|\s[^;\t]+\s)[^;\t]*$")
_is_total = lru_cache(maxsize=20_000)(_TOTAL.match)


class Rewriter(Protocol):
    """Completes each row from others, once it has seen them all."""

    reads: set[int]

    def survey(self, rows: Iterable[list[str]]) -> None: ...

    def rewrite(self, row: int, cells: list[str], remark: Remark) -> bool:
        """False if the row is to be left out."""


class Rows:
    def __init__(self, headers: Sequence[Header], skus: Container[str], rewriter: Rewriter | None = None) -> None:
        self._skus = skus
        self._header = header = headers[0]
        self._kinds = {place: each.layout.kinds[column] for each in headers for column, place in each.places.items()}
        key = {column for part in header.layout.parts for column in part.key}
        if "sku" not in header.places:
            key.add("barcode")
        self._key = [place for column, place in header.places.items() if column in key]
        self._name = header.places.get("name")
        self.width = max(place for place, cell in enumerate(header.cells) if cell) + 1
        self._rewriter = None
        if rewriter:
            rewriter.survey(cells for _, cells in self.data())
            self._rewriter = rewriter

    def notes(self) -> Iterator[str]:
        header = self._header
        for row, cells in enumerate(header.sheet.top[: header.row - 1], 1):
            if title := " ".join(cells).strip():
                yield f"{header.sheet.label}, row {row}: skipped the title {quoted(title)}."
        read = {*self._kinds, *(self._rewriter.reads if self._rewriter else ())}
        if unread := [quoted(cell) for place, cell in enumerate(header.cells) if cell and place not in read]:
            yield f"{header.sheet.label}: columns not read: {', '.join(unread)}."

    def data(
        self, note: Callable[[str], None] = lambda _: None, remark: Remark = lambda *_: None
    ) -> Iterator[tuple[int, list[str]]]:
        """Each row's number and its cells, at least as many as there are headers."""
        header = self._header
        for row, cells in islice(enumerate(header.sheet.rows(), 1), header.row, None):
            if not any(cells):
                continue
            cells += [""] * (len(header.cells) - len(cells))
            if what := self._not_data(cells):
                first = next(filter(None, cells))
                note(f"{header.sheet.label}, row {row}: skipped the {what} {quoted(first)}.")
            elif self._rewriter is None or self._rewriter.rewrite(row, cells, remark):
                yield row, cells

    def cells_of(self, kinds: tuple[Kind, ...]) -> Iterator[str]:
        places = [place for place, kind in self._kinds.items() if kind in kinds]
        return (unescape(cells[place]) for _, cells in self.data() for place in places if cells[place])

    def _not_data(self, cells: list[str]) -> str | None:
        if cells == self._header.cells:
            return "repeated header"
        for place in self._key:
            cell = cells[place]
            if (_is_total(cell) and not self._is_id(cell, cells)) if cell else any(map(_is_total, cells)):
                return "total"
        # A total's label may stand in a column that is not read, with the codes added up beside it.
        is_nameless = self._name is not None and not cells[self._name]
        if is_nameless and 0 not in self._kinds and _is_total(cells[0]) and not cells[0].islower():
            return "total"
        if self.width > 1 and self._name != 0 and not any(cells[1:]) and _REMARK.match(cells[0]):
            return "remark"
        return None

    def _is_id(self, total: str, cells: list[str]) -> bool:
        """TOTAL may be a product's code, which has a name beside it or is known already. 合计 never is."""
        named = self._name is not None and cells[self._name][:1].isalpha()
        return total.isascii() and (named or total in self._skus)
