"""The numbering of a list, as in "1、红牛 2、雪碧", whose figures count nothing."""

from itertools import pairwise

from .grammar import Match, compiled
from .numerals_zh import chinese_value

_MARK = compiled(r"(?<![a-z\d.])(\d\d?|[一二三四五六七八九十](?=[、)]))(?:[、)]|\.(?![\d.]))(?=\s*[^\s,.;、。)])")
_FIGURE = compiled(r"\d")
_WORD = compiled(r"[a-z\x80-\U0010ffff]")
_OPENS = ":\n(;,。"


def find_numbering(text: str) -> list[tuple[int, int]]:
    """Marks that count up from 1, each before its item; and any mark that starts a line."""
    marks = list(_MARK.finditer(text))
    runs: list[list[Match]] = []
    for mark in marks:
        number = chinese_value(mark[1])
        if runs and number == len(runs[-1]) + 1:
            runs[-1].append(mark)
        elif number == 1 and not (runs and mark.start() - runs[-1][-1].end() < 2):
            if runs and not _before(mark, text) and _is_list(runs[-1], text, lone=True):
                continue  # The quantity of an item: 1、红牛1、2、雪碧.
            runs.append([mark])
    listed = {mark.span(1) for run in runs if _is_list(run, text) for mark in run}
    return sorted(listed | {mark.span(1) for mark in marks if _starts_a_line(mark, text)})


def _before(mark: Match, text: str) -> str:
    """The punctuation or the space before it, if there is any."""
    before = text[max(mark.start() - 2, 0) : mark.start()]
    last = before.rstrip(" ")[-1:] or "\n"
    return last if last in _OPENS else " " * before.endswith(" ")


def _is_list(run: list[Match], text: str, *, lone: bool = False) -> bool:
    items = [text[one.end() : other.start()] for one, other in pairwise(run)]
    if not (items or lone) or not all(map(_WORD.search, items)):
        return False
    if _before(run[0], text).strip(" "):
        return True
    # In "红牛 1、雪碧 2、可乐 3" each figure follows its item, and the last shows it.
    return not text[-1].isdigit() or any(map(_FIGURE.search, items))


def _starts_a_line(mark: Match, text: str) -> bool:
    """A lone "5. thanks" is an answer, and "1、2" two of them."""
    if _before(mark, text) != "\n" or text[mark.end()].isdigit():
        return False
    return mark[0][-1] != "." or bool(_FIGURE.search(text, mark.end(), mark.end() + 60)) or mark.start() > 0
