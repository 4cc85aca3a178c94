"""The engine's resolvers of names: stores, people and approval ids."""

import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from storeops.core.directory import Directory
from storeops.language.mention import Mention, Strength
from storeops.language.text import fold, is_han, units
from storeops.sdk.names import Names
from storeops.sdk.resolver import Resolver, Scene, best_of

_CODE = re.compile(r"(?<![a-z\d])[a-z]+-?\d+(?![a-z\d])")
_FRESH_SECONDS = 1.0


class Stores(Resolver):
    kinds = ("store",)

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._labels: dict[str, str] = {}
        self._shapes: set[str] = set()
        self._names, self._read_at = Names("store", {}), -_FRESH_SECONDS

    def find(self, scene: Scene) -> Iterator[Mention]:
        yield from self._current().find(scene)
        for code in _CODE.finditer(scene.text):
            if _shape(code[0]) in self._shapes:
                yield scene.mention("store", *code.span(), strength=Strength.PLAIN)

    def resolve(self, scene: Scene, kinds: Sequence[str]) -> Mention | None:
        return self._current().resolve(scene, kinds)

    def _current(self) -> Names:
        if time.monotonic() - self._read_at >= _FRESH_SECONDS:
            labels = {store.id: store.name for store in self._directory.stores()}
            if labels != self._labels:
                self._names, self._labels = Names("store", labels, aliases=_other_names(labels)), labels
                self._shapes = {_shape(id_.lower()) for id_ in labels}
            self._read_at = time.monotonic()
        return self._names


def _other_names(labels: dict[str, str]) -> dict[str, str]:
    """Each store by its id or number, with a word for a store or the one that their names end with: 2号店, store 2."""
    halves = (list(half) for name in labels.values() for _, half in groupby(units(fold(name)), is_han))
    endings = Counter(half[-1] for half in halves if len(half) > 1)
    numbers = _by_number(labels)
    names = dict(numbers)
    for word in {"store", "店", *(word for word, count in endings.items() if count > 1)}:
        names |= {f"{id_} {word}": id_ for id_ in labels}
        for number, id_ in numbers.items():
            names |= dict.fromkeys([f"{number}号{word}", number + word] if is_han(word) else [f"{word} {number}"], id_)
    return names


def _by_number(labels: dict[str, str]) -> dict[str, str]:
    """S02 is "store 2", unless the stores' names are numbered in their own way."""
    numbers = {found[1]: id_ for id_ in labels if (found := re.fullmatch(r"\D+0*(\d+)", id_))}
    is_plain = len(numbers) == len(labels) and not any(re.search(r"\d|号", name) for name in labels.values())
    return numbers if is_plain else {}


def _shape(code: str) -> str:
    return re.sub(r"\d", "0", code)


class People(Resolver):
    """Those who work in the store that the message comes from."""

    kinds = ("person",)

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._by_store: dict[str, tuple[float, dict[str, str], Names]] = {}

    def find(self, scene: Scene) -> Iterator[Mention]:
        return self._current(scene)[1].find(scene)

    def resolve(self, scene: Scene, kinds: Sequence[str]) -> Mention | None:
        labels, names = self._current(scene)
        return names.resolve(scene, kinds) or best_of([_by_surname(scene, labels)], kinds)

    def _current(self, scene: Scene) -> tuple[dict[str, str], Names]:
        store_id = scene.call.store_id
        read_at, labels, names = self._by_store.get(store_id) or (-_FRESH_SECONDS, {}, Names("person", {}))
        if time.monotonic() - read_at >= _FRESH_SECONDS:
            now = {
                member.user_id: member.name or member.user_id for member in self._directory.members(store_id=store_id)
            }
            labels, names = now, names if now == labels else Names("person", now)
            self._by_store[store_id] = time.monotonic(), labels, names
        return labels, names


def _by_surname(scene: Scene, labels: dict[str, str]) -> Mention | None:
    """A Chinese surname goes with a title or a familiar prefix: 熊店长, 小胡. With other words it is someone else's."""
    for surname in filter(is_han, scene.text[:2]):
        if ids := [id_ for id_, name in labels.items() if fold(name).startswith(surname)]:
            rest = scene.text.replace(surname, "", 1)
            is_title = scene.vocabulary().is_everyday(rest, frequent=True)
            flags = {"is_guess": is_title, "is_unknown": not is_title}
            return scene.choice("person", 0, len(scene.text), ids, labels.__getitem__, strength=Strength.PLAIN, **flags)
    return None


class ApprovalIds(Resolver):
    kinds = ("approval",)
    _ID = re.compile(r"(?<![a-z\d])ap-?(?=[a-z]*\d)[a-z\d]{2,12}(?![a-z\d])")

    def find(self, scene: Scene) -> Iterator[Mention]:
        for found in self._ID.finditer(scene.text):
            value = found[0].upper().replace("-", "")
            yield scene.mention("approval", *found.span(), value, label=value, strength=Strength.PARTIAL)
