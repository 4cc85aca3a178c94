"""Quantities as they are typed, and in a product's own unit."""

from decimal import Decimal

import pytest

from storeops.slots import Strength
from storeops_skills.language.resolvers import CatalogueNames
from storeops_skills.language.units import base_units_in
from storeops_skills.records import Product
from tests.scenes import setting

SHOP = setting([Product(sku="A", name="Cola 500ml"), Product(sku="B", name="鸡蛋15枚"), Product(sku="C", name="Ham")])


def parts(mention):
    return mention.value and ", ".join(" ".join(part.values()) for part in mention.value["parts"])


SPANS = {
    "2 箱, 5 瓶": "两箱零5瓶|2箱5瓶|兩箱加五瓶",
    "2 cases, 3 bottles": "2 cases and 3 bottles|two cases, three bottles",
    "1 斤, 2 两": "一斤二两",
    "1.5 箱": "一箱半|1½箱",
    "0.5 箱": "1/2箱|半箱",
    "0.5 case": "half a case|half of a case",
    "1 case": "a whole case|another case|per case",
    "1 箱": "一整箱|整箱",
    "12": "a dozen|12|x12",
    "2": "a couple of|俩",
    "48": "2x24|2 × 24",
    "2.85": "2.85",
    "0": "none|没了|0",
    "8 oz": "8 oz|8oz",
    "3 skids": "3 skids|three skids of",
    "3 垛": "3垛|三垛",
    "3 cases": "cases: 3|3 more cases",
    None: "2-3 cases|1e30|1,5|十几箱|2箱多|a few|2袋5kg|2 cases of 24|2x500ml|£3|2 and 3",
}


@pytest.mark.parametrize(("text", "read"), [(text, key) for key, texts in SPANS.items() for text in texts.split("|")])
def test_a_span_is_one_whole_quantity(text, read):
    assert parts(CatalogueNames().resolve(SHOP.about(text), ["quantity"])) == read


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("cola 500ml 2 cases and 3 bottles", ["2 cases, 3 bottles"]),
        ("鸡蛋15枚3盒", ["3 盒"]),
        ("ham 250g", ["250 g"]),
        ("cola 2x24", ["48"]),
        ("cola 2-3 cases", [None]),
        ("1、cola 2、ham", []),
        ("3个月 5块钱", []),
    ],
)
def test_the_quantities_of_a_message(text, found):
    mentions = CatalogueNames().find(SHOP.about(text))
    assert [parts(m) for m in mentions if m.kind == "quantity" and m.strength > Strength.WEAK] == found


@pytest.mark.parametrize(
    ("unit", "packs", "typed", "size"),
    [
        ("lb", {}, "ounces", "0.0625"),
        ("litre", {}, "ml", "0.001"),
        ("kg", {}, "斤", "0.5"),
        ("斤", {}, "公斤", "2"),
        ("份", {"斤": "0.5"}, "斤", "0.5"),
        ("份", {"斤": "0.5"}, "两", "0.05"),
        ("瓶", {"條": "10"}, "条", "10"),
        ("kg", {}, "ml", None),
        ("litre", {}, "pints", None),
        ("litre", {}, "bottle", None),
        ("bottle", {}, "ml", None),
    ],
)
def test_a_unit_is_converted_or_not_known(unit, packs, typed, size):
    assert base_units_in(Product(sku="A", name="A", unit=unit, packs=packs), typed) == (size and Decimal(size))


@pytest.mark.parametrize(
    ("unit", "word", "size"),
    [
        ("5kg/袋", "袋", "1"),
        ("5kg/袋", "包", "1"),
        ("5kg/袋", "斤", "0.1"),
        ("500g", "kg", "2"),
        ("500g", "bags", "1"),
        ("10 cans/case", "cans", "0.1"),
        ("10瓶/箱", "个", None),
        ("5kg/袋", "箱", None),
        ("5kg/袋", "ml", None),
    ],
)
def test_a_unit_may_say_what_it_holds(unit, word, size):
    assert base_units_in(Product(sku="A", name="A", unit=unit), word) == (size and Decimal(size))
