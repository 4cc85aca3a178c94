"""Periods, and what all the readers of expressions promise about any text."""

from datetime import date
from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storeops.language.expressions import find_money, find_numbers, find_periods, find_rates

TODAY = date(2026, 3, 18)  # a Wednesday


def span(days):
    """Read "03-01..03-15" or "2025-12-31", in this year unless another is given."""
    ends = [date.fromisoformat(d if len(d) > 5 else f"2026-{d}") for d in days.split("..")]
    return ends[0], ends[-1]


def only_period(sentence, today=TODAY):
    """The one period in the sentence, which must be the part in brackets if there are any."""
    sentence = sentence if "[" in sentence else f"[{sentence}]"
    (period,) = find_periods(sentence.replace("[", "").replace("]", ""), today)
    assert (period.start, period.end) == (sentence.index("["), sentence.index("]") - 1)
    return period


def each(table):
    return [(text, key) for key, texts in table.items() for text in texts.split("|")]


# "past" or "past future": the ways to say it
READINGS = {
    "03-18": "今天|今日|今晚|today|[today]'s sales|tonight|周三|18号|[今天]到货",
    "03-17": "昨天|昨儿|[昨天]的|昨天一天|yesterday|last night",
    "03-16": "前天|本周一|这周一|the day before yesterday|this monday",
    "03-15": "大前天|三天前|3 days ago|上周日|上礼拜天",
    "03-19": "明天|until [tomorrow]",
    "03-20": "后天|两天后|this friday|2026-03-20|2026年3月20日|3/20/2026|20/3/26|本月20号",
    "03-13": "上周五|上个星期五|上周的周五|上周5|last friday|friday last week|[上周五]只卖了",
    "03-27": "下周五|next friday|查一下[下周五]",
    "03-13 03-20": "周五|星期五|by [friday]|fri|查一下[周五]|看下[周五]|改成5到[周五]",
    "02-20 03-20": "20号|二十号|the 20th|到[20号]为止|改成5到[20号]",
    "01-31 03-31": "31号",
    "2025-03-20 03-20": "到[3月20号]为止|截止[三月二十日]|3月20|3.20号|3/20|march 20|20th of march"
    "|friday 20 march|3月20号周五|to 5 until [20 march]|改成5到[3月20号]",
    "03-03 2027-03-03": "mar 3rd|3mar|march third",
    "2024-02-29 2028-02-29": "2月29号",
    "03-09..03-15": "上周|上个礼拜|last week|[last week]'s|[上周]一共|[上周]三个店|[上周]日用品"
    "|查下[上周]|[上周]前三|top 3 [last week]|[上周]7喜",
    "03-02..03-08": "上上周|the week before last",
    "03-16..03-18 03-18..03-22": "本周|这周|这个星期|this week",
    "03-14..03-15": "上周末|上个周末|last weekend",
    "03-14..03-15 03-21..03-22": "周末|the weekend",
    "02-01..02-28": "上个月|上月|last month|[上个月]饼干|2026年2月|2026-02|feb 2026|last february",
    "03-01..03-18 03-18..03-31": "本月|这个月|this month|3月|三月份|march|[3月]5箱|top 3 [march]",
    "02-01..02-28 2027-02-01..2027-02-28": "2月|二月份|in [february]",
    "2025-05-01..2025-05-31 05-01..05-31": "in [may]|[may] sales",
    "2025-12-01..2025-12-31": "2025年12月|25年12月|去年12月|二零二五年十二月|december last year",
    "02-28 03-31": "月底|马上[月底]|end of the month|by [the end of the month]|month end",
    "03-31": "本月底|这个月月底|the end of this month",
    "2025-04-30 04-30": "4月底|end of april",
    "03-01 04-01": "月初",
    "2025-12-31 12-31": "年底|end of year",
    "2025-01-01..2025-12-31": "去年|2025年|last year|in [2025]",
    "01-01..03-18 03-18..03-31": "q1|第一季度|一季度|本季度|the first quarter|q1 2026|2026q1",
    "2025-10-01..2025-12-31": "上季度|上个季度|last quarter|去年第四季度|q4 last year",
    "01-01..03-18 03-18..06-30": "上半年|今年上半年|h1|first half of the year",
    "02-11..02-20": "上个月中旬|mid last month",
    "02-21..02-28 2027-02-21..2027-02-28": "2月下旬|late february",
    "03-09..03-15 2027-03-08..2027-03-14": "the week of march 10|week starting 9 march",
    "01-22 2027-01-22": "the twenty-second of january|1月22号,星期四",
    "02-01..02-07": "上月第一周|the first week of last month",
    "03-01..03-10 2027-03-01..2027-03-10": "3月1号到10号|3月1日-3月10日|从三月一号至十号|3月1-10|3月1到10号"
    "|3.1-3.10|3/1-3/10|between march 1 and 10|1-10 march|march 1-10|from march 1 to march 10"
    "|1st to 10th of march|3月1号和10号之间|between 1 march and 10 march",
    "03-01..03-10": "2026-03-01 to 2026-03-10|march 1-10, 2026|march 1 to march 10, 2026|本月1到10号|1-10 this month",
    "03-10..03-25": "3月10号到25号|10-25 march|10号到25号",
    "03-16..03-18": "周一到周三|mon-wed|since monday|周一到现在|week to date",
    "03-09..03-11": "上周一到周三|monday to wednesday last week",
    "03-13..03-16 03-20..03-23": "周五到周一",
    "03-01..03-18": "从3月1号到现在|3月1号至今|3月1号以来|3.1至今|月初到今天|since march 1|month to date|mtd|本月至今",
    "03-01..03-18 2027-03-01": "从[3月1号]起",
    "2025-06-01..03-18": "6月1号至今|since june",
    "01-01..03-18": "ytd|year-to-date|今年以来",
    "03-18..04-10": "从今天到10号|from now until april 10",
    "2025-12-25..01-05 12-25..2027-01-05": "12月25号到1月5号|12.25-1.5|dec 25 to jan 5",
    "01-01..02-28 2027-01-01..2027-02-28": "1到2月|1月至2月|jan-feb",
}


