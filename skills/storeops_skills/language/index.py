"""The catalogue, indexed by code, by whole name, and by each piece and pair of pieces in a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from storeops_skills.language.tokens import Token, plain, tokenize
from storeops_skills.language.units import SORT_WORDS, UNIT_WORDS
from storeops_skills.records import Product

Keys = tuple[str, ...]
_IS_SIZE = re.compile(r"\d[\d.]*[a-z]+")
_FIGURE = re.compile(r"[\d.]+")
_BARCODE = re.compile(r"[0-9]{8}|[0-9]{12,14}")
SCALE_LABEL = re.compile(r"2[0-9]([0-9]{5})[0-9]{6}")


class ProductIndex:
    def __init__(self, products: Sequence[Product]) -> None:
        self.products = {product.sku: product for product in products}
        self.codes: dict[str, list[str]] = defaultdict(list)
        self.whole_names: dict[Keys, list[str]] = defaultdict(list)
        self.names_of: dict[str, list[Keys]] = {}
        self.words: set[str] = set()
        self._pieces: dict[str, list[str]] = defaultdict(list)
        self._plus: dict[str, list[str]] = defaultdict(list)
        self._groups: dict[Keys, list[str]] = defaultdict(list)
        for product in products:
            self._add(product)
        self.shapes = {
            shape(code) for code in self.codes if not code.isalpha() and (len(code) > 4 or not code.isdigit())
        }
        self.name_lengths: dict[str, set[int]] = defaultdict(set)
        for name in self.whole_names:
            self.name_lengths[name[0]].add(len(name))
        self._shared_names = {name for name, count in Counter(p.name for p in products).items() if count > 1}
        self._having = lru_cache(maxsize=4096)(lambda piece: frozenset(self._pieces[piece]))

    def having(self, *keys: str) -> frozenset[str]:
        """The products with this piece, or this pair of neighbouring pieces, in a name or a brand."""
        piece = " ".join(keys)
        return self._having(piece) if piece in self._pieces else frozenset()

    def ending_with(self, key: str) -> frozenset[str]:
        """A name ends with what the thing is, sizes and packs aside."""
        return self.having(key, "$")

    def in_group(self, keys: Keys) -> frozenset[str]:
        """The products of a category or a supplier, by its name or a word of it."""
        return frozenset(self._groups.get(keys, ()))

    def with_code(self, typed: str) -> list[str]:
        """By SKU or barcode, or else by the number that a scale gives it. A code may be two products'."""
        code = plain(typed)
        if skus := list(dict.fromkeys(self.codes.get(one_length(code), ()))):
            # SKUs that differ only in case or in leading zeros are told apart as typed.
            others = [sku for sku in skus if one_length(plain(self.products[sku].barcode)) == one_length(code)]
            return list(dict.fromkeys([typed, *others])) if typed in skus else skus
        label = SCALE_LABEL.fullmatch(code)
        return self._plus.get((label[1] if label else code).lstrip("0"), [])

    def shares_name(self, sku: str) -> bool:
        return self.products[sku].name in self._shared_names

    def label(self, sku: str, typed: str) -> str:
        """What to call a product to someone who typed these words for it."""
        product = self.products[sku]
        name = product.name_in("zh" if not typed.isascii() else "en" if typed[:2].isalpha() else "")
        if name and not self.shares_name(sku):
            return name
        return f"{name} ({', '.join(dict.fromkeys(filter(None, (sku, product.unit, product.barcode))))})"

    def _add(self, product: Product) -> None:
        sku, pieces = product.sku, set[str]()
        for code in {plain(sku), plain(product.barcode)} - {""}:
            self.codes[one_length(code)].append(sku)
        if plu := product.plu.lstrip("0"):
            self._plus[plu].append(sku)
        names = self.names_of[sku] = []
        for name in map(plain, (product.name, *product.aliases, *([] if sku.isascii() else [sku]))):
            tokens = tokenize(name)
            keys = tuple(token.key for token in tokens)
            if keys and keys not in names:
                names.append(keys)
                self.whole_names[keys].append(sku)
                pieces.update(keys, map(" ".join, pairwise(keys)), _marks(name, tokens))
                self.words.update(token.key for token in tokens if token.kind == "word")
                if len(keys) == 2 and tokens[0].kind == tokens[1].kind == "word":
                    self.whole_names["".join(keys),].append(sku)  # "redbull"
        if brand := _keys(product.brand):
            pieces.update(brand, map(" ".join, pairwise(brand)))
            self.words.update(key for key in brand if key.isascii() and key.isalpha())
        for piece in pieces:
            self._pieces[piece].append(sku)
        for group in _group_names(product.category, product.supplier):
            self._groups[group].append(sku)


def _marks(name: str, tokens: list[Token]) -> list[str]:
    """The figure of each size, the words around an "&", and the last word."""
    marks = [_FIGURE.findall(name, token.start)[0] for token in tokens if token.kind == "size"]
    if "&" in name:
        marks += [f"{a.key} & {b.key}" for a, b in pairwise(tokens) if "&" in name[a.end : b.start]]
    for at in reversed(range(len(tokens))):
        key, kind = tokens[at].key, tokens[at].kind
        is_packing = key in UNIT_WORDS or key in SORT_WORDS
        if kind in ("word", "character") and not (is_packing and at and tokens[at - 1].kind in ("number", "size")):
            marks.append(f"{key} $")
            if not is_packing or (kind == "character" and key in UNIT_WORDS):
                break
    return marks


@lru_cache(maxsize=4096)
def _keys(name: str) -> Keys:
    return tuple(token.key for token in tokenize(plain(name)))


@lru_cache(maxsize=4096)
def _group_names(*names: str) -> frozenset[Keys]:
    whole = [keys for keys in map(_keys, names) if keys]
    return frozenset([*whole, *((key,) for keys in whole for key in keys if len(key) > 2)])


def one_length(code: str) -> str:
    """A UPC-A, its EAN-13 and its GTIN-14 differ only in leading zeros, which a spreadsheet drops."""
    return code.zfill(14) if 11 <= len(code) <= 14 and code.isdigit() else code


def is_barcode(code: str) -> bool:
    return bool(_BARCODE.fullmatch(code))


def is_size(key: str) -> bool:
    return bool(_IS_SIZE.fullmatch(key))


def shape(code: str) -> str:
    return re.sub(r"\d", "0", code)
