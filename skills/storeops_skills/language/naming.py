"""Resolving a span that names a product: as a code, as typed, and then in looser and looser readings."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from storeops.slots import Mention, Scene, Strength
from storeops_skills.language.fitting import Fit, Fitter, Skus
from storeops_skills.language.guessing import is_a_word
from storeops_skills.language.known import Known
from storeops_skills.language.relative_sizes import IS_LARGE, of_size
from storeops_skills.language.tokens import Token, stem, tokenize, tokenize_message

_LONGEST_SPAN = 200
_MOST_TOKENS = 40
_LONGEST_GROUP = 8
_SHORTEST_VARIANT = 5
_CODE = re.compile(r"[A-Za-z\d]+(?:[-_./][A-Za-z\d]+)*")


def resolve_product(scene: Scene, known: Known) -> Mention | None:
    if not 0 < len(scene.text) <= _LONGEST_SPAN:
        return None
    span = _Span(scene, known)
    choice = partial(scene.choice, "product", 0, len(scene.text), label=partial(known.products.label, typed=scene.text))
    if fit := span.fit():
        return choice(fit.skus, strength=fit.strength, is_guess=fit.is_guess)
    nearest = span.nearest()
    return choice(nearest, strength=Strength.SHAPE, is_unknown=True) if nearest else None


class _Span:
    def __init__(self, scene: Scene, known: Known) -> None:
        self._scene, self._known, self._index = scene, known, known.products
        self._is_everyday = scene.vocabulary().is_everyday
        self._tokens = tokenize_message(scene)
        self._typed = self._fitter(self._tokens)

    def fit(self) -> Fit | None:
        if skus := self._index.with_code(self._scene.original):
            return Fit(frozenset(skus), Strength.EXACT)
        if len(self._tokens) > _MOST_TOKENS:
            return None
        first = None
        for fit in filter(None, self._readings()):
            if not fit.ignores_words:
                return fit
            first = first or fit
        return self._by_relative_size() or first or self._by_code() or self._loosely() or self._by_sound()

    def nearest(self) -> Skus:
        if len(self._tokens) > _MOST_TOKENS:
            return frozenset()
        doubtful = self._loosely(offering=True)
        described = partial(self._known.suiting, self._scene.text, self._scene.max_options)
        return doubtful.skus if doubtful else self._typed.nearest() or frozenset(described())

    def _fitter(self, tokens: list[Token]) -> Fitter:
        return Fitter(self._index, tokens, self._is_everyday)

    def _readings(self) -> Iterator[Fit | None]:
        """The same words, cut up in other ways."""
        tokens = self._tokens
        yield self._typed.fit()
        for other in (tokenize(self._scene.text), tokenize(self._scene.in_digits), *self._respaced()):
            if [token.key for token in other] != [token.key for token in tokens]:
                yield self._fitter(other).fit()
        # A category or a supplier may stand beside the name: "frozen peas".
        for start in range(len(tokens)):
            for end in range(min(len(tokens), start + _LONGEST_GROUP), start, -1):
                if group := self._index.in_group(tuple(token.key for token in tokens[start:end])):
                    yield self._fitter(tokens[:start] + tokens[end:]).fit(within=group)

    def _respaced(self) -> Iterator[list[Token]]:
        """ "Corn flakes" for cornflakes, and "teabags" for tea bags."""
        tokens, index = self._tokens, self._index
        for at, (left, right) in enumerate(pairwise(tokens)):
            if (
                left.kind == right.kind == "word"
                and (joined := stem(self._text(left) + self._text(right))) in index.words
            ):
                yield [*tokens[:at], left._replace(key=joined, end=right.end), *tokens[at + 2 :]]
        for at, token in enumerate(tokens):
            for cut in range(1, len(token.key)) if token.kind == "word" else ():
                halves = stem(token.key[:cut]), token.key[cut:]
                if index.having(*halves):
                    yield [*tokens[:at], *(token._replace(key=half) for half in halves), *tokens[at + 1 :]]

    def _by_relative_size(self) -> Fit | None:
        tokens = self._tokens
        if len(tokens) < 2 or (is_large := IS_LARGE.get(tokens[0].key)) is None:
            return None
        rest = self._fitter(tokens[1:]).fit()
        skus = rest and of_size(self._index, rest.skus, is_large=is_large)
        return Fit(skus, Strength.PLAIN, is_guess=True) if skus else None

    def _by_code(self) -> Fit | None:
        """A code among other words, which must be everyday ones or fit that product: "SKU 4052", "cola (P067)"."""
        for code in _CODE.finditer(self._scene.original):
            if (skus := frozenset(self._index.with_code(code[0]))) and not code[0].isalpha():
                rest = self._fitter([t for t in self._tokens if t.end <= code.start() or t.start >= code.end()])
                if not rest.needed:
                    return Fit(skus, Strength.EXACT)
                # A short figure beside a name is likelier a quantity or a size.
                if not (code[0].isdigit() and len(code[0]) < 4) and (fit := rest.fit(within=skus)):
                    return fit
        return None

    def _loosely(self, *, offering: bool = False) -> Fit | None:
        """With typos and clipped words. A real word is taken at its word, unless the product is only offered."""
        guesser, index, others = self._known.guesser, self._index, {}
        words = [at for at in self._typed.needed if self._tokens[at].kind == "word"]
        has_company = len(self._typed.needed) > 1
        unlisted = [at for at in words if self._tokens[at].key not in index.words]
        for at in unlisted or words:
            key, typed = self._tokens[at].key, self._text(self._tokens[at])
            longer = guesser.clipped_to(key)
            slips = guesser.misspelt_as(key) + guesser.misspelt_as(typed) if unlisted else []
            if not offering and (longer or slips) and is_a_word(typed):
                longer, slips = longer if has_company else [], [word for word in slips if _is_variant(key, word)]
            shorter = guesser.abbreviating(key) if has_company and not slips else []
            others[at] = frozenset().union(*map(index.having, {key, *longer, *slips, *shorter}))
        return self._typed.fit(others=others) if any(others.values()) else None

    def _by_sound(self) -> Fit | None:
        """With one character swapped for another that sounds the same, or as pinyin initials."""
        tokens, guesser, text = self._tokens, self._known.guesser, self._scene.text
        found = guesser.with_initials(text) if text.isascii() and text.isalpha() else frozenset()
        if found and (self._is_everyday(text) or (len(text) > 2 and is_a_word(text))):
            return None
        keys = [token.key for token in tokens]
        characters = [at for at in range(len(tokens)) if tokens[at].kind == "character"]
        strange = [at for at in characters if at in self._typed.needed and not self._index.having(keys[at])]
        for at in (strange or characters) if len(strange) < 2 else ():
            for other in guesser.sounding_like(keys[at]):
                pairs = pairwise([*keys[max(at - 1, 0) : at], other, *keys[at + 1 : at + 2]])
                if any(self._index.having(*pair) for pair in pairs):
                    fit = self._fitter([*tokens[:at], tokens[at]._replace(key=other), *tokens[at + 1 :]]).fit()
                    found |= fit.skus if fit and not fit.is_guess else frozenset()
        return Fit(found, Strength.PLAIN, is_guess=True) if found else None

    def _text(self, token: Token) -> str:
        return self._scene.text[token.start : token.end]


def _is_variant(word: str, other: str) -> bool:
    """Two spellings of one word differ by a letter in the middle, as yogurt and yoghurt do."""
    is_long = min(len(word), len(other)) >= _SHORTEST_VARIANT
    return is_long and len(word) != len(other) and (word[:3], word[-1]) == (other[:3], other[-1])
