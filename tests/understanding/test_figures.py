"""Figures and periods, found in a message and resolved from a span. Today is Wednesday 18 March 2026."""

import pytest

from storeops.understanding.figures import Figures, Periods
from tests.scenes import setting

SCENE = setting()


def each(table):
    return [(text, key) for key, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(
    "text",
    [
        *("1e30", "2-3 cases", "2到3箱", "两三箱", "十几箱", "3 or 4", "two to three cases", "5。5元", "1,5", "£1,50"),
        *("1.2.3", "1.234,56", "1 000", "10²", "⅓", "1/3箱", "10+2箱", "2~3块", "3,5%"),
    ],
)
def test_no_piece_of_an_unclear_figure_is_taken(text):
    found = list(Figures().find(SCENE.about(text)))
    assert found
    assert [mention.value for mention in found] == [None] * len(found)
    assert Figures().resolve(SCENE.about(text), Figures.kinds).value is None


@pytest.mark.parametrize(("text", "numbers"), [("①红牛 1½箱", ["1.5"]), ("可乐500ml 3瓶", ["3"]), ("１２", ["12"])])
def test_marks_and_sizes_are_not_numbers(text, numbers):
    assert [mention.value for mention in Figures().find(SCENE.about(text))] == numbers


PRICES = {
    "0.99": "99p",
    "2.5": "2块5|兩塊五|two fifty|2.5|to 2.5 each|250p|2.50p",
    "10": "a tenner",
    "1": "a quid",
    "3.99": "three ninety-nine",
    "25": "twenty five",
    "1.05": "one oh five",
    None: "5箱|10%|八折|1½%|60一箱|3 cases|2 for 5",
}


@pytest.mark.parametrize(("text", "value"), each(PRICES))
def test_a_price(text, value):
    assert Figures().resolve(SCENE.about(text), ["money"]).value == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("15个点", {"rate": "0.15", "remaining": False}),
        ("打八五折", {"rate": "0.85", "remaining": True}),
        ("by half", {"rate": "0.5", "remaining": False}),
        ("打十二折", None),
        ("0.8折", None),
    ],
)
def test_a_share(text, value):
    found = Figures().resolve(SCENE.about(text), ["percent", "money"])
    assert (found.kind, found.value) == ("percent", value)


def days(text, reading):
    value = Periods().resolve(SCENE.about(text), ["period"]).value
    flags = [flag for flag in ("before", "same") if value.get(flag)]
    return " ".join([*(day.removeprefix("2026-") for day in value[reading]), *flags])


AHEAD = {
    "03-19 03-22": "tomorrow till sunday|starting tomorrow through Sunday",
    "03-18 03-20": "今天到周五|從今天到週五",
    "03-19 03-31": "明天开始到月底",
    "03-19 03-20": "明天后天|明后天|明天后天两天|明天起两天",
    "03-21 03-22": "this weekend|over the weekend|周六日|周六周日|sat and sun|周末两天",
    "03-23 03-29": "all next week|下周一整周|a week starting Monday|from monday for a week",
    "03-18 03-21": "三天内",
    "03-18 04-01": "for a fortnight|a fortnight",
    "03-18 03-31": "the rest of the month",
    "03-20 03-20": "until friday|周五前|by Friday night",
}
BEHIND = {
    "03-18 03-18": "this morning|上午|just today",
    "03-01 03-18": "so far this month|这个月到现在",
    "2025-05-01 2025-05-31": "去年5月份|in may last year",
    "03-17 03-18": "yesterday and today",
    "03-16 03-18": "from monday",
    "03-11 03-11": "the same day last week|上周的今天",
    "03-07 03-07": "the saturday before last",
    "03-14 03-14 before": "the saturday before|前一个周六",
    "03-11 03-11 before": "the previous wednesday",
    "03-09 03-15 before": "the week before that|再前一周",
    "03-17 03-17 before": "前一天|the day before",
    "03-15 03-17 before": "the 3 days before that",
    "2025-01-01 2025-12-31 same": "去年同期|the same period last year",
}


@pytest.mark.parametrize(("text", "expected"), each(AHEAD))
def test_a_period_ahead(text, expected):
    assert days(text, "future") == expected


@pytest.mark.parametrize(("text", "expected"), each(BEHIND))
def test_a_period_behind(text, expected):
    assert days(text, "past") == expected


@pytest.mark.parametrize(
    "text", ["monday and friday", "after friday", "every friday", "the week before easter", "friday 3pm", "2月30号"]
)
def test_a_period_is_not_read_in_part(text):
    assert Periods().resolve(SCENE.about(text), ["period"]).value is None
