"""Places in a list."""

import pytest

from storeops.slots import find_places

PICKS = {
    "b": "the second|2nd|the second one|第二个|第2|2号|number 2|option two|#2",
    "ab": "the first two|top 2|前两个|头俩",
    "f": "the last|最后一个|最后那个|倒数第一个",
    "ef": "最后两个|the last two",
    "e": "the second to last|second last|倒数第二个",
    "bcd": "第2到4个",
}


@pytest.mark.parametrize(("text", "picked"), [(text, key) for key, texts in PICKS.items() for text in texts.split("|")])
def test_a_place_is_a_slice(text, picked):
    (place,) = find_places(text)
    assert (text[place.start : place.end], "abcdef"[place.slice]) == (text, picked)


@pytest.mark.parametrize(
    "text",
    ["the last 3 days", "the last week", "the 2nd of march", "前三天", "第二周", "wait a second", "第0个", "最后两箱"],
)
def test_dates_and_quantities_are_no_places(text):
    assert find_places(text) == []
