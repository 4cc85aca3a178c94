"""Phone numbers are masked whole, ids never are, and a suffix is hidden wherever it stands alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storeops.core.privacy import HIDDEN, MASK, Veil, mask_phones, suffixes_in

PHONES = [
    "13800138000", "138 0013 8000", "138-0013-8000", "138.0013.8000", "１３８００１３８０００",
    "+8613800138000", "+86 138 0013 8000", "86-13800138000", "008613800138000",
    "010-55550100", "0755 5555 0100", "01055550100",
    "(415) 555-0100", "415-555-0100", "415.555.0100", "1-415-555-0100", "+1 (415) 555-0100",
    "+44 20 7946 0100", "020 7946 0100", "07700900100",
]  # fmt: skip


@pytest.mark.parametrize("phone", PHONES)
@pytest.mark.parametrize("sentence", ["{}", "顾客{}要退货", "Order SO1003, from {}.", "查订单 {}"])
def test_a_phone_number_is_masked_whole(phone, sentence):
    assert mask_phones(sentence.format(phone)) == sentence.format(MASK)


@pytest.mark.parametrize(
    ("before", "digits"),
    [
        ("电话", "55550100"),
        ("手机号码是：", "5555 0100"),
        ("座机 ", "075555550100"),
        ("her phone number is ", "4155550100"),
        ("call him on ", "415 555 0100"),
        ("Tel: ", "555-0100"),
        ("tel", "13800138000"),
        ("TEL-", "13800138000"),
    ],
)
def test_other_digits_are_masked_when_they_are_called_a_phone(before, digits):
    assert mask_phones(f"{before}{digits}, thanks") == f"{before}{MASK}, thanks"


@pytest.mark.parametrize(
    "text",
    [
        "6901234567892还有多少",
        "012345678905",
        "96385074",
        "16901234567899",
        "phone case 012345678905",
        "手机壳 96385074 补货",
        "recall 96385074",
        "条码13800138000",
        "barcode: 01234567890",
        "订单号：13800138000",
        "订单号码 20260617",
        "order #13800138000",
        "order number is 13800138000",
        "SO13800138000",
        "SO-13800138000",
        "202606170001234567",
        "112-1234567-1234567",
        "from 2026-06-01 to 2026-06-17 10:30",
        "1380.50 for 200",
        "手机尾号1003",
    ],
)
def test_barcodes_order_ids_dates_and_amounts_are_never_masked(text):
    assert mask_phones(text) == text


@pytest.mark.parametrize("known", ["10020030040", "2026-10020030040", "10020030040-001"])
def test_a_known_id_in_the_shape_of_a_phone_is_spared(known):
    assert mask_phones(f"{known} for 13800138000", {known}.__contains__) == f"{known} for {MASK}"
    assert MASK in mask_phones(known)


@given(st.from_regex(r"[2-79][0-9]{12}|[0-9]{12}|[0-9]{8}", fullmatch=True))
def test_no_barcode_of_a_standard_length_is_masked(barcode):
    assert mask_phones(f"查一下{barcode}的库存") == f"查一下{barcode}的库存"


@given(st.lists(st.sampled_from([*PHONES, "电话", "tel ", "条码", "SO1003", "24", "和"])).map("，".join))
def test_masking_twice_changes_nothing_more(text):
    assert mask_phones(mask_phones(text)) == mask_phones(text)


@pytest.mark.parametrize(
    "text",
    ["尾号0042", "手机后四位是 0042", "尾号００４２", "the phone ends in 0042", "last four digits: 0042"],
)
def test_a_suffix_is_known_by_its_cue(text):
    assert suffixes_in(text) == {"0042"}
    assert Veil(()).over(text) == text[:-4] + HIDDEN


@pytest.mark.parametrize("text", ["it ends 2026-06-30", "手机1999元", "phone $1999", "order 1003", "尾号10034"])
def test_dates_prices_and_ids_are_no_suffix(text):
    assert not suffixes_in(text)
    assert Veil(()).over(text) == text


def test_a_known_secret_is_hidden_at_any_depth_but_not_within_an_id():
    shown = Veil({"1003"}).over({"a": ["SO1003 1003", {"b": "是１００３"}], "c": "2026-1003", "n": 7})
    assert shown == {"a": [f"SO1003 {HIDDEN}", {"b": f"是{HIDDEN}"}], "c": "2026-1003", "n": 7}


def test_the_value_of_a_hidden_mention_is_hidden_too():
    assert Veil({"0042"}).over({"text": "0042", "value": "42"}) == {"text": HIDDEN, "value": HIDDEN}
