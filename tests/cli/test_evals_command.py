"""`storeops eval`, as a user runs it."""

import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from storeops.cli import storeops

MARKUP = "<script>alert(1)</script>\x1b[2J"


def line(id_, say="how many D001 in stock", **expect):
    turns = [{"say": say, "expect": expect or {"outcome": "answered", "skill": "inventory_query_stock"}}]
    return json.dumps({"id": id_, "kind": "intent", "store": "S01", "user": "clerk", "turns": turns})


def write(name, *lines):
    Path(name).write_text("\n".join(lines), "utf-8")


@pytest.fixture
def run(demo_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("good.jsonl", line("a"), "", line("b"))
    write("half.jsonl", line("a"), line("b", skill="sales_query"))
    return lambda words: CliRunner().invoke(storeops, ["--db", demo_url, "eval", *words.split()])


@pytest.mark.parametrize(
    ("words", "status", "printed"),
    [
        ("good.jsonl --replay", 0, "2 of 2 cases pass (100.0%), 0 wrong writes"),
        ("half.jsonl", 1, "skill inventory_query_stock, not sales_query"),
        ("half.jsonl --only inventory_query_stock", 0, "1 of 1 cases pass"),
        ("half.jsonl --at-least 0.5 --at-most tokens=0", 0, "1 of 2 cases pass"),
        ("half.jsonl --at-least intent_accuracy=0.6", 1, "intent_accuracy is 0.5, and must be at least 0.6"),
        ("good.jsonl --at-most no_model_share=0.5", 1, "no_model_share is 1, and must be at most 0.5"),
        ("good.jsonl --at-least error_recovery=0.9", 1, "no case measures it"),
        ("good.jsonl --at-least speed=1", 1, "No metric is named speed"),
        ("good.jsonl --at-least nan", 2, "is not like 0.95"),
        ("good.jsonl --only nothing", 1, "no case to run"),
        ("good.jsonl half.jsonl", 1, "the id a is taken by good.jsonl, line 1"),
        ("good.jsonl --baseline half.jsonl", 1, "half.jsonl is not a report"),
        ("good.jsonl --json good.jsonl", 1, "would overwrite the cases"),
        ("good.jsonl --html nowhere/page.html", 1, "There is no folder nowhere"),
    ],
)
def test_the_exit_status_and_its_reason(run, words, status, printed):
    result = run(words)
    assert printed in result.output
    assert result.exit_code == status


@pytest.mark.parametrize(
    ("bad", "printed"),
    [
        ("{", "Invalid JSON"),
        ("[]", "should be an object"),
        (line("x", outcom="done"), "turns.0.expect.outcom: Extra inputs"),
        (line("x", outcome="finished"), "turns.0.expect.outcome.0"),
        (line("x", outcome=[]), "at least 1 item"),
        (line(" x"), "id: Value error"),
        (line("x", says=[]).replace('"says": []', ""), "must expect something"),
        (line("x").replace('"say"', '"faults": {"model": "rejected"}, "say"'), "error or timeout"),
    ],
)
def test_a_malformed_case_is_refused_with_its_line(run, bad, printed):
    write("bad.jsonl", line("a"), bad)
    result = run("bad.jsonl")
    assert result.exit_code == 1
    assert "bad.jsonl, line 2" in result.stderr
    assert printed in result.stderr


def test_a_baseline_fails_only_what_passed_before(run):
    run("good.jsonl --json good.json")
    run("half.jsonl --json half.json")
    worse = run("half.jsonl --baseline good.json --html page.html")
    assert (worse.exit_code, "REGRESSED: b" in worse.stdout) == (1, True)
    assert ["intent_accuracy", "100.0%", "→", "50.0%"] in [row.split() for row in worse.stdout.splitlines()]
    assert "Regressed: b" in Path("page.html").read_text("utf-8")
    assert run("half.jsonl --baseline half.json").exit_code == 0

    write("more.jsonl", line("hard", outcome="done"))
    better = run("good.jsonl more.jsonl --baseline half.json --json -")
    since = json.loads(better.stdout)["baseline"]
    assert (better.exit_code, since["fixed"], since["added"], since["regressed"]) == (0, ["b"], ["hard"], [])
    assert "none of these cases" in run("more.jsonl --baseline half.json").stderr


def test_the_page_has_a_confusion_matrix_and_keeps_text_as_text(run, assistant):
    write("odd.jsonl", line("odd", MARKUP, outcome="done"))
    result = run("half.jsonl odd.jsonl --html page.html --save")
    assert "\x1b" not in result.output
    assert "\\x1b[2J" in result.output
    html = Path("page.html").read_text("utf-8")
    page = BeautifulSoup(html, "html.parser")
    assert [[cell.text for cell in row.select("th, td")] for row in page.select("#confusion tr")] == [
        ["", "inventory_query_stock", "sales_query"],
        ["inventory_query_stock", "1", ""],
        ["sales_query", "1", ""],
    ]
    assert (page.select("script"), MARKUP in page.text) == ([], True)
    (saved,) = assistant.feedback.reports()
    assert (saved.title, saved.cases, saved.passed) == ("half.jsonl, odd.jsonl", 3, 1)
    assert assistant.feedback.report_html(saved.id) == html.removesuffix("\n")
