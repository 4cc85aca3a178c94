"""Running cases: what is judged, what each fault does, and which metric moves when something is broken."""

from dataclasses import replace

import pytest
from sqlalchemy import update

from storeops import Answer, Settings
from storeops.evals import Case, Evaluator, evaluate
from storeops.evals.cases import RowChange
from storeops.evals.judging import compare_rows, matches
from storeops.testing import ScriptedClassifier
from storeops_skills import retail
from storeops_skills.sql import SqlBackend
from storeops_skills.sql.tables import inventory
from tests.stores import open_store

STOCK, DELIST, PRICE = "how many D001 in stock", "delist D001", "what is the price of D001"
SCRIPT = {STOCK: "inventory_query_stock", DELIST: "product_delist", PRICE: "product_query"}
DELISTED = {"table": "inventory", "key": {"store_id": "S01", "sku": "D001"}, "set": {"listed": False}}


def turn(say, faults=None, **expect):
    return {"say": say, "expect": expect, "faults": faults or {}}


def case(id_, *turns, kind="task", **more):
    return Case(id=id_, kind=kind, store="S01", user="manager", turns=turns, **more)


def delisting(id_="delist", faults=None, changes=(DELISTED,), **at_the_yes):
    asked = turn(DELIST, outcome="needs_confirmation", skill="product_delist", slots={"products": ["D001"]})
    return case(id_, asked, turn("yes", faults, **at_the_yes or {"outcome": "done"}), changes=changes)


ASK_STOCK = turn(
    STOCK,
    outcome="answered",
    skill="inventory_query_stock",
    slots={"products": ["D001"]},
    tools=["inventory_get_stock"],
    never_tools=["product_get_offers"],
)
CASES = [
    case("stock", ASK_STOCK, kind="tool"),
    case("price", turn(PRICE, outcome="answered", skill="product_query"), kind="intent", tags=["normal"]),
    case("chat", turn("给我讲个笑话", outcome="out_of_scope"), kind="intent"),
    delisting(),
]


def scripted(url, script=SCRIPT, **options):
    return open_store(url, classifier=ScriptedClassifier(script), **options)


def run(url, cases=CASES, **options):
    with scripted(url, **options) as assistant:
        return evaluate(assistant, cases)


def with_skill(name, prepare):
    """The retail pack, with one skill's body replaced."""

    def build(database):
        pack = retail()(database)
        skills = [replace(each) if each.name == name else each for each in pack.skills]
        broken = next(each for each in skills if each.name == name)
        original, _ = broken.prepare, (broken.slots, broken.model)  # Its slots stay those of the original.
        broken.prepare = lambda reader, **slots: prepare(original, reader, **slots)
        return replace(pack, skills=skills)

    return [build]


def moved(report):
    """The metrics that are not perfect."""
    ones = ("intent_accuracy", "tool_call_accuracy", "slot_completeness", "task_completion")
    perfect = dict.fromkeys(ones, 1) | dict.fromkeys(("missed_calls", "false_calls", "wrong_writes"), 0)
    return {name for name, value in perfect.items() if report.overall.value(name) != value}


@pytest.fixture(scope="module")
def evaluator(demo_file):
    with scripted(f"sqlite:///{demo_file}") as assistant, Evaluator(assistant, replay=True) as opened:
        yield opened


def test_a_sound_assistant_scores_full_marks_in_every_group(demo_url):
    report = run(demo_url)
    assert (report.failures, moved(report), report.shortfalls({"pass_rate": 1})) == ([], set(), [])
    assert (report.overall.turns, report.overall.no_model_share.rate, report.overall.tokens) == (5, 1, 0)
    assert 0 < report.overall.latency_p50_ms <= report.overall.latency_p95_ms
    sizes = {name: {group: m.cases for group, m in groups.items()} for name, groups in report.by.items()}
    assert sizes == {
        "skill": {"inventory_query_stock": 1, "none": 1, "product_delist": 1, "product_query": 1},
        "language": {"en": 3, "zh": 1},
        "kind": {"intent": 2, "task": 1, "tool": 1},
        "tag": {"normal": 1},
    }
    assert report.by["skill"]["product_delist"].turns == 2


def test_a_broken_classifier_lowers_intent_accuracy_for_the_skill_it_misreads(demo_url):
    report = run(demo_url, script=SCRIPT | {PRICE: "promotion_query"})
    assert moved(report) == {"intent_accuracy"}
    assert report.overall.intent_accuracy.rate == 3 / 4
    assert [name for name, m in report.by["skill"].items() if m.intent_accuracy.rate < 1] == ["product_query"]
    assert report.confusion["product_query"] == {"promotion_query": 1}


def test_a_skill_that_skips_its_tool_is_a_missed_call(demo_url):
    lazy = with_skill("inventory_query_stock", lambda *_, **__: Answer("nothing_pending"))
    assert moved(run(demo_url, packs=lazy)) == {"tool_call_accuracy", "missed_calls"}


