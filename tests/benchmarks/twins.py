"""A made-up catalogue dense with near-twins, and the short names that people would give its products.

A brand's goods come plain and with up to three more words, a model number or a size, so that one product's
whole name is often the start of another's, or is spread through it.
"""

from itertools import product
from random import Random
from typing import NamedTuple

from tests.benchmarks.catalogue import CHINESE, ENGLISH, SIZES

MORE_WORDS = {
    CHINESE: "无糖 低脂 儿童 经典 特浓 迷你 家庭 有机 加量 原味 清爽 进口",
    ENGLISH: "Diet Light Kids Classic Rich Mini Family Organic Extra Original Fresh Premium",
}
FAMILY = 8


class Twin(NamedTuple):
    brand: str
    sorts: tuple[str, ...]
    good: str
    model: str
    size: str
    space: str

    @property
    def name(self):
        return self.said(self.brand, *self.sorts, self.good, self.model, self.size)

    def said(self, *words):
        return self.space.join(filter(None, words)) if self.space else self._chinese(words)

    def _chinese(self, words):
        return "".join(f" {word}" if word == self.size and self.model in words else word for word in words if word)


def twins(size):
    random, found = Random(1), {}
    for words in (CHINESE, ENGLISH):
        brands = ["".join(pair).title() for pair in product(words.syllables.split(), repeat=2)]
        sorts = words.flavours.split() + MORE_WORDS[words].split()
        families = list(product(brands[: size // 100], words.goods.split()))
        for brand, good in random.sample(families, size // 2 // FAMILY + size // 200):
            usual = random.sample(sorts, 5)
            for member in range(FAMILY):
                own = tuple(sorted(random.sample(usual, random.randint(1, 3)), key=usual.index)) if member else ()
                model = str(random.randint(100, 9999)) if member and random.random() < 0.4 else ""
                twin = Twin(brand, own, good, model, random.choice(["", *SIZES[:3]]), words.space)
                found[twin.name] = twin
    return list(found.values())


def _one_sort(twin, random):
    return random.choice(twin.sorts) if twin.sorts else ""


SHORTENINGS = {
    "brand, kind and model or size": lambda t, random: t.said(t.brand, t.good, t.model or t.size),
    "brand, one more word and kind": lambda t, random: t.said(t.brand, _one_sort(t, random), t.good),
    "words left out": lambda t, random: t.said(
        t.brand, *(word for word in t.sorts if random.random() < 0.5), t.good, t.model, t.size
    ),
    "no brand": lambda t, random: t.said(*t.sorts, t.good, t.model, t.size),
    "another order": lambda t, random: t.said(t.size, t.brand, t.good, _one_sort(t, random), t.model),
    "the start": lambda t, random: t.said(t.brand, *t.sorts),
}
