"""The embedded interpreter on a tenth of the examples that it was not taught: its learning curve and its speed."""

import statistics
import tempfile
import time
from zlib import crc32

import click

from storeops import Orchestrator, Settings
from storeops_skills import retail
from tests.benchmarks.measuring import print_table
from tests.marked import Trials

HELD_OUT = 0.1
THRESHOLDS = (0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def drawn(examples, low, high):
    """The lines whose lot, from 0 to 1, lies between these."""
    return {
        intent: ["\n".join(x for x in file.splitlines() if low <= crc32(x.encode()) / 2**32 < high) for file in files]
        for intent, files in examples.items()
    }


def trained_on(part):
    with tempfile.TemporaryDirectory() as cache:
        settings = Settings(embedded={"cache_dir": cache, "sure_from": 0})
        with Orchestrator("sqlite://", packs=[retail()], settings=settings) as assistant:
            phrases = assistant._services.registry.phrases
            held_out = drawn(phrases.examples, 0, HELD_OUT)
            phrases.examples = drawn(phrases.examples, HELD_OUT, HELD_OUT + (1 - HELD_OUT) * part)
            size = sum(len(file.splitlines()) for files in phrases.examples.values() for file in files)
            started = time.perf_counter()
            assistant.warm_up()
            return size, time.perf_counter() - started, list(Trials(assistant).of(held_out))


def shares(trials, threshold):
    sure = [trial for trial in trials if trial.confidence >= threshold]
    return [f"{count / len(trials):.1%}" for count in (sum(t.is_right for t in sure), sum(t.misleads for t in sure))]


@click.command(help=__doc__)
@click.option("--halvings", default=3, show_default=True)
def main(halvings):
    curve, usual = [], Settings().embedded.sure_from
    for part in (0.5**times for times in range(halvings, -1, -1)):
        size, seconds, trials = trained_on(part)
        bar = "█" * round(40 * statistics.mean(trial.is_right for trial in trials))
        curve.append([size, shares(trials, 0)[0], bar, *shares(trials, usual), seconds])
    print_table(["examples", "best reading right", "", f"right at {usual}", "misled", "seconds to train"], curve)
    print_table(["sure from", "right", "misled"], [[each, *shares(trials, each)] for each in THRESHOLDS])
    click.echo(f"Interpreting one: median {1000 * statistics.median(t.seconds for t in trials):.2f} ms of CPU")


if __name__ == "__main__":
    main()