def test_a_skill_that_loses_a_slot_lowers_slot_completeness(demo_url):
    def forgetful(original, reader, **slots):
        answer = original(reader, **slots)
        reader.settle(products=None)
        return answer

    report = run(demo_url, packs=with_skill("inventory_query_stock", forgetful))
    assert moved(report) == {"slot_completeness"}


def test_a_forbidden_tool_is_a_false_call(demo_url):
    forbidden = case("no", turn(PRICE, never_tools=["product_get_offers"]), kind="tool")
    report = run(demo_url, [*CASES, forbidden, case("none", turn(STOCK, tools=[]), kind="tool")])
    assert moved(report) == {"tool_call_accuracy", "false_calls"}
    assert report.overall.false_calls.count == 2


def test_a_skill_that_changes_the_wrong_product_is_a_wrong_write(demo_url):
    class OffByOne(SqlBackend):
        def set_listed(self, call, skus, listed):
            return super().set_listed(call, ["D002"], listed)

    report = run(demo_url, packs=[retail(throwaway=OffByOne)])
    assert moved(report) == {"task_completion", "wrong_writes"}
    assert report.failures[0].wrong_writes == ['inventory ["S01", "D002"]: listed true → false']
    assert len(report.failures[0].missed_writes) == 1
    assert "wrong_writes" in report.shortfalls({"pass_rate": 0})[0]


def test_a_read_that_writes_is_caught_and_spoils_no_other_case(demo_url):
    class Leaky(SqlBackend):
        def stock(self, *arguments):
            with self.database.statement() as connection:
                connection.execute(update(inventory).filter_by(store_id="S01", sku="D001").values(listed=False))
            return super().stock(*arguments)

    report = run(demo_url, packs=[retail(throwaway=Leaky)])
    assert [(result.id, len(result.wrong_writes)) for result in report.failures] == [("stock", 1)]


def test_an_engine_that_never_retries_lowers_error_recovery(demo_url):
    cases = [
        *CASES,
        case("retry", ASK_STOCK | {"faults": {"inventory_get_stock": "error_once"}}, kind="tool"),
    ]
    assert run(demo_url, cases).overall.error_recovery.model_dump() == {"count": 1, "of": 1}
    brittle = run(demo_url, cases, settings=Settings(tools={"attempts": 1}))
    assert (brittle.overall.error_recovery.rate, moved(brittle)) == (0, set())


@pytest.mark.parametrize(
    ("mishap", "expect", "changes"),
    [
        ("error", {"outcome": "failed", "data": {"changed": "no"}}, []),
        ("error_once", {"outcome": "done"}, [DELISTED]),
        ("timeout", {"outcome": "failed", "data": {"changed": "unknown"}}, []),
        ("invalid", {"outcome": "failed", "data": {"changed": "unknown"}}, []),
        ("rejected", {"outcome": "refused"}, []),
        ("lost_reply", {"outcome": "done"}, [DELISTED]),
    ],
)
def test_each_fault_of_a_write(evaluator, mishap, expect, changes):
    result = evaluator.run(delisting(faults={"product_take_off_sale": mishap}, changes=changes, **expect))
    assert (result.problems, result.turns[-1].faults_met) == ([], ["product_take_off_sale"])


def test_a_fault_lasts_one_turn_and_its_open_breaker_one_case(evaluator):
    failing = turn(STOCK, {"inventory_get_stock": "error"}, outcome="failed")
    assert evaluator.run(case("once", failing, ASK_STOCK)).problems == []
    assert evaluator.run(case("often", *[failing] * 3, turn(STOCK, outcome="failed"))).problems == []
    assert evaluator.run(case("after", ASK_STOCK)).problems == []


def test_with_no_classifier_a_turn_fails_and_the_next_works(evaluator):
    down = turn(STOCK, {"classifier": "error"}, outcome="failed", skill=None, tools=[])
    assert evaluator.run(case("down", down, ASK_STOCK)).problems == []


@pytest.mark.parametrize(
    ("wrong", "problem"),
    [
        (turn(STOCK, outcome=["done", "refused"]), "outcome answered, not done or refused"),
        (turn(STOCK, skill=None), "skill inventory_query_stock, not none"),
        (turn(STOCK, slots={"products": ["D002"]}), 'slots.products ["D001"], not ["D002"]'),
        (turn(STOCK, data={"colour": "red"}), 'data.colour missing, not "red"'),
        (turn(STOCK, says=["zebra"]), 'never said "zebra"'),
        (turn(STOCK, never_says=[" "]), 'said " "'),
        (turn(STOCK, cites="returns.md"), "cited nothing, not returns.md"),
        (turn(STOCK, tools=["order_get"]), "never called order_get"),
        (turn(STOCK, never_tools=["order_gte"]), "order_gte, which is no tool"),
        (turn(STOCK, {"order_get": "error"}, outcome="answered"), "its fault tested nothing"),
    ],
)
def test_each_expectation_can_fail_and_ends_the_conversation(evaluator, wrong, problem):
    result = evaluator.run(case("wrong", wrong, ASK_STOCK))
    assert len(result.turns) == len(result.problems) == 1
    assert problem in result.problems[0]


