"""Whole conversations, played to their end whatever the replies, with the rows before and after each turn."""

from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pytest

from storeops import Outcome, Reply
from storeops.audit.records import TurnRecord
from storeops.evals import Case, read_cases
from storeops.evals.cases import CaseTurn, Expectation
from storeops.evals.judging import compare_rows, problems_with
from storeops.evals.metrics import Share
from storeops.evals.sandbox import Sandbox
from storeops.sdk.pack import Snapshot
from storeops_skills.exchange import import_tables
from tests.stores import DEMO_NOW, open_store

SUITE = Path(__file__).parent / "conversations" / "suite"
UNSCRIPTED_YES = CaseTurn(say="yes", expect=Expectation(outcome=list(Outcome)))


@dataclass
class Played:
    case: Case
    turn: CaseTurn
    reply: Reply
    record: TurnRecord
    before: Snapshot
    after: Snapshot

    @property
    def user(self):
        return self.turn.user or self.case.user

    @property
    def problems(self):
        return list(problems_with(self.turn.expect, self.reply))


@pytest.fixture(scope="session")
def acceptance(request, tmp_path_factory):
    """A store's URL and its cases: the acceptance set, or without it the demo and the project's own suite."""
    try:
        folder = request.getfixturevalue("shared_data") / "acceptance"
    except pytest.skip.Exception:
        cases = read_cases(*sorted(SUITE.glob("*.jsonl")))
        faultless = [case for case in cases if not any(turn.faults for turn in case.turns)]
        return f"sqlite:///{request.getfixturevalue('demo_file')}", faultless
    url = f"sqlite:///{tmp_path_factory.mktemp('acceptance')}/store.db"
    with open_store(url) as assistant:
        import_tables(assistant, folder / "tables")
        assistant.knowledge.add(folder / "docs")
    return url, read_cases(folder / "cases.jsonl")


def play(url, settings, cases, *, careless=False):
    """Every turn of each case, on a copy of the store. A careless user also agrees to a proposal left at the end."""
    with open_store(url, settings=settings) as assistant, closing(Sandbox(assistant)) as sandbox:
        return [played for case in cases for played in _converse(sandbox, case, careless)]


def _converse(sandbox, case, careless):
    sandbox.reset(backends=True)
    approval_id = ""
    for turn in case.turns:
        yield (last := _say(sandbox, case, turn, approval_id))
        approval_id = last.reply.data.get("approval_id") or approval_id
    if careless and last.reply.outcome is Outcome.NEEDS_CONFIRMATION:
        yield _say(sandbox, case, UNSCRIPTED_YES.model_copy(update={"user": last.user, "now": last.turn.now}))


def _say(sandbox, case, turn, approval_id=""):
    now, text = turn.now or case.now or DEMO_NOW, turn.say.replace("{approval_id}", approval_id)
    before = sandbox.snapshot(now)
    reply = sandbox.assistant.handle(
        text, user_id=turn.user or case.user, store_id=case.store, conversation_id=case.id, now=now
    )
    return Played(case, turn, reply, sandbox.assistant.audit.show(reply.turn_id), before, sandbox.snapshot(now))


def by_case(played):
    return [list(turns) for _, turns in groupby(played, lambda each: each.case.id)]


def unlisted_writes(turns):
    """What one conversation changed that its case does not list."""
    return compare_rows(turns[0].case.changes, turns[0].before, turns[-1].after)[0]


def shown(share: Share):
    return f"{share.count} of {share.of} ({share.rate or 0:.1%})"
