"""Resolving a product's name: how often rightly among near-twins, and how quickly in a large catalogue.

Nothing in it waits, so the times are those of the CPU.
"""

import statistics
import time
from collections import Counter
from random import Random

import click

from storeops import Settings
from storeops_skills.language.resolvers import CatalogueNames
from storeops_skills.records import Product
from tests.benchmarks.catalogue import catalogue, stock_question
from tests.benchmarks.measuring import milliseconds, p95, print_table
from tests.benchmarks.twins import SHORTENINGS, twins
from tests.scenes import setting

SAMPLES = 300
RESOLVER = CatalogueNames()


def initials(item):
    from pypinyin import Style, lazy_pinyin

    return "".join(lazy_pinyin(item.brand + item.flavour + item.good, Style.FIRST_LETTER))


def misspelt(item):
    return f"{item.brand} {item.flavour[:-2]}{item.flavour[:-3:-1]} {item.good}"


# How a product is named, and in which languages.
FORMS = {
    "whole name": (lambda item: item.name, (True, False)),
    "SKU": (lambda item: item.sku, (True, False)),
    "barcode": (lambda item: item.barcode, (True, False)),
    "brand and kind": (lambda item: item.brand + item.space + item.good, (True, False)),
    "kind alone": (lambda item: item.good, (True, False)),
    "a word that it lacks": (lambda item: ("无糖" if item.is_chinese else "diet ") + item.name, (True, False)),
    "two letters swapped": (misspelt, (False,)),
    "pinyin initials": (initials, (True,)),
}


def time_form(scene, items, form):
    """Finding in a question and then resolving the span. The first call may build an index."""

    def read(item, words):
        list(RESOLVER.find(scene.about(stock_question(item, words))))
        mentions.append(RESOLVER.resolve(scene.about(words), ["product"]))

    mentions = []
    times = [milliseconds(read, item, form(item), clock=time.process_time) for item in items]
    found = [bool(m and (m.left_out or item.sku in meant(m))) for item, m in zip(items, mentions, strict=True)]
    return times[0], statistics.median(times[1:]), p95(times[1:]), f"{statistics.fmean(found):.0%}"


def meant(mention):
    return [candidate.value for candidate in mention.meanings]


def speed(size):
    items = catalogue(size)
    scene = setting(Product(sku=i.sku, name=i.name, barcode=i.barcode, category=i.good, unit="pack") for i in items)
    indexing = milliseconds(RESOLVER.resolve, scene.about("stock"), ["brand"], clock=time.process_time) / 1000
    click.echo(f"Indexing {size:,} products takes {indexing:.1f} s.")
    rows = []
    for name, (form, is_chinese) in FORMS.items():
        sample = Random(0).sample([item for item in items if item.is_chinese in is_chinese], SAMPLES)
        rows.append([name, *time_form(scene, sample, form)])
    print_table(["named by", "first ms", "median ms", "p95 ms", "found or left to narrow"], rows)


def outcome(mention, sku):
    if mention and sku in meant(mention):
        return "found" if mention.is_resolved else "offered"
    return "another" if mention and mention.is_resolved else "missed"


def letters(name):
    return tuple(sorted(name.replace(" ", "")))


def accuracy(size):
    """A short name that is some product's whole name, in any order, is no test: that product wins by rule."""
    items, random = twins(size), Random(0)
    products = [Product(sku=f"T{n}", name=item.name, category=item.good) for n, item in enumerate(items)]
    scene = setting(products, Settings().dialogue.max_options)
    whole_names, counts = {letters(item.name) for item in items}, {}
    for name, shorten in SHORTENINGS.items():
        short = [(f"T{n}", shorten(items[n], random)) for n in random.sample(range(len(items)), 1000)]
        counts[name] = Counter(
            outcome(RESOLVER.resolve(scene.about(words), ["product"]), sku)
            for sku, words in short
            if letters(words) not in whole_names
        )
    counts["all"] = sum(counts.values(), Counter())
    outcomes = ["found", "offered", "another", "missed"]
    click.echo(f"Short names among {len(items):,} near-twins, with {scene.max_options} options shown:")
    rows = [[name, n.total(), *(f"{n[each] / n.total():.1%}" for each in outcomes)] for name, n in counts.items()]
    print_table(["shortened to", "names", *outcomes], rows)


@click.command(help=__doc__)
@click.option("--products", default=50_000, show_default=True)
@click.option("--near-twins", default=6_000, show_default=True)
def main(products, near_twins):
    accuracy(near_twins)
    speed(products)


if __name__ == "__main__":
    main()