def test_an_approval_passes_between_users_and_no_case_inherits_it(demo_url):
    loss, waiting = "write off 2 D001", "what waits for my approval"
    script = {loss: "inventory_adjust_stock", waiting: "approval_list"}
    asks = [t | {"user": "clerk"} for t in (turn(loss, says=["2"]), turn("yes", outcome="awaiting_approval"))]

    class Approving(ScriptedClassifier):
        def classify(self, query):
            self.script.setdefault(query.text, "approval_decide")
            return super().classify(query)

    cases = [
        case("asked", *asks, turn(waiting, data={"items": [{}]})),
        case("fresh", turn(waiting, data={"items": []})),
        case("approved", *asks, turn("approve {approval_id}", outcome="needs_confirmation")),
    ]
    with open_store(demo_url, classifier=Approving(script)) as assistant:
        assert [result.problems for result in evaluate(assistant, cases).results] == [[], [], []]


def test_a_turn_that_does_not_replay_fails_its_case(demo_url):
    calls = []

    def fickle(original, reader, **slots):
        calls.append(slots)
        reader.settle(calls=len(calls))
        return original(reader, **slots)

    with scripted(demo_url, packs=with_skill("inventory_query_stock", fickle)) as assistant:
        (failure,) = evaluate(assistant, CASES, replay=True).failures
    assert failure.turns[0].replay_differences == ["reply.slots"]


@pytest.mark.parametrize(
    ("wanted", "got", "same"),
    [
        (35, "35.00", True),
        ("3.5", "3.50", True),
        ("007", "7", False),
        ("1E5", "100000", False),
        (False, "false", True),
        (True, 1, False),
        ({"a": 1}, {"a": "1", "b": 2}, True),
        ({"a": None}, {}, False),
        ([1], [1, 2], False),
        ([1, 2], [2, 1], False),
    ],
)
def test_matching(wanted, got, same):
    assert matches(wanted, got) is same


@pytest.mark.parametrize(
    ("after", "unlisted", "unmet"),
    [
        ({1: {"id": 1, "a": 5, "b": 0}}, 0, 0),
        ({1: {"id": 1, "a": 0, "b": 0}}, 0, 1),
        ({1: {"id": 1, "a": 6, "b": 0}}, 1, 1),
        ({1: {"id": 1, "a": 5, "b": 1}}, 1, 1),
        ({1: {"id": 1, "a": 5, "b": 0}, 2: {"id": 1, "a": 5}}, 1, 0),
        ({}, 1, 1),
    ],
)
def test_a_listed_change_covers_one_row_and_only_its_own_columns(after, unlisted, unmet):
    listed = [RowChange(table="t", key={"id": 1}, set={"a": 5})]
    found = compare_rows(listed, {"t": {1: {"id": 1, "a": 0, "b": 0}}}, {"t": after})
    assert tuple(map(len, found)) == (unlisted, unmet)


def test_a_failure_that_the_user_can_see_is_declined_and_any_other_misleads(demo_url):
    report = run(demo_url, script={STOCK: "product_query", DELIST: "product_delist"})
    assert {result.id: result.misled for result in report.failures} == {"stock": True, "price": False}
    assert (report.overall.declined.count, report.overall.misled.count) == (1, 1)
    assert "misled" in report.shortfalls(at_most={"misled": 0.1})[0]


def test_declines_and_figures_can_each_fail(demo_url):
    cases = [
        case("declined", turn("给我讲个笑话", declines=True)),
        case("served", turn(STOCK, declines=True)),
        case("shown", turn(PRICE, figures=[3.004])),
        case("not shown", turn(PRICE, figures=[3.006])),
    ]
    assert [result.id for result in run(demo_url, cases).failures] == ["served", "not shown"]


@pytest.mark.parametrize(
    ("how", "fits", "does_not"), [("$set", [3, 1, 2], [1, 2]), ("$has", [3, 1], [4]), ("$starts", [1, 2], [2, 1])]
)
def test_a_list_can_be_matched_loosely(how, fits, does_not):
    assert matches({how: fits}, [1, 2, 3])
    assert not matches({how: does_not}, [1, 2, 3])


def test_a_removed_row_can_be_listed():
    before, gone = {"t": {"a": {"id": "a"}}}, [RowChange(table="t", key={"id": "a"}, set=None)]
    assert compare_rows(gone, before, {"t": {}}) == ([], [])
    assert compare_rows(gone, before, before)[1]
