"""The pgvector index as it grows. Run: python -m tests.benchmarks.knowledge_scale --help"""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import click
import numpy as np

from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge.base import KnowledgeBase
from storeops.knowledge.common_words import common_words
from storeops.knowledge.lexicon import is_english
from storeops.storage.database import Database
from storeops.storage.migrate import ensure_current
from tests.pgvector_server import pgvector_server

SETTINGS = KnowledgeSettings(index="pgvector")
IN_A_DOCUMENT, WORDS, QUESTIONS = 100, 16, 100
SERVER = {"shared_buffers": "2GB", "maintenance_work_mem": "2GB", "max_wal_size": "8GB"}


class Generated:
    """Texts of English words at their real frequencies, and vectors in clusters, both made from a chunk's number."""

    name = "generated"

    def __init__(self, dimension):
        self._centres = np.random.default_rng(0).normal(size=(500, 24))
        self._spread = np.random.default_rng(1).normal(size=(24, dimension))

    def vector(self, number, noise=0.0):
        pick = np.random.default_rng(number)
        point = self._centres[number % 500] + pick.normal(size=24) + noise * pick.normal(size=24)
        vector = point @ self._spread + pick.normal(size=self._spread.shape[1])
        return (vector / np.linalg.norm(vector)).astype(np.float32)

    def embed(self, texts):
        """A chunk starts with its number, and a question ends with it."""
        return np.array([self.vector(_number(text), 0.5 * text.endswith("?")) for text in texts])


def _number(text):
    return int(text.split()[-2 if text.endswith("?") else 0])


@cache
def _vocabulary():
    table = common_words()
    return table._words[100:14_000], np.cumsum(np.exp(table.log_shares[100:14_000]))


def words_of(number):
    words, shares = _vocabulary()
    return [words[at] for at in shares.searchsorted(np.random.default_rng(number).random(WORDS) * shares[-1])]


def store_of(number):
    """Half of the documents are shared, and the others belong to five stores."""
    document = number // IN_A_DOCUMENT
    return f"S{document % 5}" if document % 2 else None


def fill(url, size, generated):
    """Stored first and indexed at the first search, as when a chain moves to pgvector."""
    database = Database(url)
    ensure_current(database)
    knowledge = KnowledgeBase(database, KnowledgeSettings(), generated)
    for first in range(0, size, IN_A_DOCUMENT):
        text = "".join(f"# {n}\n\n{' '.join(words_of(n))}.\n\n" for n in range(first, first + IN_A_DOCUMENT))
        knowledge.add_bytes(f"{first}.md", text.encode(), store_id=store_of(first))
    started = time.perf_counter()
    KnowledgeBase(database, SETTINGS, generated).search("parcels 0 ?", store_id=None, today=None)
    database.close()
    return time.perf_counter() - started


def work(url, dimension, numbers):
    """In a new process: each whole search's time, the ten nearest by meaning alone, and the memory held."""
    generated, database = Generated(dimension), Database(url)
    knowledge = KnowledgeBase(database, SETTINGS, generated)
    knowledge.search("parcels 0 ?", store_id="S1", today=None)
    is_english("parcels")  # The dictionary is loaded once.
    with database.connect() as connection:
        server = Path(f"/proc/{connection.exec_driver_sql('SELECT pg_backend_pid()').scalar()}/schedstat")

    def clocks():
        """Milliseconds: by the wall, and of CPU in the worker and its server process together."""
        return np.array([time.perf_counter(), time.process_time() + int(server.read_text().split()[0]) / 1e9]) * 1000

    times = []
    for number in numbers:
        question = f"what about {' '.join(words_of(number)[:5])} {number} ?"
        started = clocks()
        knowledge.search(question, store_id="S1", today=None)
        times.append(clocks() - started)
    collection = knowledge._collection("", "S1", None, None)
    nearest = [[int(each.chunk.title) for each in collection.recall({}, {}, generated.vector(n, 0.5))] for n in numbers]
    with database.connect() as connection:
        connection.exec_driver_sql("SELECT pg_stat_force_next_flush()")
        scans = "SELECT sum(idx_scan) FROM pg_stat_user_indexes WHERE indexrelname ~ 'embedding'"
        by_graph = connection.exec_driver_sql(scans).scalar() >= len(numbers)
    return times, nearest, by_graph, int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


@click.command()
@click.argument("sizes", type=int, nargs=-1, required=True)
@click.option("--dimension", default=384)
def main(sizes, dimension):
    """Starts its own server for each number of chunks, from TEST_PGVECTOR_BIN."""
    generated = Generated(dimension)
    for size in sizes:
        visible = np.array([number for number in range(size) if store_of(number) in (None, "S1")])
        numbers = np.random.default_rng(0).choice(visible, QUESTIONS).tolist()
        with pgvector_server(**SERVER) as url, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
            seconds = fill(url, size, generated)
            times, nearest, by_graph, megabytes = worker.submit(work, url, dimension, numbers).result()
        vectors = np.array([generated.vector(number) for number in visible.tolist()])
        exact = [visible[np.argsort(-(vectors @ generated.vector(number, 0.5)))[:10]] for number in numbers]
        recall = np.mean([np.isin(wanted, found).mean() for wanted, found in zip(exact, nearest, strict=True)])
        (median, cpu_median), (p95, cpu_p95) = np.percentile(times, (50, 95), axis=0)
        click.echo(
            f"{size} chunks: indexed in {seconds:.0f} s, search median {median:.0f} ms (CPU {cpu_median:.0f}), "
            f"p95 {p95:.0f} ms (CPU {cpu_p95:.0f}), {recall:.1%} of the exact ten "
            f"({'by the graph' if by_graph else 'comparing all'}), worker {megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
