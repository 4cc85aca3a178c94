"""The engine's resolvers, given a span that is said to name one kind of thing."""

import pytest

from storeops import Member, Store
from storeops.core.directory import StaticDirectory
from storeops.language.text import fold
from storeops.sdk.utterance import choose_among
from storeops.slots import Names, Resolver
from storeops.understanding.resolvers import People, Stores
from tests.scenes import setting

SCENE = setting()
STORES = {"S1": "水果湖店", "S2": "百步亭店", "S3": "Otley Market Street"}
STAFF = [("u1", "Priya Mistry", "S1"), ("u2", "熊志强", "S1"), ("u3", "Beth Sugden", "S2"), ("u4", "胡小芳", "S3")]
DIRECTORY = StaticDirectory(
    Member(user_id=id_, name=name, role="clerk", store=Store(id=store, name=STORES[store]))
    for id_, name, store in STAFF
)


def value(resolver, text, *kinds):
    found = resolver.resolve(SCENE.about(text), kinds or resolver.kinds)
    return found and found.value


def test_folding_keeps_offsets():
    assert fold("確認 OK，餅乾İ") == "确认 ok，饼干i"


def test_a_resolver_that_only_finds_also_resolves():
    class Codes(Resolver):
        kinds = ("parcel", "bay")

        def find(self, scene):
            if (at := scene.text.find("px1")) >= 0:
                yield scene.mention("bay", at + 1, at + 3, "X1")
                yield scene.mention("parcel", at, at + 3, "PX1")

        def guess(self, scene, start, end):
            return scene.mention("parcel", start, end, "guessed")

    assert [value(Codes(), "the PX1"), value(Codes(), "PX1", "bay"), value(Codes(), "pz1")] == ["PX1", "X1", "guessed"]
    assert value(Codes(), "pz1", "bay") is None


@pytest.mark.parametrize(
    ("text", "id_"),
    [
        *[("Pennine", "a"), ("fresh", "b"), ("the vale one", "b"), ("Penine wholesale", "a"), ("顺达", "c")],
        *[("顺达饮品的", "c"), ("wholesale", None), ("Leeds wholesale", None), ("Pennine Dairies", None), ("it", None)],
    ],
)
def test_any_distinctive_word_names_a_thing(text, id_):
    labels = {"a": "Pennine Wholesale Ltd", "b": "Vale Fresh Wholesale", "c": "江汉顺达饮品"}
    assert value(Names("supplier", labels), text) == id_


@pytest.mark.parametrize(
    ("text", "id_"), [("人医", "a"), ("人医店", "a"), ("人民", None), ("医人", None), ("民园", None), ("王明", None)]
)
def test_a_long_chinese_name_has_short_forms(text, id_):
    assert value(Names("place", {"a": "人民医院店", "b": "人民公园店", "c": "王小明"}), text) == id_


@pytest.mark.parametrize(
    ("text", "id_"),
    [
        *[
            ("百步亭", "S2"),
            ("2号店", "S2"),
            ("二號店", "S2"),
            ("s2店", "S2"),
            ("store 3", "S3"),
            ("the Otley shop", "S3"),
        ],
        *[("store 9", None), ("光谷店", None), ("this store", None)],
    ],
)
def test_a_store_goes_by_its_name_id_or_number(text, id_):
    assert value(Stores(DIRECTORY), text) == id_


@pytest.mark.parametrize(("text", "id_"), [("sales at store 3 last week", "S3"), ("2号店上周卖了多少", "S2")])
def test_a_store_is_found_in_a_message_by_its_number(text, id_):
    assert [m.value for m in choose_among(Stores(DIRECTORY).find(SCENE.about(text)))] == [id_]


@pytest.mark.parametrize(
    ("text", "id_"),
    [("Priya", "u1"), ("mistry's", "u1"), ("志强", "u2"), ("熊店长", "u2"), ("熊大伟", None), ("Beth", None)],
)
def test_a_person_is_one_of_this_store(text, id_):
    assert value(People(DIRECTORY), text) == id_
