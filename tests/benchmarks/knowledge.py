"""Quality and speed of the knowledge base. Run: python -m tests.benchmarks.knowledge --help"""

import random
import statistics
import time
import tracemalloc
from pathlib import Path
from typing import NamedTuple

import click

from storeops.core.settings.knowledge import EmbeddingSettings
from storeops.knowledge.embedders import embedder_from
from tests.benchmarks.question_sets import SHOPS, knowledge_of, public, sharc, shop, shop_names, xquad


class Score(NamedTuple):
    found: float
    first: float
    quoted: float
    wrong: float
    silent: float
    offered: float


def score(*sets, **options):
    """Shares of the covered questions; `silent` is one of the others, and `offered` of those covered and unanswered."""
    counts = {name: [] for name in Score._fields}
    for files, cases in sets:
        with knowledge_of(files, **options) as knowledge:
            for case in cases:
                for name, is_so in _marks(knowledge, case).items():
                    counts[name].append(is_so)
    return Score(*(statistics.fmean(each or [float("nan")]) for each in counts.values()))


def _marks(knowledge, case):
    passages = knowledge.search(case.query, store_id=None, today=None)
    if not case.sections:
        return {"silent": not passages}
    right = [passage for passage in passages if (passage.source, passage.title) in case.sections]
    marks = {
        "found": bool(right),
        "first": bool(right) and right[0] is passages[0],
        "quoted": any(case.answer in passage.text for passage in right),
        "wrong": bool(passages) and not right,
    }
    if not passages:
        headings = knowledge.nearest(case.query, store_id=None, today=None)
        marks["offered"] = any(title in headings for _, title in case.sections)
    return marks


@click.group()
def main():
    """DATA is the folder that holds retrieval/xquad_zh and retrieval/or_sharc."""


def with_models(command):
    command = click.option("--model", help="A sentence-transformers model, for hybrid search.")(command)
    return click.option("--cross-encoder", help="A cross-encoder, to judge the passages.")(command)


@main.command()
@click.argument("data", type=Path)
@click.option("--part", type=click.Choice(["dev", "test"]), help="The judgement is trained on dev. Both by default.")
@click.option("--offset", "offsets", type=int, multiple=True, default=range(4), help="Which fourth is left out.")
@with_models
def quality(data, part, offsets, model, cross_encoder):
    """The public sets."""
    sets = {f"xquad_zh, offset {offset}": xquad(data, offset, part) for offset in offsets}
    sets |= {f"or_sharc, offset {offset}": sharc(data, offset, part) for offset in offsets}
    _report(sets, model, cross_encoder)


@main.command()
@click.argument("folder", type=Path, default=SHOPS)
@with_models
def shops(folder, model, cross_encoder):
    """Handbooks in FOLDER, laid out as those in tests/benchmarks/shops, on which the judgement is trained."""
    _report({name: shop(name, folder) for name in shop_names(folder)}, model, cross_encoder)


def _report(sets, model, cross_encoder):
    embedder = embedder_from(EmbeddingSettings(model=model))
    for name, own in sets.items():
        result = score(own, embedder=embedder, cross_encoder=cross_encoder)
        covered = [bool(case.sections) for case in own.cases]
        shares = "  ".join(f"{field} {share:6.1%}" for field, share in result._asdict().items())
        click.echo(f"{name:20} {shares}  ({sum(covered)} + {len(covered) - sum(covered)} questions)")


@main.command()
@click.argument("data", type=Path)
@click.option("--set", "name", type=click.Choice(["xquad_zh", "or_sharc"]), default="xquad_zh")
@click.option("--chunks", "sizes", type=int, multiple=True, default=(12_500, 25_000, 50_000))
def speed(data, name, sizes):
    """Chunks are random clauses of a public set, so that common terms stay as common as they are."""
    files, cases = public(data / "retrieval" / name)
    text = " ".join(" ".join(files.values()).replace("#", "").split())
    clauses = [text[start : start + 30] for start in range(0, len(text), 30)]
    pick = random.Random(0)
    for size in sizes:
        sections = [
            f"## {pick.choice(clauses)[:12]}x\n\nx{''.join(pick.choices(clauses, k=10))}\n" for _ in range(size)
        ]
        started = time.process_time()
        with knowledge_of({f"{at}.md": "\n".join(sections[at : at + 100]) for at in range(0, size, 100)}) as knowledge:
            added = time.process_time()
            knowledge.search("first", store_id=None, today=None)
            loaded = time.process_time()
            times = sorted(_milliseconds(knowledge, case.query) for case in cases[::4])
            chunks = sum(document.chunks for document in knowledge.documents())
            knowledge.add_bytes("0.md", "\n".join(sections[100:200]).encode())
            after_change = _milliseconds(knowledge, cases[0].query)
            knowledge.reindex()  # The next search loads everything again, now with its memory traced.
            tracemalloc.start()
            knowledge.search("first", store_id=None, today=None)
            held, peak = (each / 1e6 for each in tracemalloc.get_traced_memory())
            tracemalloc.stop()
        click.echo(
            f"{chunks} chunks: add {added - started:.1f} s, load {loaded - added:.1f} s, "
            f"{held:.0f} MB (peak {peak:.0f}), search median {statistics.median(times):.1f} ms, "
            f"p95 {times[len(times) * 95 // 100]:.1f} ms, after replacing 100 chunks {after_change:.0f} ms"
        )


def _milliseconds(knowledge, query):
    started = time.process_time()
    knowledge.search(query, store_id=None, today=None)
    return (time.process_time() - started) * 1000


if __name__ == "__main__":
    main()
