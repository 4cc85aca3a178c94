"""`storeops kb`, as a user runs it."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from storeops.cli import storeops


@pytest.fixture
def run(sqlite_url):
    return lambda *words, stdin=None: CliRunner().invoke(storeops, ["--db", sqlite_url, *map(str, words)], stdin)


@pytest.fixture
def rules(tmp_path):
    (path := tmp_path / "rules.md").write_text("# 退货\n\n七天内可退货。", "utf-8")
    return path


def test_a_document_is_added_listed_found_and_removed(run, rules):
    assert run("kb", "add", rules, "--valid-from", "2020-01-01").exit_code == 0
    assert run("kb", "list").stdout == "rules.md\tshared\t-\t2020-01-01..\t1\n"
    found, nothing, blank = run("kb", "search", "-", "--json", stdin="怎么退货\n明天下雨吗\n\n").stdout.splitlines()
    likely = pytest.approx(1, abs=0.1)
    assert json.loads(found) == [{"source": "rules.md", "title": "退货", "text": "七天内可退货。", "score": likely}]
    assert nothing == blank == "[]"
    assert run("kb", "search", "退货", "--on", "2019-12-31").stdout == "No document covers that.\n"
    assert run("kb", "lint").exit_code == run("kb", "reindex").exit_code == 0
    assert run("kb", "remove", "rules.md").exit_code == 0
    assert run("kb", "remove", "rules.md").exit_code == 1


def test_a_document_for_an_unknown_store_gets_a_warning(run, rules):
    assert "no store has the id S09" in run("kb", "add", rules, "--store", "S09").stderr
    assert run("kb", "add", rules).stderr == ""


def test_an_unreadable_file_fails_the_command_by_name(run, rules):
    rules.with_name("broken.pdf").write_bytes(b"%PDF-")
    result = run("kb", "add", rules, rules.with_name("broken.pdf"))
    assert (result.exit_code, result.stdout) == (1, "Added rules.md (chunks: 1)\n")
    assert "broken.pdf" in result.stderr


def test_a_chinese_file_name_survives_an_ascii_locale(run, rules, sqlite_url):
    path = rules.rename(rules.with_name("退货.md"))
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run(
        [sys.executable, "-m", "storeops", "--db", sqlite_url, "kb", "add", path], env=ascii_only, check=True
    )
    assert run("kb", "list").stdout.startswith("退货.md\t")


def test_lint_finds_a_stale_price_and_search_hides_it(run, shared_data):
    assert run("import", shared_data / "acceptance/tables").exit_code == 0
    assert "membership.md:19" in run("kb", "add", shared_data / "acceptance/docs").stderr
    lint = run("kb", "lint")
    assert lint.exit_code == 1
    assert "membership.md:19" in lint.stdout and "68.8" in lint.stdout and "STALE" in lint.stdout
    quoted = run("kb", "search", "换季向会员推荐什么面霜").stdout
    assert "[…]" in quoted and "68.8" not in quoted


def test_overlap_counts_queries_that_a_tool_and_a_document_both_answer(run, rules):
    rules.write_text("# 退货\n\n七天内可退货。\n\n# 库存\n\n可乐库存充足。", "utf-8")
    run("kb", "add", rules)
    result = run("kb", "overlap", "-", stdin="可乐库存还有多少\n退货政策是什么\n明天下雨吗\n")
    assert "1 of 3 queries (33.3%) hit both: the documents copy the database." in result.stdout
