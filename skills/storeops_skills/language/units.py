"""Units and packs, and converting a typed quantity to a product's base unit."""

import re
from decimal import Decimal

from storeops.slots import fold
from storeops_skills.records import Product

_SIZES = {
    "g": {
        "1": "g gram gramme 克", "1000": "kg kilo kilogram 公斤 千克", "500": "斤 jin 市斤", "50": "两",
        "453.59237": "lb pound 磅", "28.349523125": "oz ounce 盎司", "1000000": "吨 tonne",
    },
    "ml": {
        "1": "ml mil millilitre milliliter 毫升", "10": "cl", "1000": "l lt ltr litre liter 升 公升",
        "568.26125": "pint pt 品脱",
    },
    "mm": {
        "1": "mm 毫米", "10": "cm 厘米 公分", "1000": "m metre meter 米", "304.8": "ft feet 英尺",
        "914.4": "yd yard",
    },
}  # fmt: skip
MEASURES = {
    word: (Decimal(size), smallest)
    for smallest, sizes in _SIZES.items()
    for size, words in sizes.items()
    for word in words.split()
}
"""Each weight, volume and length, in grams, millilitres or millimetres."""
_PINTS = {"pint", "pt", "品脱"}
_DOZEN = "打"
_HOLDING = re.compile(r"(\d{1,9}(?:\.\d+)?) ?([^\W\d]+?)装?(?: ?[/ ] ?([^\W\d]+))?")
"""A unit that says what it holds: 5kg/袋, 12 cans/case, 500g."""

_ALWAYS_ONE = {
    "个", "件", "只", "份", "瓶", "罐", "听", "支", "根", "片", "把", "台", "张", "颗", "粒",
    "块", "本", "双", "副", "顶", "枚",
    "unit", "piece", "pc", "pcs", "item", "each", "ea", "bottle", "can", "tin", "jar", "tube", "bar", "stick",
    "sheet", "loaf", "loaves", "pair", "single", "portion",
}  # fmt: skip
_ALIKE = (
    {"盒", "杯", "桶", "碗", "box", "carton", "tub", "cup", "pot", "bowl"},
    {"包", "袋", "bag", "pack", "packet", "pouch", "sachet"},
    {"箱", "case", "carton", "crate", "box", "ctn", "cs"},
    {"提", "扎", "pack", "multipack", "bundle"},
    {"排", "板", "条", "strip", "sleeve", "tray", "row", "card"},
    {"卷", "roll"},
    {"套", "组", "set", "kit"},
    {"筐", "篮", "basket"},
    {"托", "托盘", "pallet"},
    {"捆", "串", "束", "bunch"},
)

_OTHER_PACKS = {
    "车",
    "麻袋",
    "篓",
    "坛",
    "屉",
    "笼",
    "沓",
    "摞",
    "兜",
    "盆",
    "sack",
    "slab",
    "keg",
    "drum",
    "punnet",
    "outer",
}

UNIT_WORDS = frozenset({*MEASURES, *_OTHER_PACKS, _DOZEN, *_ALWAYS_ONE}).union(*_ALIKE)

SORT_WORDS = frozenset({"of", "x", "loose", "的", "装", "散", "味", "牌", "款"})
"""These tie a size, a pack or a sort to a name, and name nothing themselves: a can of, 500ml装, 黄桃味."""


def singular(word: str) -> str:
    word = fold(word).strip()
    forms = (word, word.removesuffix("es"), word.removesuffix("s"))
    return next((form for form in forms if form in UNIT_WORDS), forms[-1] or word)


def base_units_in(product: Product, word: str) -> Decimal | None:
    """How many of the product's base unit one `word` holds, or None if it does not come that way."""
    word, unit = singular(word), singular(product.unit)
    packs = {singular(name): size for name, size in product.packs.items()}
    if word in ("", unit):
        return Decimal(1)
    if word in packs:
        return packs[word]
    if (holding := _HOLDING.fullmatch(fold(product.unit).strip())) and Decimal(holding[1]):
        size, content = Decimal(holding[1]), singular(holding[2])
        if word == content:
            return 1 / size
        if word in MEASURES and (part := _ratio(word, content, 1 / size)):
            return part
        unit = singular(holding[3] or "")
        if word == unit or (not unit and any(word in alike for alike in _ALIKE[:2])):
            return Decimal(1)
        if content in _ALWAYS_ONE and word in _ALWAYS_ONE:
            return None  # One of the pieces, or the whole?
    if word in MEASURES:
        # A pack may be a measure too: with 斤=0.5, a 两 is 0.05.
        sizes = (_ratio(word, other, size) for other, size in {unit: Decimal(1), **packs}.items())
        return next(filter(None, sizes), None)
    if unit in MEASURES:
        return _alike_pack(word, packs)
    if word in _ALWAYS_ONE or any({word, unit} <= alike for alike in _ALIKE[:2]):
        return Decimal(1)
    if word == _DOZEN:
        return Decimal(12)
    return _alike_pack(word, packs) or (Decimal(1) if any({word, unit} <= alike for alike in _ALIKE) else None)


def is_divisible(product: Product) -> bool:
    return singular(product.unit) in ("", *MEASURES)


def _ratio(word: str, other: str, size: Decimal) -> Decimal | None:
    """None between a weight and a volume, and between pints and litres, since pints differ by country."""
    if other not in MEASURES or MEASURES[word][1] != MEASURES[other][1] or (word in _PINTS) != (other in _PINTS):
        return None
    return size * MEASURES[word][0] / MEASURES[other][0]


def _alike_pack(word: str, packs: dict[str, Decimal]) -> Decimal | None:
    sizes = {size for name, size in packs.items() for alike in _ALIKE if {word, name} <= alike}
    return sizes.pop() if len(sizes) == 1 else None
