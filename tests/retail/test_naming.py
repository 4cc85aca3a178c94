"""Resolving a span that names a product, a category, a brand or a supplier."""

import json
import re

import pytest

from storeops_skills.exchange import import_tables
from storeops_skills.language.resolvers import CatalogueNames, OrderIds
from storeops_skills.records import Product
from tests.scenes import setting
from tests.stores import talk

FIELDS = ("sku", "name", "category", "unit", "brand", "supplier", "barcode", "plu")
TABLE = """
semi2|Dale Semi Skimmed Milk 2 Pint|Dairy|bottle|Dale|Pennine Wholesale Ltd
semi4|Dale Semi Skimmed Milk 4 Pint|Dairy|bottle|Dale
whole4|Dale Whole Milk 4 Pint|Dairy|bottle|Dale
choc|Minster Milk Chocolate Bar 110g|Sweets|each|Minster|Vale Wholesale
tinned|Larder Chopped Tomatoes 400g|Grocery|tin
vine|Vine Tomatoes Loose|Veg|kg||||00352
cola|Fizzo Cola 330ml|Drinks|can|Fizzo||049900000413
cola2|Fizzo Cola 2L|Drinks|bottle|Fizzo||0049900000420
diet|Diet Lemonade 2L|Drinks|bottle|Fizzo
sport|Galecat Sports Drink|Drinks|bottle
flea|Fleaway Spot On Cat|Pets|pack
flea2|Fleaway Spot On Dog|Pets|pack
yog|Greek Yoghurt|Chilled|pot
tea|Moor Tea Bags 80|Grocery|box
flakes|Sunup Cornflakes 500g|Grocery|box
peas|Garden Peas 900g|Frozen|bag
mushy|Mushy Peas 300g|Grocery|tin
beef|Ginger Beef|Frozen|each
bangers|Pork Sausages 400g|Deli|pack
crisps|Salt & Vinegar Crisps|Snacks|bag
water|Still Water 500ml|Drinks|bottle
hot|Hot Water Bottle|Home|each
4052|Dairy Fudge|Sweets|each
405111|Dish Brush|Home|each
knife|Bread Knife|Home|each
towel|Oven Glove|Home|each|||405111
油5|金穗菜籽油5L|粮油|桶|金穗
油2|金穗菜籽油1.8L|粮油|瓶|金穗
米10|云梦香米10kg|粮油|袋
米5|云梦香米5kg|粮油|袋
鲜|晨牧鲜牛奶950ml|乳品|瓶|晨牧
桃|晨牧黄桃酸奶200g|乳品|杯|晨牧
刷|青禾牙刷|日化|支
童刷|青禾炫彩软毛儿童牙刷826|日化|支
红|澜庭红葡萄酒750ml|酒类|瓶
乐|劲浪可乐500ml|饮料|瓶
电|恒电5号电池4粒|日用|卡
卷|雞肉蛋捲|零食|袋
"""
SHOP = setting(Product(**dict(zip(FIELDS, row.split("|"), strict=False))) for row in TABLE.strip().splitlines())


def resolve(text, kinds=("product",), **options):
    return CatalogueNames().resolve(SHOP.about(text, **options), kinds)


def meant(mention):
    return " ".join(sorted(candidate.value for candidate in mention.meanings))


def each(table):
    return [(text, skus) for skus, texts in table.items() for text in texts.split("|")]


NAMED = {
    "semi4": "4 pint semi|semi skimmed 4pt|four pint semis|the 4-pint semi-skimmed milk|milk semi 4",
    "cola cola2": "fizzo cola",
    "semi2 semi4": "semis|Dale semi|semiskimmed",
    "semi2 semi4 whole4": "milk|all the milk|dale dairy",
    "tinned": "chopped toms|tomatoes chopped|choped tomatos|a tin of chopped tomatoes",
    "tinned vine": "tomatoes",
    "cola2": "big cola|cola 2000ml|two litre cola|2 ltr Fizzo cola|049900000420|cola (0049900000420)",
    "cola": "small cola|0049900000413|33cl cola|cola 330",
    "diet": "fizzo lemonade|diet lemonaed",
    "choc": "minster choc|choc",
    "yog": "yogurt",
    "tea": "teabags",
    "flakes": "corn flakes",
    "peas": "frozen peas",
    "crisps": "salt and vinegar",
    "flea": "fleaway cat",
    "hot water": "a bottle of water",
    "vine": "2200352002150|352|loose tomatoes",
    "4052": "4052|SKU 4052|货号4052",
    "405111 towel": "405111",
    "油2": "小瓶菜籽油",
    "knife": "bread knives",
    "油5": "大桶菜籽油|5升的菜籽油|菜籽油五升装|金穗5L|菜油5升",
    "米10": "大袋的香米|10公斤的香米|香米20斤|十公斤香米",
    "米10 米5": "米|那个香米",
    "鲜": "鲜奶|晨牧的鲜奶|晨牧牛奶|鮮牛奶",
    "桃": "黄桃味酸奶|酸奶黄桃",
    "刷": "青禾牙刷",
    "童刷": "青禾牙刷826|儿童牙刷|青禾儿童牙刷",
    "红": "红酒",
    "乐": "可了|jlkl|瓶装可乐",
    "电": "五号电池",
    "卷": "鸡肉蛋卷",
}


