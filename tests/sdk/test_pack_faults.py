"""Slips that a pack's author makes, on a pack with no retail in it."""

import asyncio

import pytest

from storeops import Answer, Call, Change, ConfigurationError, Denial, Proposal, read_tool, skill
from storeops_skills import retail
from tests.workbench import Ledger, bench, ledger_post, reading, say


def moving(change):
    def move(reader):
        return change()

    return skill("post", tools=[ledger_post], change=change)(move)


@pytest.mark.parametrize("texts", [["move"], ["move", "yes"]])
def test_a_denial_from_check_is_a_denial(texts):
    verdicts = [Denial("blocked"), *[Proposal("posting")] * (len(texts) - 1)]

    class Posting(Change):
        def check(self, reader):
            return verdicts.pop()

        def commit(self, writer):
            writer.write(ledger_post("a", 1))
            return Answer("posted")

    ledger = Ledger()
    with bench(moving(Posting), backend=ledger) as assistant:
        replies = [say(assistant, text) for text in texts]
    assert (replies[-1].outcome, ledger.posted) == ("denied", [])


def test_a_change_whose_answer_has_no_template_is_refused_at_once():
    class Posting(Change):
        def check(self, reader):
            return Proposal("posting")

        def commit(self, writer):
            return Answer("done", amount=writer.write(ledger_post("a", 1)))

    with pytest.raises(ConfigurationError, match=r"Posting.commit .* done, .* \[move\]"):
        bench(moving(Posting))


class Shelves:
    async def counts(self) -> list[int]:
        return [3]


def indexes(call: Call) -> int:
    return call.backend.counts()[0]


def adds_up_later(call: Call) -> int:
    counts = call.backend.counts()
    return sum(counts)


async def awaits(call: Call) -> list[int]:
    return await call.backend.counts()


def hands_on(call: Call) -> list[int]:
    return call.backend.counts()


def runs_it(call: Call) -> list[int]:
    return asyncio.run(call.backend.counts())


def looking_with(function):
    tool = read_tool("look")(function)
    return bench(reading(lambda reader: reader.read(tool()), tool), backend=Shelves())


@pytest.mark.parametrize("function", [indexes, adds_up_later])
def test_an_async_backend_method_that_is_not_awaited_is_refused_at_once(function):
    with pytest.raises(ConfigurationError, match=f"Shelves.counts is async, but {function.__name__}"):
        looking_with(function)


@pytest.mark.parametrize("function", [awaits, hands_on, runs_it])
def test_an_async_backend_that_is_awaited_still_works(function):
    with looking_with(function) as assistant:
        assert say(assistant, "look").data == {"value": [3]}


def test_an_async_retail_backend_is_refused_at_once():
    class Erp:
        async def products(self, call, skus=None): ...

        def costs(self, call, skus): ...

    with pytest.raises(ConfigurationError, match="`products` is async"):
        retail(Erp())
