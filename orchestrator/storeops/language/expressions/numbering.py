"""The numbering of a list, as in "1、红牛 2、雪碧", whose figures count nothing."""

from itertools import pairwise

from .grammar import Match, compiled
from .numerals_zh import chinese_value

_MARK = compiled(r"(?<![a-z\d.])(\d\d?|[一二三四五六七八九十](?=[、)]))(?:[、)]|\.(?![\d.]))(?=\s*[^\s,.;、。)])")
_FIGURE = compiled(r"\d")
_WORD = compiled(r"[a-z\x80-\U0010ffff]")
_OPENS = ":(;,。"
_LONGEST_ITEM = 60


def find_numbering(text: str) -> list[tuple[int, int]]:
    """Marks that count up from 1, each before its item; and any mark that starts a line."""
    marks = list(_MARK.finditer(text))
    runs: list[list[Match]] = []
    for mark in marks:
        number = chinese_value(mark[1])
        if runs and number == len(runs[-1]) + 1:
            runs[-1].append(mark)
        elif number == 1 and (_is_set_apart(mark) or not (runs and _is_set_apart(runs[-1][0]))):
            runs.append([mark])
    listed = {mark.span(1) for run in runs if _is_list(run, text) for mark in run}
    return sorted(listed | {mark.span(1) for mark in marks if _starts_a_line(mark, text)})


def _before(mark: Match) -> str:
    return mark.string[max(mark.start() - 2, 0) : mark.start()].rstrip(" ")[-1:] or "\n"


def _is_set_apart(mark: Match) -> bool:
    return _before(mark) in _OPENS + "\n"


def _has_a_figure(mark: Match) -> bool:
    return bool(_FIGURE.search(mark.string, mark.end(), mark.end() + _LONGEST_ITEM))


def _is_list(run: list[Match], text: str) -> bool:
    items = [text[one.end() : other.start()] for one, other in pairwise(run)]
    if not items or not all(map(_WORD.search, items)):
        return False
    # In "红牛1、雪碧2、可乐3" each figure follows its item, and only the last shows it.
    return _is_set_apart(run[0]) or any(map(_FIGURE.search, items)) or not _has_a_figure(run[-1])


def _starts_a_line(mark: Match, text: str) -> bool:
    """A lone "5. thanks" is an answer, and "1、2" two of them."""
    if _before(mark) != "\n" or text[mark.end()].isdigit():
        return False
    return mark[0][-1] != "." or _has_a_figure(mark) or mark.start() > 0
