"""The embedded classifier on the product's own examples, beside a host's skill that has only ten."""

import pytest

from storeops.core.settings.embedded import EmbeddedSettings
from storeops.understanding.embedded.classifier import EmbeddedClassifier
from tests.stores import open_store

LOCKERS = [
    "open locker {number}",
    "unlock parcel locker {number}",
    "can you open the locker for a courier",
    "locker {number} needs opening",
    "release the door of locker {number}",
    "打开{number}号储物柜",
    "帮顾客开一下储物柜",
    "{number}号柜门开一下",
    "储物柜{number}解锁",
    "远程开柜",
]


@pytest.fixture(scope="module")
def best(tmp_path_factory):
    settings = EmbeddedSettings(cache_dir=tmp_path_factory.mktemp("cache"))
    with open_store("sqlite://") as assistant:
        patterns = assistant._services.interpreters._learnt.patterns
    classifier = EmbeddedClassifier({**patterns, "locker_open": LOCKERS}, settings)
    # These are first messages, which follow nothing up and have nothing to pick from.
    return lambda pattern: next(name for name, _ in classifier.rank(pattern) if name not in ("follow_up", "pick"))


@pytest.mark.parametrize(
    "pattern",
    [
        "please unlock locker {number}",
        "i need the parcel locker opened",
        "could you open up locker number {number} for me",
        "把{number}号储物柜打开",
        "麻烦解锁一下{number}号柜",
        "顾客要开储物柜",
    ],
)
def test_a_skill_with_ten_examples_is_found(best, pattern):
    assert best(pattern) == "locker_open"


@pytest.mark.parametrize("pattern", ["what time do we open on sundays", "冷藏柜温度要求是多少"])
def test_a_skill_with_ten_examples_does_not_claim_its_neighbours(best, pattern):
    assert best(pattern) == "knowledge_answer"


@pytest.mark.parametrize(
    ("pattern", "intent"),
    [
        ("哈根达斯还有货吗", "inventory_query_stock"),
        ("把云南白药牙膏下架", "product_delist"),
        ("delist haagen dazs", "product_delist"),
        ("how many tunnocks teacakes are left", "inventory_query_stock"),
        ("{product}改成{number}", "product_change_price"),
        ("transfer {number} {product} to {store}", "inventory_transfer"),
        ("hello there, delist {product}, thanks a lot", "product_delist"),
        ("你好，我刚接班，{product}还有多少，谢谢", "inventory_query_stock"),
        ("dleist {product}", "product_delist"),
        ("what is exipring soon", "inventory_expiring"),
    ],
)
def test_unknown_names_bare_numbers_chatter_and_typos_keep_their_skill(best, pattern, intent):
    assert best(pattern) == intent


@pytest.mark.parametrize("pattern", ["qwzx vbnk", "jjjjjjj", "魑魅魍魉", "привет мир"])
def test_gibberish_is_rejected(best, pattern):
    assert best(pattern) == "oos"


def test_most_unrelated_text_is_rejected(best):
    # Not all: to n-grams, "who painted the mona lisa" looks like "who changed" and an unknown name.
    unrelated = [
        "who painted the mona lisa",
        "sing me a lullaby",
        "my sister moved to portugal",
        "explain quantum entanglement",
        "is pluto a planet",
        "给我写一首诗",
        "恐龙为什么灭绝",
        "我想学弹吉他",
        "昨晚做了个奇怪的梦",
        "月球离地球多远",
    ]
    assert [best(pattern) for pattern in unrelated].count("oos") >= 7
