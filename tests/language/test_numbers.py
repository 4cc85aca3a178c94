"""Numbers in digits, Chinese and English."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storeops.language.expressions import find_numbers


def read(text):
    return [(text[number.start : number.end], number.value) for number in find_numbers(text)]


def cases(table):
    return [tuple(case.strip().split("=")) for case in table.replace("\n", ";").split(";") if case.strip()]


NUMERALS = cases("""
    1,200=1200; 2.5=2.5; .5=0.5; -3=-3; 负3=-3; 负三=-3; 0=0; 1,234,567.5=1234567.5; 1.5k=1500
    两=2; 俩=2; 仨=3; 十=10; 十五=15; 二十=20; 廿=20; 廿三=23; 一百二=120; 一百零二=102; 一百一十=110
    两千五=2500; 一千零五十=1050; 一万二百五十=10250; 九十二万四=924000; 三千五百万=35000000
    一亿两千万=120000000; 三点五=3.5; 零点五=0.5; 十二点二五=12.25; 一点五万=15000; 一半=0.5
    1万2=12000; 2.3万=23000; 1万2千=12000; 1万2000=12000; 3千5=3500; 壹佰贰拾叁=123
    一千零十二=1012; 零四二七=427; 幺三八=138; 八七零九=8709
    one=1; zero=0; twenty-four=24; twenty four=24; a hundred=100; one hundred and six=106
    twelve hundred=1200; two thousand five hundred=2500; a thousand and one=1001; 2 million=2000000
    two hundred thousand=200000; a hundred and twenty thousand=120000; minus five=-5
    a dozen=12; two dozen=24; 3 dozen=36; half a dozen=6; a half dozen=6; a couple of=2
    a couple of dozen=24; two and a half=2.5; 2 and a half=2.5; half=0.5; six point two five=6.25
    1½=1.5; ¾=0.75; 1/2=0.5; 1 1/2=1.5; 四分之三=0.75; three quarters=0.75
    one and a half dozen=18; seventeen=17; sixty-six=66
""")


@pytest.mark.parametrize(("numeral", "value"), NUMERALS)
def test_a_numeral_is_read_whole(numeral, value):
    assert read(numeral) == [(numeral, Decimal(value))]


@pytest.mark.parametrize(
    ("text", "numerals"),
    [
        ("啤酒补两箱半", ["两"]),
        ("补半箱", ["半"]),
        ("来一打", ["一"]),
        ("茶叶二两", ["二"]),
        ("三千克", ["三"]),
        ("销量前三商品", ["三"]),
        ("第二个", ["二"]),
        ("改成五吧", ["五"]),
        ("周三5箱", ["5"]),
        ("周五二十箱", ["二十"]),
        ("统一两箱", ["两"]),
        ("收拾一箱", ["一"]),
        ("二十一共", ["二十"]),
        ("补5百香果", ["5"]),
        ("补5百瓶", ["5百"]),
        ("库存-3", ["-3"]),
        ("3箱-5箱", ["3", "5"]),
        ("so-123", ["123"]),
        ("x - 3", ["3"]),
        ("500ml 2l 3kg", ["500", "2", "3"]),
        ("可乐x3 水*4 330mlx24", ["3", "4", "330", "24"]),
        ("top5", ["5"]),
        ("1, 2, 30", ["1", "2", "30"]),
        ("1、红牛 2、雪碧", []),
        ("补货 1、红牛3箱 2、雪碧2箱", ["3", "2"]),
        ("1. cola 2 cases 2. milk 3", ["2", "3"]),
        ("1) cola\n2) milk x4", ["4"]),
        ("红牛1、雪碧2、可乐3箱", ["1", "2", "3"]),
        ("5. thanks", ["5"]),
        ("改成5,3天", ["5", "3"]),
        ("from 2 to 3 cases", ["2", "3"]),
        ("可乐500到3箱", ["500", "3"]),
        ("no.5", ["5"]),
        ("补twenty瓶", ["twenty"]),
        ("the 2l one", ["2"]),
        ("set the count to one", ["one"]),
        ("send the shop one case", ["one"]),
        ("between two and three", ["two", "three"]),
        ("two hundred and three hundred", ["two hundred", "three hundred"]),
    ],
)
def test_only_the_numerals_of_a_sentence_are_taken(text, numerals):
    assert [numeral for numeral, _ in read(text)] == numerals


@pytest.mark.parametrize(
    "text",
    [
        *(
            "查一下",
            "一共",
            "一般",
            "一起",
            "一直",
            "便宜一点",
            "一些",
            "一样",
            "万一",
            "千万别",
            "十分好",
            "改成零食",
            "零售",
        ),
        *(
            "百货",
            "统一",
            "周三",
            "星期五",
            "三明治",
            "五花肉",
            "一次性杯子",
            "七彩糖",
            "目前三鲜饺",
            "半价",
            "上半年",
        ),
        *("p026", "so261003", "a100", "订单so261003", "ab12cd34", "6f2a9c", "someone", "often", "tenant"),
        *("the first one", "this one", "which one is cheaper", "the big red one please"),
    ],
)
def test_codes_idioms_and_pronouns_are_not_numbers(text):
    assert read(text) == []


def in_chinese(number):
    """Spell a number below 10,000 the formal way."""
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    spelled = "".join("零" if d == "0" else "零一二三四五六七八九"[int(d)] + p for d, p in places)
    return spelled.strip("零").replace("零零", "零")


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 9999))
def test_any_formally_spelled_number_reads_back(number):
    assert read(f"补{in_chinese(number)}箱") == [(in_chinese(number), number)]
