"""One read turn, recorded durably, against Burr and LangGraph. Needs the `peers` dependency group."""

import csv
import json
import statistics
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from itertools import cycle
from operator import truediv
from random import Random

import click

from tests.benchmarks import peers
from tests.benchmarks.measuring import database_kinds, empty_database, milliseconds, p10, p95, print_table
from tests.benchmarks.stub import ANSWER, QUESTION, STORE, USER, open_stub
from tests.stores import DEMO_NOW, open_demo

CONVERSATIONS = 50
WARM_UP = 250
# Contestants take short spells in rotation, so that a slow moment of the machine or its disk hits them all.
SPELL = 25
STOCK_QUESTIONS = {
    "泡泡谷柠檬汽水还有多少": "D004",
    "how many Clearisle Cola 500ml do we have left?": "D002",
    "查一下清屿可乐2L的库存": "D003",
    "is Fizzvale Lemon Soda in stock?": "D004",
}
WORDINGS = {
    "name": ["{}还有多少", "查一下{}的库存", "{}还剩多少", "{}还有货吗", "{}现在库存多少"],
    "aliases": [
        "how many {} do we have left",
        "is {} in stock",
        "check the stock of {}",
        "how much {} is left",
        "what is the stock of {}",
    ],
}
"""For a product's Chinese name and its English one."""


def new_questions():
    """2,400 texts, no two alike, so that nothing is remembered of one but its pattern."""
    table = (files("storeops_skills.demo") / "data" / "products.csv").read_text("utf-8-sig")
    products = list(csv.DictReader(table.splitlines()))
    questions = [
        (wording.format(product[column].split("|")[0]) + ending, product["sku"])
        for column, wordings in WORDINGS.items()
        for wording in wordings
        for ending in ("", "?", "??", ".")
        for product in products
    ]
    Random(0).shuffle(questions)
    return questions


@contextmanager
def one_commit(url):
    """The floor: the bare driver inserts 1 KB into a table with no index, and commits."""
    if url.startswith("sqlite"):
        connection, insert = peers.sqlite_connection(url), "INSERT INTO turns VALUES (?)"
        connection.isolation_level = None
    else:
        import psycopg

        connection, insert = psycopg.connect(url, autocommit=True), "INSERT INTO turns VALUES (%s)"

    def turn(conversation):
        connection.execute(insert, [conversation.ljust(1000)])
        return ANSWER

    with closing(connection):
        connection.execute("CREATE TABLE turns (body TEXT)")
        yield turn


@contextmanager
def engine(url):
    with open_stub(url) as assistant:
        yield lambda name: assistant.handle(QUESTION, user_id=USER, store_id=STORE, conversation_id=name).text


@contextmanager
def stock_question(url, questions):
    """The demo store in a `storeops batch` process, timed from writing a line to having parsed its reply."""
    open_demo(url).close()
    command = [sys.executable, "-m", "storeops", "--db", url, "batch"]
    questions = cycle(questions)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as batch:

        def turn(conversation):
            text, sku = next(questions)
            request = {"text": text, "user_id": USER, "store_id": STORE, "conversation_id": conversation}
            print(json.dumps(request | {"now": DEMO_NOW.isoformat()}), file=batch.stdin, flush=True)
            reply = json.loads(batch.stdout.readline())
            assert (reply["skill"], reply["data"]["items"][0]["sku"]) == ("inventory_query_stock", sku), reply
            return ANSWER

        yield turn


REAL = {
    "a real stock question, asked before": STOCK_QUESTIONS.items(),
    "a real stock question, never seen": new_questions(),
}
CONTESTANTS = {
    "one bare commit": one_commit,
    "storeops": engine,
    "Burr": peers.burr,
    "Burr, state never reloaded": partial(peers.burr, reload=False),
    "LangGraph": peers.langgraph,
    'LangGraph, durability="exit"': partial(peers.langgraph, durability="exit"),
    **{name: partial(stock_question, questions=questions) for name, questions in REAL.items()},
}


def race(kind, turns):
    with ExitStack() as stack:
        contestants = {
            name: stack.enter_context(opener(stack.enter_context(empty_database(kind))))
            for name, opener in CONTESTANTS.items()
        }
        for name, turn in contestants.items():
            answers = {turn(f"talk {number % CONVERSATIONS}") for number in range(WARM_UP)}
            assert answers == {ANSWER}, (name, answers)
        times = {name: [] for name in contestants}
        for first in range(0, turns, SPELL):
            spell = [f"talk {number % CONVERSATIONS}" for number in range(first, first + SPELL)]
            for name, turn in contestants.items():
                times[name] += [milliseconds(turn, conversation) for conversation in spell]
    return times


@click.command(help=__doc__)
@click.option("--turns", default=2000, show_default=True)
def main(turns):
    click.echo(f"Burr {version('apache-burr')}, LangGraph {version('langgraph')}")
    for kind in database_kinds():
        times = race(kind, turns)
        # A busy machine delays every wake-up after a commit, which flatters whoever commits least.
        # The quickest tenth of the turns shows what is left without that.
        typical = {name: (p10(taken), statistics.median(taken)) for name, taken in times.items()}
        rows = [
            [name, *typical[name], p95(taken), *map(truediv, typical[name], typical["storeops"])]
            for name, taken in times.items()
        ]
        print_table([kind, "p10 ms", "median ms", "p95 ms", "× storeops, p10", "× storeops, median"], rows)
        for name in REAL:
            quickest, median = map(truediv, typical["LangGraph"], typical[name])
            click.echo(f"LangGraph over {name}: {quickest:.2f} at p10, {median:.2f} at the median.")
        click.echo()


if __name__ == "__main__":
    main()
