"""The other names, English and Chinese, that files give to tables, columns and values."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

from storeops_skills.exchange.layouts import LAYOUTS, Layout

_WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
_BRACKETS = re.compile(r"\(.*\)|\[.*\]")


def plain(text: str) -> str:
    """`On Hand`, `on-hand` and `ON_HAND*` all become `onhand`."""
    return re.sub(r"[\s_.:*#'\"/\ufeff\u200b-]", "", unicodedata.normalize("NFKC", text).casefold())


def tables_named(name: str) -> list[Layout]:
    """The tables that a file's or sheet's name mentions."""
    name = re.sub(r"after.sales", "aftersales", name.casefold())
    latin = re.findall(r"[a-z]+", name)
    return [
        LAYOUTS[table]
        for table, words in _WORDS["tables"].items()
        if any(word in (latin if word.isascii() else name) for word in words.split())
    ]


def column_for(header: str, layout: Layout, vague: bool) -> tuple[int, str] | None:
    """The column that a header names, after a rank that is lower the surer the match."""
    known = _headers(layout, vague)
    name = plain(header)
    return known.get(name) or known.get(_BRACKETS.sub("", name))


def is_among(text: str, kind: str) -> bool:
    """Whether a header or a cell is in one of the lists."""
    name = plain(text)
    return name in _list(kind) or _BRACKETS.sub("", name) in _list(kind)


@cache
def _list(kind: str) -> frozenset[str]:
    return frozenset(map(plain, _WORDS["lists"][kind].split()))


@cache
def choices(kind: str) -> dict[str, str]:
    """Each spelling of the values that a column of this kind may hold."""
    return {plain(word): value for value, words in _WORDS["values"][kind].items() for word in (value, *words.split())}


@cache
def _headers(layout: Layout, vague: bool) -> dict[str, tuple[int, str]]:
    sources = [_WORDS["headers"], _WORDS["table_headers"].get(layout.name, {})]
    if vague:
        sources.append(_WORDS["vague_headers"].get(layout.name, {}))
    return {
        plain(word): (rank, column)
        for column in layout.kinds
        for rank, word in enumerate(" ".join([column, *(source.get(column, "") for source in sources)]).split())
    }
