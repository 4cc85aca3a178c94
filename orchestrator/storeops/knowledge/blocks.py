"""The form that every reader gives a file: headings, paragraphs and table rows, with their line numbers."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_RADICAL = re.compile("[\u2e80-\u2fd5]")
_SPACES = re.compile(r"[^\S\n]+")
_LEADERS = re.compile(r"([-_=*.·─━])\1{4,}")
# A PDF's font often maps a character to the radical that looks the same. Unicode folds the Kangxi radicals,
# but not these, most of which are the simplified forms.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2E80, 0x2FD6)} | str.maketrans(
    "⺁⺇⺎⺏⺐⺒⺓⺛⺝⺞⺠⺩⺫⺬⺯⺰⺼⻁⻂⻄⻅⻆⻈⻉⻊⻋⻐⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲",
    "厂几兀尣尢巳幺旡月歹民王罒示糹纟肉虎衤西见角讠贝足车钅長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀",
)


def without_radicals(text: str) -> str:
    return text.translate(_RADICALS) if _RADICAL.search(text) else text


class Block(NamedTuple):
    line: int
    text: str
    level: int = 0
    """A heading's depth, from 1. Anything else has 0."""
    kind: Literal["text", "row", "synonyms"] = "text"

    def lines(self) -> Iterator[tuple[int, str]]:
        for offset, text in enumerate(self.text.split("\n")):
            yield self.line + (offset if self.kind == "text" else 0), text

    def cleaned(self) -> "Block":
        """Without control characters, radicals, ruled lines and runs of spaces. A heading becomes one line."""
        text = _LEADERS.sub(" ", _INVISIBLE.sub("", without_radicals(self.text)))
        text = (" " if self.level else "\n").join(line.strip() for line in text.split("\n"))
        return self._replace(text=_SPACES.sub(" ", text).rstrip())
