"""Many stock questions at once through `ahandle`, each waiting on a mock model in another process."""

import asyncio
import multiprocessing
import statistics
import time
from contextlib import contextmanager

import click

from storeops import Settings
from tests.benchmarks.measuring import database_kinds, empty_database, print_table
from tests.chat_server import says, starts
from tests.local_http import local_server
from tests.stores import open_demo

WAIT_SECONDS = 0.5
QUESTION = "how many Fizzvale Lemon Soda are left?"
COMMANDS = starts("inventory_query_stock", products=["Fizzvale Lemon Soda"])


def serve_model(pipe, waiting):
    def respond(_request):
        with waiting.get_lock():
            waiting.value += 1
        time.sleep(WAIT_SECONDS)
        with waiting.get_lock():
            waiting.value -= 1
        return says(COMMANDS)

    with local_server() as server:
        server.respond = respond
        pipe.send(server.url)
        pipe.recv()


@contextmanager
def slow_model():
    """Its URL, and a live count of the requests that it is sitting on."""
    context = multiprocessing.get_context("spawn")
    (ours, theirs), waiting = context.Pipe(), context.Value("i")
    process = context.Process(target=serve_model, args=(theirs, waiting))
    process.start()
    try:
        yield ours.recv(), waiting
    finally:
        ours.send("stop")
        process.join()


async def all_at_once(assistant, waiting, turns):
    """Seconds by the clock and on the CPU, the most turns seen waiting together, and the connections held then."""
    started, worked, seen = time.perf_counter(), time.process_time(), []
    replies = asyncio.gather(*(assistant.ahandle(QUESTION, user_id="clerk", store_id="S01") for _ in range(turns)))
    while not replies.done():
        seen.append((waiting.value, assistant.database.connections.in_use))
        await asyncio.wait([replies], timeout=0.02)
    seconds, worked = time.perf_counter() - started, time.process_time() - worked
    assert not (wrong := [r.text for r in replies.result() if r.model_calls != 1 or not r.data.get("items")]), wrong
    return seconds, worked, *max(seen, key=lambda sample: (sample[0], -sample[1]))


@click.command(help=__doc__)
@click.option("--turns", default=200, show_default=True)
@click.option("--rounds", default=7, show_default=True)
def main(turns, rounds):
    rows = []
    with slow_model() as (model_url, waiting):
        model = {"base_url": model_url, "model": "mock", "embedded_fallback": False}
        settings = Settings(classifier="llm", llm=model)
        for kind in database_kinds():
            with empty_database(kind) as url, open_demo(url, settings=settings) as assistant:
                asyncio.run(all_at_once(assistant, waiting, 1))
                runs = [asyncio.run(all_at_once(assistant, waiting, turns)) for _ in range(rounds)]
            seconds, worked, *_ = zip(*runs, strict=True)
            together, held = max(run[2:] for run in runs)
            rows.append([kind, statistics.median(seconds), max(seconds), statistics.median(worked), together, held])
    print_table([f"{turns} turns", "median s", "slowest s", "CPU s", "most waiting", "connections held then"], rows)


if __name__ == "__main__":
    main()
