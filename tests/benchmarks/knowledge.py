"""Quality and speed of the knowledge base. Run: python -m tests.benchmarks.knowledge --help"""

import json
import random
import statistics
import tempfile
import time
import tracemalloc
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

from storeops.core.settings.knowledge import EmbeddingSettings, KnowledgeSettings
from storeops.knowledge.base import KnowledgeBase
from storeops.knowledge.embedders import embedder_from
from storeops.storage.database import Database
from storeops.storage.migrate import ensure_current
from storeops_skills.demo import DOCUMENTS

SHOPS = Path(__file__).parent / "shops"


class Case(NamedTuple):
    query: str
    sources: frozenset[str]
    """The files that answer it; none if the documents do not cover it."""
    answer: str = ""


class Score(NamedTuple):
    found: float
    quoted: float
    silent: float


def shop(name):
    """Five short files, and questions with a phrase of their answer. Model-written and model-labelled."""
    return _shop(name, (SHOPS / f"{name}.tsv").read_text("utf-8").splitlines())


def across_shops(name):
    """Looser questions, and chatter, for the four shops and the demo. Each line starts with its shop."""
    lines = defaultdict(list)
    for line in (SHOPS / "across" / f"{name}.tsv").read_text("utf-8").splitlines():
        shop_name, _, rest = line.partition("\t")
        lines[shop_name].append(rest)
    return [_shop(*each) for each in lines.items()]


def _shop(name, lines):
    paths = DOCUMENTS if name == "demo" else (SHOPS / name).iterdir()
    files = {path.name: path.read_text("utf-8") for path in paths}
    cases = []
    for line in lines:
        query, _, answer = line.partition("\t")
        cases.append(Case(query, frozenset(n for n, text in files.items() if answer and answer in text), answer))
    return files, cases


def public(folder, left_out=lambda passage_id: False):
    """A public set, with a file for each passage."""
    files = {
        f"{row['id']}.md": f"# {row['title']}\n\n{row['text']}" if row["title"] else row["text"]
        for row in _lines(folder / "corpus.jsonl")
        if not left_out(row["id"])
    }
    cases = [
        Case(
            row["query"],
            frozenset({f"{each}.md" for each in row["relevant"]} & files.keys()),
            row.get("answer", ""),
        )
        for row in _lines(folder / "queries.jsonl")
    ]
    return files, cases


def xquad(data, offset):
    """Without every fourth article, counting from `offset`."""
    return public(data / "retrieval/xquad_zh", lambda passage_id: int(passage_id.split("-")[0]) % 4 == offset)


@contextmanager
def knowledge_of(files, embedder=None):
    database = Database("sqlite://")
    ensure_current(database)
    knowledge = KnowledgeBase(database, KnowledgeSettings(), embedder)
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, "utf-8")
        assert not knowledge.add(folder).failures
    try:
        yield knowledge
    finally:
        database.close()


def results(sets, embedder=None):
    for files, cases in sets:
        with knowledge_of(files, embedder=embedder) as knowledge:
            yield from ((case, knowledge.search(case.query, store_id=None, today=None)) for case in cases)


def score(*sets, embedder=None):
    """Each set is its files and its cases."""
    found, quoted, silent = [], [], []
    for case, passages in results(sets, embedder):
        right = [passage for passage in passages if passage.source in case.sources]
        if case.sources:
            found.append(bool(right))
            quoted.append(any(case.answer in passage.text for passage in right))
        else:
            silent.append(not passages)
    return Score(*(statistics.fmean(each or [float("nan")]) for each in (found, quoted, silent)))


def _lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@click.group()
def main():
    """DATA is the folder that holds retrieval/xquad_zh and retrieval/or_sharc."""


@main.command()
@click.argument("data", type=Path)
@click.option("--model", help="A sentence-transformers model, for hybrid search.")
def quality(data, model):
    """The share with the right file in the top 3, with the answer quoted, and of the rest with nothing."""
    embedder = embedder_from(EmbeddingSettings(model=model))
    sharc = data / "retrieval/or_sharc"
    sets = {f"xquad_zh, offset {offset}": xquad(data, offset) for offset in ([3] if model else range(4))}
    sets |= {"or_sharc": public(sharc), "or_sharc, 3 in 4": public(sharc, lambda rule: int(rule) % 4 == 3)}
    sets |= {path.stem: shop(path.stem) for path in sorted(SHOPS.glob("*.tsv"))}
    groups = {name: [each] for name, each in sets.items()}
    groups |= {f"five shops, {name}": across_shops(name) for name in ("tuning", "held_out")}
    for name, group in groups.items():
        result = score(*group, embedder=embedder)
        cases = [case for _, own in group for case in own]
        answerable = sum(bool(case.sources) for case in cases)
        shares = "  ".join(f"{field} {share:6.1%}" for field, share in result._asdict().items())
        click.echo(f"{name:22} {shares}  ({answerable} + {len(cases) - answerable} questions)")


@main.command()
@click.argument("data", type=Path)
@click.option("--set", "name", type=click.Choice(["xquad_zh", "or_sharc"]), default="xquad_zh")
def speed(data, name):
    """Chunks are random clauses of a public set, so that common terms stay as common as they are."""
    files, cases = public(data / "retrieval" / name)
    text = " ".join(" ".join(files.values()).replace("#", "").split())
    clauses = [text[start : start + 30] for start in range(0, len(text), 30)]
    pick = random.Random(0)
    for size in (12_500, 25_000, 50_000):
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
