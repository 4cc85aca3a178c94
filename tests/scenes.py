"""Scenes for trying a resolver alone, with a small vocabulary and a catalogue held in memory."""

from datetime import UTC, datetime

from storeops import Call, Member, Store
from storeops.language.words import Lexicon
from storeops.slots import Scene
from storeops_skills.shop import Shop

WEDNESDAY = datetime(2026, 3, 18, 10, tzinfo=UTC)
ENGLISH = "the a an and of all our one that this those it we please how many are left sku store shop order from can set"
CHINESE = "那个 这个 我们 还有 多少 所有 货号 店长 小 明白 的 店 号 家 活动"


class Everyday:
    def is_everyday(self, text, *, frequent=False):
        if text.isascii():
            return set(text.split()) <= set(ENGLISH.split())
        return text.replace(" ", "") in CHINESE

    def is_out_of_place(self, before, word, after):
        return False


class Listed:
    def __init__(self, products):
        self._products = products

    def products(self, call, skus=None):
        return self._products

    def costs(self, call, skus):
        return {}

    def catalogue_version(self, call):
        return "1"


def setting(products=(), max_options=5):
    """An empty scene, whose `about` gives one for any text."""
    member = Member(user_id="u", name="", store=Store(id="S1", name=""), role="clerk")
    call = Call(Shop(Listed(list(products))), member, WEDNESDAY, float("inf"))
    return Scene("", "", [], Lexicon({}), Everyday, call, max_options)
