"""Finding products in a message: by code, by whole name or alias, then by part of a name."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from operator import attrgetter

from storeops.slots import Mention, Scene, Strength
from storeops_skills.language.index import ProductIndex, is_barcode, is_size, shape
from storeops_skills.language.tokens import Token, tokenize_message
from storeops_skills.language.units import SORT_WORDS

_CODE = re.compile(r"[a-z\d]+(?:[-_./][a-z\d]+)*")
_CODE_PART = re.compile(r"[a-z\d]+")
_LONGEST_PART = 24
_NAMES_SAMPLED = 50


class ProductMatcher:
    """One message against one index."""

    def __init__(self, index: ProductIndex, scene: Scene, measured: Collection[int]) -> None:
        """`measured` holds the ends of the numbers that a unit follows. Those are quantities, not parts of names."""
        self._index, self._scene, self._measured = index, scene, measured
        self._tokens = tokenize_message(scene)
        self._sizes = {token.start: token for token in self._tokens if token.kind == "size"}
        self._size_ends = {token.end for token in self._sizes.values()}
        self._is_everyday = scene.vocabulary().is_everyday

    def find(self) -> Iterator[Mention]:
        yield from self._codes()
        resume = 0
        for first in range(len(self._tokens)):
            if not self._is_boundary(self._tokens[first].start):
                continue
            whole = self._whole_name(first)
            part = self._part_of_name(first) if first >= resume else None
            longest = part if part and (not whole or part.end > whole.end) else whole
            if whole and whole is not longest:
                yield whole
            if longest:
                yield longest
                yield from self._with_other_size(longest)
                yield from self._as_short_name(first, longest)
                if longest.strength > Strength.WEAK:
                    # A name's last character may yet be the first of another.
                    inside = bisect_right(self._tokens, longest.end, key=attrgetter("end"))
                    resume = max(resume, inside - (self._tokens[inside - 1].kind == "character"))

    def _codes(self) -> Iterator[Mention]:
        scene, index = self._scene, self._index
        for whole in _CODE.finditer(scene.text):
            is_one = whole[0] in index.codes or shape(whole[0]) in index.shapes or "/" not in whole[0]
            for found in [whole] if is_one else _CODE_PART.finditer(scene.text, *whole.span()):
                code, (start, end) = found[0], found.span()
                if skus := index.with_code(scene.original[start:end]):
                    yield self._mention(start, end, skus, self._code_strength(found))
                elif (shape(code) in index.shapes and not code.isdigit()) or is_barcode(code):
                    yield scene.mention("product", start, end, strength=Strength.PLAIN)

    def _code_strength(self, found: re.Match[str]) -> Strength:
        code = found[0]
        if code.isdigit():
            is_plain_number = found.end() in self._measured or (len(code) < 4 and not re.match(r"0\d", code))
            return Strength.WEAK if is_plain_number else Strength.EXACT if len(code) != 4 else Strength.PLAIN
        return Strength.WEAK if code.isalpha() and (len(code) < 3 or self._is_everyday(code)) else Strength.EXACT

    def _whole_name(self, first: int) -> Mention | None:
        tokens = self._tokens
        for length in sorted(self._index.name_lengths.get(tokens[first].key, ()), reverse=True):
            said = tokens[first : first + length]
            skus = self._index.whole_names.get(tuple(token.key for token in said))
            start, end = said[0].start, said[-1].end
            if skus and self._is_boundary(end) and end not in self._measured:
                return self._mention(start, end, skus, self._whole_strength(start, end))
        return None

    def _whole_strength(self, start: int, end: int) -> Strength:
        """A name may be an everyday word too: "order 10 dates" has a product, and "any short dates?" has none."""
        text, name = self._scene.text, self._scene.text[start:end]
        if name.isdigit() and len(name) < 3:
            return Strength.WEAK
        if not self._is_everyday(name, frequent=True):
            return Strength.EXACT
        is_a_name = self._scene.vocabulary().is_out_of_place(text[:start], name, text[end:])
        return Strength.EXACT if is_a_name else Strength.WEAK

    def _part_of_name(self, first: int) -> Mention | None:
        """The longest stretch from here whose pieces all belong to the same products, in any order."""
        tokens, best = self._tokens, None
        stop, skus = self._piece(first, None, leading=True)
        while skus and stop - first <= _LONGEST_PART:
            if self._may_end(tokens[first], tokens[stop - 1]):
                best = stop, skus
            stop, skus = self._extended(stop, skus)
        if best is None:
            return None
        said = tokens[first : best[0]]
        if all(token.kind == "number" for token in said) and not self._leads_a_name(said[0]):
            return None  # The 30 of "Mints 30g" is not what anyone calls them.
        return self._mention(said[0].start, said[-1].end, self._as_head_noun(said, best[1]), self._part_strength(said))

    def _piece(self, at: int, among: frozenset[str] | None, *, leading: bool = False) -> tuple[int, frozenset[str]]:
        """The word, or pair of characters, that starts here, and which of the products have it."""
        token, *following = self._tokens[at : at + 2]
        width = 2 if token.kind == "character" else 1
        if token.kind == "number" and following and self._index.having(token.key, following[0].key):
            width = 2
        said = self._tokens[at : at + width]
        is_everyday = token.kind in ("word", "character") and self._is_everyday(self._text(said))
        if len(said) < width or self._is_broken(said[0], said[-1]) or (is_everyday and not leading):
            return at, frozenset()
        skus = self._index.having(*(piece.key for piece in said))
        return at + width, skus if among is None else skus & among

    def _extended(self, stop: int, skus: frozenset[str]) -> tuple[int, frozenset[str]]:
        tokens = self._tokens
        if stop == len(tokens):
            return stop, frozenset()
        last, following = tokens[stop - 1], tokens[stop]
        is_broken = self._is_broken(last, following)
        if not is_broken and (joined := skus & self._index.having(last.key, following.key)):
            return stop + 1, joined
        if is_broken and (len(skus) == 1 or "," not in self._scene.text[last.end : following.start]):
            return stop, frozenset()
        # An everyday word counts only where the name has it, or "can Cola…" would be a can of it.
        if last.kind == "word" and self._is_everyday(self._text([last])) and self._leads(stop - 1, skus):
            return stop, frozenset()
        is_linked = stop + 1 < len(tokens) and following.key in SORT_WORDS
        # A figure before a name is its quantity, unless 的 makes it a size.
        if last.kind == "number" and not (is_linked and following.kind == "character" and len(last.key) > 2):
            return stop, frozenset()
        reach, narrowed = self._piece(stop, skus)
        if following.kind == "word" and stop + 1 < len(tokens) and self._is_everyday(following.key, frequent=True):
            # A word may stand for the "&" between two neighbours in a name.
            is_linked = is_linked or bool(skus & self._index.having(last.key, "&", tokens[stop + 1].key))
        if not narrowed and is_linked:
            reach, narrowed = self._piece(stop + 1, skus)
        return (reach, narrowed) if len(narrowed) < len(skus) or not is_broken else (stop, frozenset())

    def _leads(self, at: int, skus: frozenset[str]) -> bool:
        return at == 0 or not skus & self._index.having(self._tokens[at - 1].key, self._tokens[at].key)

    def _may_end(self, first: Token, last: Token) -> bool:
        """A trailing figure is a quantity, unless it is as large as a size and no unit follows."""
        if not self._is_boundary(last.end) or (first is last and first.kind == "size"):
            return False
        if last.kind != "number":
            return True
        return last.end not in self._measured and (first is last or len(last.key.partition(".")[0]) > 2)

    def _part_strength(self, said: list[Token]) -> Strength:
        lettered = [token for token in said if token.kind in ("word", "character")]
        if not lettered:
            return Strength.PARTIAL if self._leads_a_name(said[0]) and len(said[0].key) > 3 else Strength.WEAK
        is_figure = said[0].kind == "number" and said[0].end not in self._measured
        if is_figure and (len(said[0].key) > 2 or (lettered[0].kind == "character" and self._leads_a_name(said[0]))):
            return Strength.PARTIAL  # However common the words are, the figure of "501 jeans" or 7喜 makes them a name.
        words = self._text(lettered)
        is_slight = len(words) < (3 if lettered[0].kind == "word" else 2) and said[-1].kind != "size"
        return Strength.WEAK if is_slight or self._is_everyday(words) else Strength.PARTIAL

    def _leads_a_name(self, token: Token) -> bool:
        skus = islice(self._index.having(token.key), _NAMES_SAMPLED)
        return any(name[0] == token.key for sku in skus for name in self._index.names_of[sku])

    def _as_head_noun(self, said: list[Token], skus: frozenset[str]) -> frozenset[str]:
        """In the plural, a word is what the thing is: "mints" are not mint toothpaste."""
        if len(said) > 1 or len(skus) > _NAMES_SAMPLED or not self._text(said).endswith("s"):
            return skus
        heads = {sku for sku in skus for name in self._index.names_of[sku] if _core(name)[-1] == said[0].key}
        return skus if said[0].key.endswith("s") else frozenset(heads) or skus

    def _as_short_name(self, first: int, mention: Mention) -> Iterator[Mention]:
        """With the next word, a name may be short for a longer one: 青禾牙刷826 for 青禾炫彩软毛牙刷826."""
        tokens = self._tokens
        stop = bisect_right(tokens, mention.end, key=attrgetter("end"))
        if mention.strength is Strength.WEAK or stop == len(tokens) or self._is_broken(tokens[stop - 1], tokens[stop]):
            return
        reach, skus = self._piece(stop, None)
        for token in tokens[first:stop]:
            skus &= self._index.having(token.key)
        if skus and self._may_end(tokens[first], tokens[reach - 1]):
            yield self._mention(mention.start, tokens[reach - 1].end, skus, Strength.PARTIAL)

    def _with_other_size(self, mention: Mention) -> Iterator[Mention]:
        """A name beside a size that it does not come in may be some other product."""
        size = self._sizes.get(mention.end) or self._sizes.get(mention.end + 1)
        skus = [candidate.value for candidate in mention.meanings]
        if size is None or mention.strength is Strength.WEAK or self._scene.text[mention.end : size.start].strip():
            return
        sizes = [[key for name in self._index.names_of[sku] for key in name if is_size(key)] for sku in skus]
        if all(sizes) and not any(size.key in known for known in sizes):
            yield self._mention(mention.start, size.end, skus, Strength.PARTIAL, is_unknown=True)

    def _mention(self, start: int, end: int, skus: Collection[str], strength: Strength, **fields: bool) -> Mention:
        label = partial(self._index.label, typed=self._scene.text[start:end])
        return self._scene.choice("product", start, end, set(skus), label, strength=strength, **fields)

    def _text(self, said: list[Token]) -> str:
        return self._scene.text[said[0].start : said[-1].end]

    def _is_broken(self, left: Token, right: Token) -> bool:
        return any(mark in ",;:!?、。\n/" for mark in self._scene.text[left.end : right.start])

    def _is_boundary(self, at: int) -> bool:
        """False inside a code such as A100. A name may still touch a quantity: "cola500ml24瓶"."""
        pair = self._scene.text[max(at - 1, 0) : at + 1]
        return len(pair) < 2 or not (pair.isascii() and pair.isalnum()) or at in self._size_ends


def _core(name: tuple[str, ...]) -> list[str]:
    return [key for key in name if not is_size(key)] or [""]
