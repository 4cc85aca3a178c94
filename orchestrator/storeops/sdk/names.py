"""Finding things in a short list by name, by id, or by a distinctive part of a name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from storeops.language.mention import Mention, Strength
from storeops.language.text import BREAK, HAN, fold, is_han, normalise, unit_spans, units
from storeops.sdk.resolver import Resolver, Scene, best_of

_LONGEST_NAME = 16
_SHORTEST_TYPO = 5
_SHORTEST_ABBREVIATED = 4  # With a character fewer, a person's name is someone else's.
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
        self._pieces: dict[str, set[str]] = defaultdict(set)
        for id_, label in labels.items():
            self._whole[_key(units(fold(normalise(id_))))].add(id_)
            for spelling in _spellings(fold(normalise(label))):
                name = _key(units(spelling))
                self._whole[name].add(id_)
                for piece, _ in _pieces(name) if parts else ():
                    self._pieces[piece].add(id_)
                for length in range(2 if is_han(spelling) else 1, len(name) if parts else 0):
                    self._parts[name[:length]].add(id_)
                    self._parts[name[-length:]].add(id_)
        for alias, id_ in (aliases or {}).items():
            self._whole.setdefault(_key(units(fold(normalise(alias)))), {id_})
        self._starts = {key[0] for key in (*self._whole, *self._parts) if key}

    def find(self, scene: Scene) -> Iterator[Mention]:
        for stretch in self._stretches(scene.text):
            yield from self._read(scene, *stretch)

    def resolve(self, scene: Scene, kinds: Sequence[str]) -> Mention | None:
        if self._kind not in kinds or len(units(scene.text)) > 2 * _LONGEST_NAME:
            return None
        readings = (self._named(scene, text) for text in dict.fromkeys([scene.text, scene.in_digits]))
        return best_of(readings, kinds)

    def _named(self, scene: Scene, text: str) -> Mention | None:
        def choice(ids: set[str], strength: Strength, **fields: bool) -> Mention:
            ids = ids & {scene.original} or ids
            return scene.choice(
                self._kind, 0, len(scene.text), ids, self._labels.__getitem__, strength=strength, **fields
            )

        said = [unit for unit in units(text) if unit != BREAK]
        key = _key(said)
        stretches = sorted(self._stretches(text), key=lambda stretch: -len(stretch[0]))
        whole = next((stretch for stretch in stretches if stretch[0] in self._whole), None)
        ids, used, is_guess = self._sharing_most(key)
        if whole and len(whole[0]) >= len(used):
            rest = [*units(text[: whole[1]]), BREAK, *units(text[whole[2] :])]
            if not self._says_nothing(scene, rest):
                return choice(self._whole[whole[0]], Strength.SHAPE, is_unknown=True)
            # With words left over it gives way to a thing that uses them too, as "drinks" does to "sports drinks".
            return choice(self._whole[whole[0]], Strength.EXACT if set(rest) == {BREAK} else Strength.PLAIN)
        if len(used) < len(key) and (short := self._abbreviated_to(key)) and not scene.vocabulary().is_everyday(text):
            return choice(short, Strength.PLAIN, is_guess=True)
        # What every name has, as "store" may be, names none of them.
        if not ids or (len(ids) == len(self._labels) > 1 and len(used) < len(key)):
            return None
        if not self._says_nothing(scene, [BREAK if at in used else unit for at, unit in enumerate(said)]):
            return choice(ids, Strength.SHAPE, is_unknown=True)
        if scene.vocabulary().is_everyday(_joined([said[at] for at in sorted(used)]), frequent=True):
            return choice(ids, Strength.WEAK, is_guess=True)
        return choice(ids, Strength.PLAIN if is_guess else Strength.PARTIAL, is_guess=is_guess)

    def _sharing_most(self, key: tuple[str, ...]) -> tuple[set[str], set[int], bool]:
        """The names that have most of these units, which units, and whether one was misspelt."""
        shared: dict[str, set[int]] = defaultdict(set)
        misspelt: set[str] = set()
        for piece, places in _pieces(key):
            ids = self._pieces.get(piece) or self._spelt_like(piece)
            misspelt.update(() if piece in self._pieces else ids)
            for id_ in ids:
                shared[id_].update(places)
        used = max(shared.values(), key=len, default=set[int]())
        best = {id_ for id_, places in shared.items() if len(places) == len(used)}
        return best, used, bool(best & misspelt)

    def _abbreviated_to(self, key: tuple[str, ...]) -> set[str]:
        """Chinese shortens a long name to its first character and some later ones: 人医 for 人民医院店."""
        if len(key) < 2 or not self._pieces or not all(map(is_han, key)):
            return set()
        in_order = re.compile(".*".join(key))
        long = (name for name in self._whole if len(name) >= _SHORTEST_ABBREVIATED)
        return {id_ for name in long if in_order.match("".join(name)) for id_ in self._whole[name]}

    def _spelt_like(self, word: str) -> set[str]:
        if len(word) < _SHORTEST_TYPO or not word.isalpha():
            return set()
        from rapidfuzz.distance import OSA

        near = (
            ids
            for known, ids in self._pieces.items()
            if known[0] == word[0] and OSA.distance(word, known, score_cutoff=1) <= 1
        )
        return set[str]().union(*near)

    def _says_nothing(self, scene: Scene, rest: list[str]) -> bool:
        """Whether the words left over are everyday ones. A figure never is: it may be what tells two names apart."""
        runs = [list(run) for is_break, run in groupby(rest, BREAK.__eq__) if not is_break]
        is_everyday = scene.vocabulary().is_everyday
        return not any(unit[0].isdigit() for unit in rest) and all(
            is_everyday(_joined(run)) or all(is_everyday(unit, frequent=True) for unit in run) for run in runs
        )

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
        said, spans = _keyed_spans(text)
        for first, unit in enumerate(said):
            if unit in self._starts:
                for last in range(first, min(first + _LONGEST_NAME, len(said))):
                    yield said[first : last + 1], spans[first][1], spans[last][2]

    def _read(self, scene: Scene, key: tuple[str, ...], start: int, end: int) -> Iterator[Mention]:
        ids = self._whole.get(key) or self._parts.get(key)
        if not ids or key[0] == BREAK:
            return
        text, is_whole = scene.text[start:end], key in self._whole
        is_numbered = is_whole and any(map(str.isdigit, text))  # Everyday words name one thing in "store 2".
        if text.isdigit() or (not is_numbered and scene.vocabulary().is_everyday(text, frequent=is_whole)):
            strength = Strength.WEAK
        else:
            strength = Strength.EXACT if is_whole else Strength.PARTIAL
        typed_exactly = ids & {scene.original[start:end]}
        yield scene.choice(self._kind, start, end, typed_exactly or ids, self._labels.__getitem__, strength=strength)


@lru_cache(64)  # Each list of names looks through the same message.
def _keyed_spans(text: str) -> tuple[tuple[str, ...], Sequence[tuple[str, int, int]]]:
    spans = unit_spans(text)
    return _key(unit for unit, _, _ in spans), spans


def _spellings(name: str) -> tuple[str, ...]:
    """A name written in both languages is also known by each half."""
    halves = _IN_BOTH_LANGUAGES.fullmatch(name)
    return (name, *filter(None, halves.groups())) if halves else (name,)


def _pieces(name: tuple[str, ...]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each word, and each pair of Chinese characters, with its places in the name."""
    yield from ((unit, (at,)) for at, unit in enumerate(name) if unit != BREAK and not is_han(unit))
    for at, pair in enumerate(pairwise(name)):
        if any(map(is_han, pair)) and BREAK not in pair:
            yield "".join(pair), (at, at + 1)


def _joined(found: list[str]) -> str:
    return ("" if all(map(is_han, found)) else " ").join(found)


def _key(found: Iterable[str]) -> tuple[str, ...]:
    """Units without their plural or possessive ending."""
    return tuple(_singular(unit.removesuffix("'s")) if len(unit) > 3 else unit for unit in found)


def _singular(word: str) -> str:
    """Or, for the likes of "dairy" and "cookie", a stem that their plurals share."""
    stem = word.removesuffix("s")
    return f"{stem[:-2]}y" if stem.endswith("ie") else stem
