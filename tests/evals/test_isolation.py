"""A case can reach no live data and no person, and a host's own pack can be run."""

from dataclasses import replace
from pathlib import Path

import pytest
from sqlalchemy import Column, MetaData, select

from storeops import ConfigurationError, Orchestrator, Pack, StaticDirectory
from storeops.evals import Case, evaluate
from storeops.evals.sandbox import Sandbox
from storeops.sql import Id, prefixed_table
from storeops.testing import ScriptedClassifier
from storeops_skills import retail
from storeops_skills.records import Receipt
from storeops_skills.sql import SqlBackend
from tests import workbench
from tests.evals.test_evals import CASES, SCRIPT, case, delisting, scripted, turn
from tests.stores import open_demo, talk


def everything_in(database):
    tables = MetaData()
    with database.connect() as connection:
        tables.reflect(connection)
        return {name: sorted(map(repr, connection.execute(select(t)))) for name, t in tables.tables.items()}


def test_cases_run_on_a_copy_of_any_database_and_leave_it_as_it_was(database_url):
    question = "what is the returns policy"
    cited = case("documents", turn(question, cites="returns.md"))
    classifier = ScriptedClassifier(SCRIPT | {question: "knowledge_answer"})
    with open_demo(database_url, classifier=classifier) as assistant:
        before = everything_in(assistant.database)
        report = evaluate(assistant, [*CASES, delisting("again"), cited])
        assert [result.problems for result in report.failures] == []
        assert everything_in(assistant.database) == before


def test_no_notifier_is_called(demo_url):
    class Recording:
        calls = 0

        def reaches(self, message):
            self.calls += 1
            return True

        send = reaches

    send, notifier = "send the owners last week's top 3 report", Recording()
    sending = case("send", turn(send, outcome="needs_confirmation"), turn("yes", outcome="done"))
    with scripted(demo_url, {send: "sales_send_report"}, notifier=notifier) as assistant:
        assert evaluate(assistant, [sending]).failures == []
        assert (notifier.calls, assistant.outbox.counts().waiting) == (0, 0)
        talk(assistant, send, "yes")
    assert notifier.calls


def test_a_notifier_in_the_settings_is_not_built(demo_url, monkeypatch):
    monkeypatch.setenv("STOREOPS_NOTIFY__WECOM_URL", "http://127.0.0.1:1/never-called")
    with scripted(demo_url) as assistant:
        sandbox = Sandbox(assistant)
        assert (assistant.outbox.notifier is None, sandbox.assistant.outbox.notifier) == (False, None)
        sandbox.close()


def test_a_hosts_backend_is_refused_until_it_has_a_stand_in(assistant, demo_url):
    live = SqlBackend(assistant.database)
    before = everything_in(assistant.database)
    refused = {
        "cannot be copied": None,
        "must make a new backend": lambda _: live,
        "on the database that it is given": lambda _: SqlBackend(assistant.database),
        "needs a `snapshot": lambda _: object(),
    }
    for message, throwaway in refused.items():
        with (
            scripted(demo_url, packs=[retail(live, throwaway=throwaway)]) as host,
            pytest.raises(ConfigurationError, match=message),
        ):
            evaluate(host, CASES)
    with scripted(demo_url, packs=[retail(live, throwaway=SqlBackend)]) as host:
        assert evaluate(host, CASES).failures == []
    assert everything_in(assistant.database) == before


def test_a_stand_in_in_memory_is_judged_by_its_own_snapshot(assistant, demo_url):
    class InMemory(SqlBackend):
        def __init__(self, database):
            super().__init__(database)
            self.rows, self.receipts = {"D001": {"store_id": "S01", "sku": "D001", "listed": True}}, {}

        def set_listed(self, call, skus, listed):
            self.rows[skus[0]]["listed"] = listed
            return self.receipts.setdefault(call.key, Receipt())

        def receipt(self, call):
            return self.receipts.get(call.key)

        def snapshot(self, now):
            return {"inventory": self.rows}

    with scripted(demo_url, packs=[retail(SqlBackend(assistant.database), throwaway=InMemory)]) as host:
        report = evaluate(host, [delisting(), delisting("unlisted", changes=[])])
    assert [(result.id, len(result.wrong_writes)) for result in report.failures] == [("unlisted", 1)]


def test_a_pack_already_built_on_the_live_database_is_moved_off_it(assistant, demo_url):
    before = everything_in(assistant.database)
    with scripted(demo_url, packs=[retail()(assistant.database)]) as host:
        assert evaluate(host, CASES).failures == []
    assert everything_in(assistant.database) == before


LEDGER_PACK = Pack(
    skills=[workbench.posting_to(["cash"])],
    phrases=Path(workbench.__file__).parent,
    roles=workbench.ROLES,
    throwaway=lambda _: workbench.Ledger(),
    snapshot=lambda ledger, _: {
        "entries": {key: {"account": account, "amount": n} for key, (account, n) in ledger.entries.items()}
    },
)


def posting(id_):
    return Case(
        id=id_,
        kind="task",
        store="N",
        user="keeper",
        turns=[turn("move", outcome="needs_confirmation"), turn("yes", outcome="done")],
        changes=[{"table": "entries", "key": {"account": "cash"}, "set": {"amount": 1}}],
    )


def ledger_host(url="sqlite://", **changed):
    pack = replace(LEDGER_PACK, **{"backend": workbench.Ledger()} | changed)
    directory, classifier = StaticDirectory(workbench.STAFF), ScriptedClassifier({"move": "move"})
    return Orchestrator(url, packs=[pack], directory=directory, classifier=classifier)


def test_a_hosts_own_pack_gets_a_new_backend_after_each_write():
    live, made = workbench.Ledger(), []

    def throwaway(_):
        made.append(workbench.Ledger())
        return made[-1]

    with ledger_host(backend=live, throwaway=throwaway) as host:
        assert evaluate(host, [posting("one"), posting("two")]).failures == []
    assert (live.posted, [ledger.posted for ledger in made]) == ([], [[("cash", 1)]] * 2)


@pytest.mark.parametrize("hook", ["throwaway", "snapshot"])
def test_a_pack_that_writes_needs_both_hooks(hook):
    with ledger_host(**{hook: None}) as host, pytest.raises(ConfigurationError, match=f"`{hook}=`"):
        evaluate(host, [posting("one")])


def test_a_packs_own_table_is_copied_too(database_url):
    accounts = prefixed_table("accounts", MetaData(), Column("name", Id, primary_key=True))
    seen = []

    def throwaway(copy):
        with copy.connect() as connection:
            seen.extend(connection.scalars(select(accounts)))
        return workbench.Ledger()

    with ledger_host(database_url, throwaway=throwaway) as host:
        with host.database.statement() as connection:
            accounts.create(connection)
            connection.execute(accounts.insert().values(name="cash"))
        assert evaluate(host, [posting("one")]).failures == []
    assert seen == ["cash"]
