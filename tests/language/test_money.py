"""Sums of money, percentages and discounts."""

from decimal import Decimal

import pytest

from storeops.language.expressions import find_money, find_rates


def marked(sentence):
    """The sentence without its brackets, and the offsets of what they held."""
    return sentence.replace("[", "").replace("]", ""), sentence.index("["), sentence.index("]") - 1


SUMS = {
    "3.5": [
        *(
            "改成[三块五]",
            "[三块五]一瓶",
            "[3块5]到周五",
            "[3.5元]",
            "[¥3.5]",
            "[¥3.5元]",
            "[3块5毛]",
            "[三元五角]",
        ),
        *("[$3.50] each", "[3 dollars 50]", "[three dollars and fifty cents]", "[3.5 rmb]"),
    ],
    "3": [
        *("[三块]一瓶", "[3块]2个", "[三块钱]", "[3元]3月20号为止", "周五[三块]", "[3$]", "[rmb3]"),
        *("[rmb 3]", "[three quid]", "[£3]", "[3 yuan]", "[3 dollars] 50 bottles", "x2 [$3]"),
    ],
    "18.5": ["[十八块五毛]", "[18块半]", "[eighteen and a half dollars]"],
    "3.05": ["[3块零5分]", "[三块零五]", "[3块05]"],
    "9.95": ["[9块95]", "[九块九毛五]", "[九块九五]", "[9元9角5分]"],
    "0.5": ["[五毛]", "[5毛钱]", "[50p]", "[50 cents]", "[half a dollar]"],
    "0.01": ["[1分钱]", "[a penny]"],
    "1": ["[a dollar]", "降[一块]"],
    "1200": ["[$1,200]", "[一千二百块]", "[$1.2k]"],
    "168": ["[168 yen]", "[168円]", "[168日元]", "[₩168]", "[168 won]", "[jpy 168]", "[168 rupees]"],
    "1.345": ["[kd 1.345]", "[1.345 dinars]", "[1 dinar 345 fils]", "[1.345 kwd]"],
    "0.75": ["[750 fils]"],
    "-3": ["[-3元]", "[-$3]", "[¥-3]", "[负三块]"],
}


@pytest.mark.parametrize(("sentence", "value"), [(sentence, value) for value in SUMS for sentence in SUMS[value]])
def test_a_sum_is_read_with_its_currency(sentence, value):
    text, start, end = marked(sentence)
    assert [(m.start, m.end, m.value) for m in find_money(text)] == [(start, end, Decimal(value))]


@pytest.mark.parametrize(
    "text",
    [
        *("3.5", "几块钱", "5毛巾", "3元宵", "十分", "5分钟", "一块儿", "一块下架", "p026元", "1080p"),
        *("3 pounds of apples", "20 percent", "20 per cent", "5 packs", "which one won", "5 wontons"),
    ],
)
def test_a_number_without_a_currency_is_not_money(text):
    assert find_money(text) == []


RATES = {
    ("0.8", True): ["打[八折]", "[8折]", "[80折]", "周五[八折]", "统一[八折]"],
    ("0.85", True): ["[八五折]", "[85折]", "[8.5折]", "[八点五折]", "[八十五折]"],
    ("0.5", True): ["[半价]", "打[对折]", "[half price]", "at [half-price]"],
    ("1", True): ["[十折]"],
    ("0.2", False): [
        *("降[20%]", "[百分之二十]", "[百分之20]", "涨[两成]", "[20个点]", "[二十个百分点]", "-[20%]"),
        *("[20 percent] off", "[twenty per cent]"),
    ],
    ("0.25", False): ["[两成半]", "[二成五]"],
    ("0.125", False): ["[12.5%]"],
    ("0.5", False): ["[half] off"],
    ("1", False): ["[百分之百]"],
}


@pytest.mark.parametrize(("sentence", "value", "remaining"), [(text, *rate) for rate in RATES for text in RATES[rate]])
def test_a_rate_says_whether_it_is_what_remains(sentence, value, remaining):
    text, start, end = marked(sentence)
    rates = [(rate.start, rate.end, rate.value, rate.remaining) for rate in find_rates(text)]
    assert rates == [(start, end, Decimal(value), remaining)]


@pytest.mark.parametrize("text", ["打折", "3折叠伞", "改成5", "5成本", "3个点心", "half a case"])
def test_words_that_only_look_like_rates_are_left(text):
    assert find_rates(text) == []
