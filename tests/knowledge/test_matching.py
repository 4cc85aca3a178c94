"""Matching what someone needs against descriptions."""

import pytest

from storeops.knowledge.matching import TextIndex

DESCRIPTIONS = [
    "深层补水，适合干性肌肤。",
    "清爽控油，改善粉刺。",
    "Soothes cracked lips overnight.",
    "驱蚊止痒，户外常备。",
]


@pytest.mark.parametrize(
    ("need", "position"),
    [
        ("我皮肤干，推荐个产品，顺便说下价格", 0),
        ("顾客脸爱出油还长痘，推荐个啥", 1),
        ("something for chaped lips please", 2),
        ("嘴唇干裂", 2),
        ("被蚊子咬了抹什么", 3),
    ],
)
def test_a_need_finds_its_description(need, position):
    assert TextIndex(DESCRIPTIONS).best_matches(need)[0].position == position


@pytest.mark.parametrize("need", ["幼猫吃什么粮好", "推荐个饼干", "a drill for tiles", "推荐个产品", "", "?!"])
def test_an_unrelated_need_finds_nothing(need):
    assert TextIndex(DESCRIPTIONS).best_matches(need) == []


def test_no_texts_match_nothing():
    assert TextIndex([]).best_matches("dry skin") == []