@pytest.mark.parametrize(("text", "skus"), each(NAMED))
def test_a_name_is_found_as_people_give_it(text, skus):
    found = resolve(text)
    assert (meant(found), found.is_unknown) == (skus, False)


OFFERED = {
    "cola cola2 diet": "diet cola",
    "cola cola2": "cherry cola|cola 500ml",
    "beef": "ginger beer|ginger beers",
    "bangers": "sausage rolls",
    "乐": "无糖可乐|可乐2L|大瓶可乐",
    "刷 童刷": "青禾牙刷999|青禾电动牙刷",
}


@pytest.mark.parametrize(("text", "skus"), each(OFFERED))
def test_words_left_over_only_offer_the_nearest(text, skus):
    found = resolve(text)
    assert (meant(found), found.is_unknown, found.value) == (skus, True, None)


@pytest.mark.parametrize("text", ["zorblax", "it", "那个", "", "9999", "鸡蛋", "cola " * 100])
def test_other_words_are_no_product(text):
    found = resolve(text)
    assert found is None or found.is_unknown


def test_an_everyday_character_that_may_name_a_sort_is_not_dropped_in_silence():
    found = resolve("白葡萄酒")
    assert found.is_guess or found.is_unknown


@pytest.mark.parametrize(
    ("text", "kinds", "kind", "value"),
    [
        ("dairy", ("product", "category"), "category", "Dairy"),
        ("dairy", ("product",), "product", "4052"),
        ("all the dairy", ("product", "category"), "category", "Dairy"),
        ("the sports drinks", ("category", "product"), "product", "sport"),
        ("dairy fudge", ("category", "product"), "product", "4052"),
        ("all the Fizzo", ("product", "brand"), "brand", "Fizzo"),
        ("晨牧的", ("product", "brand"), "brand", "晨牧"),
        ("Pennine", ("product", "supplier"), "supplier", "Pennine Wholesale Ltd"),
        ("fizzo lemonade", ("brand", "product"), "product", "diet"),
    ],
)
def test_the_more_exact_kind_wins(text, kinds, kind, value):
    found = resolve(text, kinds)
    assert (found.kind, found.value) == (kind, value)


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("青禾牙刷826多少钱", {"青禾牙刷": "刷", "青禾牙刷826": "童刷"}),
        ("青禾牙刷826支", {"青禾牙刷": "刷"}),
        ("price of 4052", {"4052": "4052"}),
    ],
)
def test_finding_keeps_each_span_that_could_be_a_product(text, spans):
    found = CatalogueNames().find(SHOP.about(text))
    assert {m.text: m.value for m in found if m.kind == "product" and m.strength and m.text[1:]} == spans


def test_most_lifts_the_limit_on_candidates():
    shop = setting(Product(sku=f"S{n}", name=f"Soap no {n}") for n in range(30))
    few, every = (CatalogueNames().resolve(shop.about("soap", most=most), ["product"]) for most in (None, 200))
    assert (len(few.candidates), few.left_out, len(every.candidates), every.left_out) == (5, 25, 30, 0)


def test_products_of_one_name_are_told_apart():
    shop = setting([Product(sku="A", name="Soap", barcode="11"), Product(sku="B", name="Soap", unit="box")])
    found = CatalogueNames().resolve(shop.about("soap"), ["product"])
    assert [candidate.label for candidate in found.candidates] == ["Soap (A, 11)", "Soap (B, box)"]


@pytest.mark.parametrize(
    ("text", "code"),
    [("#PO-1042", "PO-1042"), ("order no. 0417", "0417"), ("尾号0417的单", "0417"), ("零四一七", "0417"), ("it", None)],
)
def test_an_order_is_its_code_as_typed(text, code):
    found = OrderIds().resolve(SHOP.about(text), ["purchase"])
    assert (found and (found.kind, found.value)) == (code and ("purchase", code))


def test_a_name_that_is_an_everyday_word_is_told_from_that_word(assistant, tmp_path):
    (tmp_path / "products.csv").write_text("sku,name,price,cost,on_hand\nX1,Dates,12,6,30\nX2,Stock,3,1,9")
    import_tables(assistant, tmp_path / "products.csv", store="S01")

    def named(*texts):
        reply = talk(assistant, *texts, conversation=texts[0])
        return reply.outcome, re.findall(r"\bX\d", json.dumps(reply.slots))[:1]

    for text in ("how many dates do we have?", "price of dates", "sales of dates last month"):
        assert named(text) == ("answered", ["X1"]), text
    for texts in (["order 10 dates"], ["delist the dates"], ["delist", "Dates"]):
        assert named(*texts) == ("needs_confirmation", ["X1"]), texts
    for text in ("any short dates?", "what are the dates of Cool Drinks?", "lemon soda stock"):
        assert named(text) == ("answered", []), text


def test_a_chinese_name_may_begin_with_a_digit(assistant, tmp_path):
    (tmp_path / "products.csv").write_text("sku,name,price,on_hand\nX1,8宝粥360g,4,30", "utf-8")
    import_tables(assistant, tmp_path / "products.csv", store="S01")
    assert [item["sku"] for item in talk(assistant, "8宝和柠檬汽水还剩多少").data["items"]] == ["X1", "D004"]
