"""Which products a set of words fits: every word must be in the name, or be one that names nothing."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from storeops.slots import Strength
from storeops_skills.language.index import Keys, ProductIndex, is_size
from storeops_skills.language.tokens import Token
from storeops_skills.language.units import SORT_WORDS, UNIT_WORDS, base_units_in

Skus = frozenset[str]
_COMPARED_ONE_BY_ONE = 300
_SHORT_WORD = 3


class Fit(NamedTuple):
    skus: Skus
    strength: Strength
    is_guess: bool = False
    ignores_words: bool = False


class Fitter:
    """One way to read a span, against one index."""

    def __init__(self, index: ProductIndex, tokens: Sequence[Token], is_everyday: Callable[..., bool]) -> None:
        self._index, self._tokens, self._is_everyday = index, tokens, is_everyday
        self._keys = tuple(token.key for token in tokens)
        self._pairs = [self._in_a_pair(at) for at in range(len(tokens))]
        self._packing = {at for at in range(len(tokens)) if self._is_packing(at)}
        idle = self._packing | self._everyday()
        self.needed = [at for at in range(len(tokens)) if at not in idle]
        """The places of the words that a product must have."""

    def fit(self, within: Skus | None = None, others: Mapping[int, Skus] | None = None) -> Fit | None:
        """`others` gives, by place, the products that have what a word may stand for."""
        index, keys = self._index, self._keys
        if within is None and (whole := index.whole_names.get(keys)):
            return Fit(frozenset(whole), Strength.EXACT)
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
            is_telling = len(keys[at]) > _SHORT_WORD and keys[at] not in UNIT_WORDS
            if narrowed := skus & (index.having(keys[at]) if is_telling else self._pairs[at]):
                skus, used = narrowed, sorted([*used, at])
            else:
                ignored.append(at)
        if not (skus := self._sold_that_way(skus, ignored)):
            return None
        doubted = [at for at in ignored if at not in self._packing and self._may_describe(at)]
        is_guess = is_short_form or bool(others or doubted)
        skus, is_exact = self._closest(skus, tuple(keys[at] for at in used))
        strength = Strength.PLAIN if is_guess else Strength.EXACT if is_exact else Strength.PARTIAL
        is_everyday = not self.needed and not is_exact and self._is_everyday(" ".join(keys), frequent=True)
        return Fit(skus, Strength.WEAK if is_everyday else strength, is_guess, bool(set(ignored) - self._packing))

    def nearest(self) -> Skus:
        """The products that have most of the words, and among equals the later ones, which say what the thing is."""
        clues = {at: skus for at in self.needed if (skus := self._clue(at))}
        best: tuple[tuple[int, int], Skus] = (0, 0), frozenset()
        for seed in (at for at in clues if self._tokens[at].kind in ("word", "character")):
            skus, shared = clues[seed], 0
            for clue in reversed(clues.values()):
                if narrowed := skus & clue:
                    skus, shared = narrowed, shared + 1
            best = max(best, ((shared, seed), skus), key=lambda found: found[0])
        return best[1]

    def _clue(self, at: int) -> Skus:
        if self._tokens[at].kind != "character":
            return self._index.having(self._keys[at])
        return self._pairs[at] or (self._index.ending_with(self._keys[at]) if at == self.needed[-1] else frozenset())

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

    def _everyday(self) -> set[int]:
        """The places of everyday words. One that the catalogue uses too may be what tells two products apart."""
        index, found = self._index, set[int]()
        for at, token in enumerate(self._tokens):
            if token.kind == "word" and not index.ending_with(token.key):
                is_listed = token.key in index.words
                if (not is_listed or len(token.key) <= _SHORT_WORD) and self._is_everyday(
                    token.key, frequent=is_listed
                ):
                    found.add(at)
        loose = [token.kind == "character" and not self._pairs[at] for at, token in enumerate(self._tokens)]
        for is_loose, places in groupby(range(len(loose)), loose.__getitem__):
            run = list(places) if is_loose else []
            for at in run:
                key = self._keys[at]
                pairs = (
                    "".join(self._keys[start : start + 2]) for start in (at - 1, at) if {start, start + 1} <= {*run}
                )
                if any(map(self._is_everyday, pairs)) or (
                    not index.having(key) and self._is_everyday(key, frequent=True)
                ):
                    found.add(at)
        return found

    def _least_idle(self) -> list[int]:
        """Where every word is an everyday one or a unit, those that end some name: "rolls"."""
        return [at for at, key in enumerate(self._keys) if key not in SORT_WORDS and self._index.ending_with(key)]

    def _may_describe(self, at: int) -> bool:
        """A lone character is everyday in some word or other, and may still say which sort: the 白 of 白葡萄酒."""
        if self._tokens[at].kind != "character":
            return self._keys[at] in self._index.words
        beside = (self._keys[start : start + 2] for start in (at - 1, at) if 0 <= start < len(self._keys) - 1)
        return not any(self._is_everyday("".join(pair)) for pair in beside)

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

    def _closest(self, skus: Skus, said: Keys) -> tuple[Skus, bool]:
        """Those whose whole name was said, with its size or without; else those that are the thing said."""
        index = self._index
        if whole := skus.intersection(index.whole_names.get(said, ())):
            return whole, True
        if 1 < len(skus) <= _COMPARED_ONE_BY_ONE:
            words = set(said)
            unsaid = [(sku, set(name) - words) for sku in skus for name in index.names_of[sku] if words <= set(name)]
            if whole := frozenset(sku for sku, rest in unsaid if not rest):
                return whole, True
            if but_for_size := frozenset(sku for sku, rest in unsaid if all(map(is_size, rest))):
                return but_for_size, False
        is_one_word = len(said) == 1 or (len(said) == 2 and not any(key.isascii() for key in said))
        if is_one_word and (things := skus & index.ending_with(said[-1])) and len(things) < len(skus):
            # Milk chocolate is not milk. Within a category, the order of a name's words is too loose to go by.
            categories = {index.products[sku].category for sku in things} | {""}
            return frozenset(sku for sku in skus if index.products[sku].category in categories), False
        return skus, False
