"""Which products a set of words fits: every word must be in the name, or be one that names nothing."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from storeops.slots import Strength
from storeops_skills.language.index import Keys, ProductIndex
from storeops_skills.language.tokens import Token
from storeops_skills.language.units import SORT_WORDS, UNIT_WORDS, base_units_in

Skus = frozenset[str]
_COMPARED_ONE_BY_ONE = 300
_SHORT_WORD = 3
_FEW = 8


class Fit(NamedTuple):
    skus: Skus
    strength: Strength
    is_guess: bool = False
    ignores_words: bool = False


class Fitter:
    """One way to read a span, against one index."""

    def __init__(self, index: ProductIndex, tokens: Sequence[Token], is_everyday: Callable[..., bool]) -> None:
        self._index, self._tokens = index, tokens
        # A word that requests use now and then may well be a food that some example spoke of.
        self._is_everyday = partial(is_everyday, frequent=True)
        self._keys = tuple(token.key for token in tokens)
        self._pairs = [self._in_a_pair(at) for at in range(len(tokens))]
        self._packing = {at for at in range(len(tokens)) if self._is_packing(at)}
        idle = self._packing | {at for at in range(len(tokens)) if self._is_idle(at)}
        self.needed = [at for at in range(len(tokens)) if at not in idle]
        """The places of the words that a product must have."""

    def fit(self, within: Skus | None = None, others: Mapping[int, Skus] | None = None) -> Fit | None:
        """`others` gives, by place, the products that have what a word may stand for."""
        index, keys = self._index, self._keys
        if within is None and (named := index.whole_names.get(keys)):
            return Fit(frozenset(named), Strength.EXACT)
        needed = self.needed or self._least_idle()
        if not needed:
            return None
        sets = [(others or {}).get(at) or index.having(keys[at]) for at in needed]
        first, *rest = sorted(sets if within is None else [within, *sets], key=len)
        skus, is_short_form = self._as_words(first.intersection(*rest), needed)
        if not skus:
            return None
        used, ignored = list(needed), []
        for at in sorted(set(range(len(keys))) - set(needed)):
            # A unit or a short word counts only beside its neighbour in the name: a bottle of water is no bottle.
            # No name ends in mere grammar, so the last word of "flea drops cat" counts.
            is_telling = len(keys[at]) + (0 < at == len(keys) - 1) > _SHORT_WORD and keys[at] not in UNIT_WORDS
            if narrowed := skus & (index.having(keys[at]) if is_telling else self._pairs[at]):
                skus, used = narrowed, sorted([*used, at])
            else:
                ignored.append(at)
        if not (skus := self._sold_that_way(skus, ignored)):
            return None
        doubted = [at for at in ignored if at not in self._packing and self._may_describe(at)]
        said, fitting = tuple(keys[at] for at in used), len(skus)
        whole = self._said_whole(skus, said)
        skus, is_exact = whole or self._being(skus, said), bool(whole)
        is_guess = is_short_form or bool(others or doubted) or (not whole and len(skus) == 1 < fitting)
        strength = Strength.PLAIN if is_guess else Strength.EXACT if is_exact else Strength.PARTIAL
        is_everyday = not self.needed and not is_exact and self._is_everyday(" ".join(keys))
        return Fit(skus, Strength.WEAK if is_everyday else strength, is_guess, bool(set(ignored) - self._packing))

    def nearest(self) -> Skus:
        """The products that have most of the words, and among equals the later ones, which say what the thing is."""
        clues = {at: skus for at in self.needed if (skus := self._clue(at))}
        rivals: list[tuple[int, Skus]] = []
        for seed in (at for at in reversed(clues) if self._tokens[at].kind in ("word", "character")):
            skus, shared = clues[seed], 0
            for clue in reversed(clues.values()):
                if narrowed := skus & clue:
                    skus, shared = narrowed, shared + 1
            rivals.append((shared, skus))
        most = max((shared for shared, _ in rivals), default=0)
        best = [skus for shared, skus in rivals if shared == most]
        together = frozenset().union(*best)
        return together if len(together) <= _FEW else best[0]

    def _clue(self, at: int) -> Skus:
        key = self._keys[at]
        if self._tokens[at].kind != "character":
            return self._index.having(key)
        if key in UNIT_WORDS and at < len(self._keys) - 1:
            return frozenset()
        return self._pairs[at] or self._index.ending_with(key)

    def _in_a_pair(self, at: int) -> Skus:
        before, after = (
            self._index.having(*self._keys[start : start + 2]) if 0 <= start < len(self._keys) - 1 else frozenset()
            for start in (at - 1, at)
        )
        return before | after if before and after else before or after

    def _is_packing(self, at: int) -> bool:
        token = self._tokens[at]
        if token.kind == "character" and token.key not in SORT_WORDS:
            # The 包 of 面包 and the 米 of 大米 are what the thing is.
            is_counted = at > 0 and self._tokens[at - 1].kind in ("number", "size")
            is_last = at == len(self._keys) - 1 and bool(self._index.ending_with(token.key))
            return token.key in UNIT_WORDS and (is_counted or not (self._pairs[at] or is_last))
        return token.key in UNIT_WORDS or token.key in SORT_WORDS

    def _is_idle(self, at: int) -> bool:
        """Whether it is an everyday word. One that the catalogue uses too may be what tells two products apart."""
        index, (key, kind, _, _) = self._index, self._tokens[at]
        if kind == "word":
            is_listed = key in index.words and (len(key) > _SHORT_WORD or bool(index.ending_with(key)))
            return not is_listed and self._is_everyday(key)
        if kind != "character" or self._pairs[at]:
            return False
        return self._is_in_a_phrase(at) or (not index.having(key) and self._is_everyday(key))

    def _is_in_a_phrase(self, at: int) -> bool:
        """Whether it makes an everyday word with a neighbour that is no part of a name."""
        beside = (other for other in (at - 1, at + 1) if 0 <= other < len(self._keys) and not self._pairs[other])
        return any(self._is_everyday("".join(self._keys[min(at, other) :][:2])) for other in beside)

    def _least_idle(self) -> list[int]:
        """Where every word is an everyday one or a unit, those that end some name: "rolls"."""
        return [at for at, key in enumerate(self._keys) if key not in SORT_WORDS and self._index.ending_with(key)]

    def _may_describe(self, at: int) -> bool:
        """A lone character is everyday in some word or other, and may still say which sort: the 白 of 白葡萄酒."""
        if self._tokens[at].kind != "character":
            return self._keys[at] in self._index.words
        return not self._is_in_a_phrase(at)

    def _as_words(self, skus: Skus, needed: list[int]) -> tuple[Skus, bool]:
        """Chinese characters must stand in a name in pairs as typed, or else in order, as a short form has them."""
        places = [at for at in needed if self._tokens[at].kind == "character"]
        if not places or not skus:
            return skus, False
        ending = skus & self._index.ending_with(self._keys[places[-1]])
        if len(places) == 1:
            return (ending, False) if ending else (skus, len(needed) == 1)
        paired = skus.intersection(*(self._pairs[at] for at in places))
        if paired and (len(places) == 2 or len(skus) > _COMPARED_ONE_BY_ONE):
            return paired, False
        some_pair = frozenset().union(*(skus & self._pairs[at] for at in places))
        rivals = (ending if paired else ending | some_pair) - paired
        short = frozenset(sku for sku in rivals if self._is_in_order(sku, places))
        return paired | short, not paired and not short & some_pair

    def _is_in_order(self, sku: str, places: list[int]) -> bool:
        """Whether each character that is in no pair follows, in a name, the one typed before it."""
        lone = {at for at in places if sku not in self._pairs[at]}
        steps = [(self._keys[a], self._keys[b]) for a, b in pairwise(places) if {a, b} & lone]
        return any(
            all(a in name and b in name[name.index(a) + 1 :] for a, b in steps) for name in self._index.names_of[sku]
        )

    def _sold_that_way(self, skus: Skus, ignored: list[int]) -> Skus:
        """A last word that is no pack of the product's is what the thing is: a sausage roll is not a sausage."""
        last = self._keys[-1]
        if len(self._keys) - 1 not in ignored or last not in UNIT_WORDS or len(skus) > _COMPARED_ONE_BY_ONE:
            return skus
        if self._tokens[-2].kind in ("number", "size"):
            return skus
        return skus if any(base_units_in(self._index.products[sku], last) for sku in skus) else frozenset()

    def _said_whole(self, skus: Skus, said: Keys) -> Skus:
        """Those whose whole name was said, in any order."""
        index, words = self._index, sorted(said)
        if (whole := skus.intersection(index.whole_names.get(said, ()))) or len(skus) > _COMPARED_ONE_BY_ONE:
            return whole
        return frozenset(sku for sku in skus if any(sorted(name) == words for name in index.names_of[sku]))

    def _being(self, skus: Skus, said: Keys) -> Skus:
        """One word says what a thing is: milk chocolate is not milk. Within a category, word order says too little."""
        index = self._index
        is_one_word = len(said) == 1 or (len(said) == 2 and not any(key.isascii() for key in said))
        things = skus & index.ending_with(said[-1]) if is_one_word else skus
        if len(things) in (0, len(skus)):
            return skus
        categories = {index.products[sku].category for sku in things} | {""}
        return frozenset(sku for sku in skus if index.products[sku].category in categories)
