"""The engine's own resolvers: figures, periods, stores and approval ids."""

import re
import time
from collections.abc import Iterator

from storeops.core.directory import Directory
from storeops.language.expressions import find_money, find_periods, find_rates
from storeops.language.mention import Mention, Strength
from storeops.sdk.names import Names
from storeops.sdk.resolver import Resolver, Scene

_CODE_NOT_A_FIGURE = re.compile(r"\d{7,}")
_LIKE_A_SUM = re.compile(r"\d+\.\d(?:\d(?!\d)|(?! ?\w))")
_CODE = re.compile(r"(?<![a-z\d])[a-z]+-?\d+(?![a-z\d])")
_STORES_FRESH_SECONDS = 1.0


class Figures(Resolver):
    kinds = ("number", "money", "percent")

    def find(self, scene: Scene) -> Iterator[Mention]:
        for number in scene.numbers:
            if not _CODE_NOT_A_FIGURE.fullmatch(scene.text, number.start, number.end):
                yield scene.mention("number", number.start, number.end, f"{number.value:f}", strength=Strength.PLAIN)
            if (like := _LIKE_A_SUM.match(scene.text, number.start)) and like.end() == number.end:
                yield scene.mention("money", number.start, number.end, f"{number.value:f}", strength=Strength.PARTIAL)
        for money in find_money(scene.text):
            yield scene.mention("money", money.start, money.end, f"{money.value:f}")
        for rate in find_rates(scene.text):
            yield scene.mention(
                "percent", rate.start, rate.end, {"rate": f"{rate.value:f}", "remaining": rate.remaining}
            )


class Periods(Resolver):
    kinds = ("period",)

    def find(self, scene: Scene) -> Iterator[Mention]:
        for dates in find_periods(scene.text, scene.call.today):
            value = None
            if dates.past and dates.future:
                past, future = ([day.isoformat() for day in days] for days in (dates.past, dates.future))
                value = {"past": past, "future": future, "days": dates.days}
            end = dates.end + 2 * scene.text.startswith("'s", dates.end)
            yield scene.mention("period", dates.start, end, value)


class Stores(Resolver):
    kinds = ("store",)

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._labels: dict[str, str] = {}
        self._shapes: set[str] = set()
        self._names, self._read_at = Names("store", {}), -_STORES_FRESH_SECONDS

    def find(self, scene: Scene) -> Iterator[Mention]:
        if time.monotonic() - self._read_at >= _STORES_FRESH_SECONDS:
            labels = {store.id: store.name for store in self._directory.stores()}
            if labels != self._labels:
                self._names, self._labels = Names("store", labels, aliases=_by_number(labels)), labels
                self._shapes = {_shape(id_.lower()) for id_ in labels}
            self._read_at = time.monotonic()
        named_until = 0
        for mention in self._names.find(scene):
            # In "to the Hilltop store 12 colas", the word for store is already spoken for.
            if not mention.text.isdigit() or not named_until or scene.text[named_until : mention.start].strip():
                mention = _with_store_word(scene, mention)
                named_until = mention.end if mention.strength > Strength.WEAK else named_until
                yield mention
        for code in _CODE.finditer(scene.text):
            if _shape(code[0]) in self._shapes:
                yield scene.mention("store", *code.span(), strength=Strength.PLAIN)


def _by_number(labels: dict[str, str]) -> dict[str, str]:
    """S02 is "store 2", unless the stores' names are numbered in their own way."""
    numbers = {found[1]: id_ for id_ in labels if (found := re.fullmatch(r"\D+0*(\d+)", id_))}
    is_plain = len(numbers) == len(labels) and not any(re.search(r"\d|号", name) for name in labels.values())
    return numbers if is_plain else {}


def _shape(code: str) -> str:
    return re.sub(r"\d", "0", code)


def _with_store_word(scene: Scene, mention: Mention) -> Mention:
    """Take in the word for "store" beside a name. With it, even a bare number or an everyday word names one."""
    words, text = scene.words["store"], scene.text
    gap = text[mention.end : mention.end + 1] == " "
    if after := words.at(text, mention.end + gap):
        end = mention.end + gap + len(after)
        if mention.strength is Strength.WEAK and not mention.text.isdigit():
            return mention
        return mention.changed(
            end=end, text=scene.original[mention.start : end], strength=mention.strength or Strength.EXACT
        )
    if mention.text.isdigit() and words.end(text[: mention.start]):
        return mention.changed(strength=Strength.EXACT)
    return mention


class ApprovalIds(Resolver):
    kinds = ("approval",)
    _ID = re.compile(r"(?<![a-z\d])ap-?(?=[a-z]*\d)[a-z\d]{2,12}(?![a-z\d])")

    def find(self, scene: Scene) -> Iterator[Mention]:
        for found in self._ID.finditer(scene.text):
            value = found[0].upper().replace("-", "")
            yield scene.mention("approval", *found.span(), value, label=value, strength=Strength.PARTIAL)
