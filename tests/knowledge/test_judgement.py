"""The weights that ship, and how they are made."""

import numpy as np
import pytest

from storeops.core.errors import ModelError
from tests.benchmarks.knowledge import score
from tests.benchmarks.question_sets import sharc, shop, xquad
from tests.knowledge.test_base import PARCELS, base, texts
from tests.training.examples import examples
from tests.training.judgement import outcomes, trained


def test_the_shops_it_was_trained_on_are_still_answered():
    result = score(*map(shop, ("grocery_zh", "pharmacy_zh", "hardware_en", "cafe_en", "demo")))
    assert result.quoted >= 0.9
    assert result.silent >= 0.8


@pytest.mark.parametrize(("questions", "found", "silent"), [(xquad, 0.93, 0.85), (sharc, 0.8, 0.4)])
def test_public_questions_that_it_never_saw(shared_data, questions, found, silent):
    result = score(*(questions(shared_data, offset, "test") for offset in (0, 3)))
    assert result.found >= found
    assert result.silent >= silent


def test_training_on_english_shops_carries_over_to_a_chinese_one():
    def weighted(*names):
        return [(each, 1) for name in names for each in examples(shop(name))]

    judgement = trained(weighted("cafe_en", "hardware_en", "garden_en"))
    covered, _, confidence = map(np.array, zip(*outcomes(judgement, weighted("grocery_zh")), strict=True))
    assert confidence[covered].mean() > confidence[~covered].mean() + 0.3


def test_a_model_decides_what_is_unsure_and_its_failure_quotes_none_of_that(either):
    def broken(question, passage):
        raise ModelError("down")

    base(either).add_bytes("a.md", PARCELS)
    asked = "how long are parcels held"
    assert texts(base(either, min_confidence=1, judge=lambda *_: True), asked) != []
    assert texts(base(either, min_confidence=1, judge=broken), asked) == []


def test_a_bar_on_coverage_takes_the_judgements_place(either):
    base(either).add_bytes("a.md", PARCELS)
    asked = "can I have uncollected wages paid into a foreign bank"
    assert texts(base(either), asked) == [] != texts(base(either, min_coverage=0.05), asked)


def test_traditional_and_simplified_characters_meet(either):
    base(either).add_bytes("a.md", "# 退貨\n\n退貨須憑發票。".encode())
    assert texts(base(either), "退货要发票吗") == ["退貨須憑發票。"]