@pytest.mark.parametrize(("sentence", "readings"), each(READINGS))
def test_a_period_has_a_past_and_a_future_reading(sentence, readings):
    period = only_period(sentence)
    spans = [span(reading) for reading in readings.split()]
    assert (period.past, period.future, period.days) == (spans[0], spans[-1], None)


DURATIONS = {
    2: "这两天|48小时内|a couple of days|next 48 hours",
    3: "三天内|前3天|3日内|within 3 days|in [3 days]",
    7: "7天|近7天|最近七日|未来一周|过去一个星期|[近7天]前三名|[7天]前三名|last 7 days|the past week"
    "|for [a week]|in [the last week]|last 7d",
    10: "next 10 days|接下来十天",
    14: "two weeks|a fortnight|两周",
    15: "半个月|half a month",
    30: "近一个月|近1月|past month",
    45: "一个半月",
}


@pytest.mark.parametrize(("sentence", "days"), each(DURATIONS))
def test_a_duration_counts_back_including_today_or_on_from_it(sentence, days):
    period = only_period(sentence)
    assert period.days == days
    assert period.past == (date.fromordinal(TODAY.toordinal() - days + 1), TODAY)
    assert period.future == (TODAY, date.fromordinal(TODAY.toordinal() + days))


def test_a_range_over_the_new_year_is_the_one_that_is_running():
    period = only_period("12月25号到1月5号", date(2026, 1, 2))
    assert period.past == period.future == span("2025-12-25..01-05")


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2月30号",
            "13月5号",
            "3月45号",
            "2026-02-30",
            "2/30",
            "2025年2月29日",
            "上个月30号",
            "2月1号到29号",
        ),
        *("3月15号到3月1号", "3月10号到1号", "3.15-3.1", "今天到昨天", "近0天", "近9999999999天"),
        *("feb 30", "march 15-10", "2026-03-10 to 2026-03-01", "since tomorrow"),
    ],
)
def test_an_impossible_period_is_returned_without_dates(text):
    period = only_period(text)
    assert (period.past, period.future) == (None, None)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "前三",
            "前3名",
            "3.5",
            "3.5-4.5元",
            "价格3.5到4.5",
            "现在库存",
            "5号电池",
            "2号店",
            "42号",
            "尾号2025",
        ),
        *("这个月饼多少钱", "目前天气", "3周年", "1/2箱", "so2026-03-01", "到底", "第3天", "每天"),
        *("top 3", "may i see it", "3 may be broken", "this may help", "sun cream", "the 2nd one"),
        *("from 3.5 to 4.5", "order 2000", "how many a day", "open 24/7", "market", "right now"),
    ],
)
def test_what_only_looks_like_a_period_is_left(text):
    assert find_periods(text, TODAY) == []


@pytest.mark.parametrize(
    "text",
    ["this week vs last week", "这周比上周", "这周和上周", "compare this week to last week"],
)
def test_a_comparison_names_two_periods(text):
    pasts = [period.past for period in find_periods(text, TODAY)]
    assert pasts == [span("03-16..03-18"), span("03-09..03-15")]


PIECES = [
    *"0129.,-/ %$¥零一两五十百千万亿点半廿幺负块毛分折成个天日号周月年底到至前近上下的",
    *("2026", "31", "99999999999", "以来", "今天", "季度", "百分之", "小时内", "k", "q1"),
    *("a ", "one ", "twenty ", "hundred ", "thousand ", "million ", "dozen ", "half ", "and ", "point "),
    *(
        "couple ",
        "of ",
        "dollars ",
        "days ",
        "ago ",
        "last ",
        "week ",
        "may ",
        "to ",
        "since ",
        "friday ",
        "end ",
    ),
]
READERS = [find_numbers, find_money, find_rates, partial(find_periods, today=TODAY)]


def assert_spans_are_in_order(text):
    for reader in READERS:
        found = reader(text)
        assert all(0 <= one.start < one.end <= len(text) for one in found)
        assert all(left.end <= right.start for left, right in pairwise(found))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_text_raises_or_gives_overlapping_spans(text):
    assert_spans_are_in_order(text)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["a", "and", "two", "twelve", "hundred", "thousand", "half", "dozen"])))
def test_no_run_of_number_words_raises(words):
    assert_spans_are_in_order(" ".join(words) + " dollars")


@pytest.mark.parametrize("piece", ["9", "一", "1,", "一万", "one ", "今天到", "3月底", "周一 ", "1.1-"])
def test_long_repetitions_are_read(piece):
    assert_spans_are_in_order(piece * (2000 // len(piece)) + "天")
