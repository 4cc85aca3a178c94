"""Finding things in a short list by name, by id, or by a distinctive part of a name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from storeops.language.mention import Mention, Strength
from storeops.language.text import BREAK, HAN, is_han, lower, normalise, unit_spans, units
from storeops.sdk.resolver import Resolver, Scene

_LONGEST_NAME = 16
_IN_BOTH_LANGUAGES = re.compile(rf"([{HAN}]{{2,}})[ /(]+([a-z][a-z' ]+)\)?|([a-z][a-z' ]+?)[ /(]+([{HAN}]{{2,}})\)?")


class Names(Resolver):
    """`labels` gives each id's name, and `aliases` the id for each other name.

    For a catalogue of thousands, write a resolver with an index of its own.
    """

    def __init__(
        self, kind: str, labels: Mapping[str, str], *, aliases: Mapping[str, str] | None = None, parts: bool = True
    ) -> None:
        self.kinds, self._kind, self._labels = (kind,), kind, labels
        self._whole: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._parts: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for id_, label in labels.items():
            self._whole[_key(units(lower(normalise(id_))))].add(id_)
            for spelling in _spellings(lower(normalise(label))):
                name = _key(units(spelling))
                self._whole[name].add(id_)
                for length in range(2 if is_han(spelling) else 1, len(name) if parts else 0):
                    self._parts[name[:length]].add(id_)
                    self._parts[name[-length:]].add(id_)
        for alias, id_ in (aliases or {}).items():
            self._whole.setdefault(_key(units(lower(normalise(alias)))), {id_})
        self._starts = {key[0] for key in (*self._whole, *self._parts) if key}

    def find(self, scene: Scene) -> Iterator[Mention]:
        for stretch in self._stretches(scene.text):
            yield from self._read(scene, *stretch)

    def as_heard(self, example: str) -> str:
        ends = {start: end for key, start, end in self._stretches(example) if key in self._whole or key in self._parts}
        pieces, position = [], 0
        for start, end in ends.items():
            if start >= position:
                pieces += [example[position:start], f"{{{self._kind}}}"]
                position = end
        return "".join([*pieces, example[position:]])

    def _stretches(self, text: str) -> Iterator[tuple[tuple[str, ...], int, int]]:
        """Each run of units that starts like a name, with its offsets, the shorter first."""
        spans = unit_spans(text)
        said = _key(unit for unit, _, _ in spans)
        for first, unit in enumerate(said):
            if unit in self._starts:
                for last in range(first, min(first + _LONGEST_NAME, len(said))):
                    yield said[first : last + 1], spans[first][1], spans[last][2]

    def _read(self, scene: Scene, key: tuple[str, ...], start: int, end: int) -> Iterator[Mention]:
        ids = self._whole.get(key) or self._parts.get(key)
        if not ids or key[0] == BREAK:
            return
        text, is_whole = scene.text[start:end], key in self._whole
        if text.isdigit() or scene.vocabulary().is_everyday(text, frequent=is_whole):
            strength = Strength.WEAK
        else:
            strength = Strength.EXACT if is_whole else Strength.PARTIAL
        typed_exactly = ids & {scene.original[start:end]}
        yield scene.choice(self._kind, start, end, typed_exactly or ids, self._labels.__getitem__, strength=strength)


def _spellings(name: str) -> tuple[str, ...]:
    """A name written in both languages is also known by each half."""
    halves = _IN_BOTH_LANGUAGES.fullmatch(name)
    return (name, *filter(None, halves.groups())) if halves else (name,)


def _key(found: Iterable[str]) -> tuple[str, ...]:
    """Units without their plural or possessive ending."""
    return tuple(unit.removesuffix("'s").removesuffix("s") if len(unit) > 3 else unit for unit in found)
