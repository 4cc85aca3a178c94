"""Adding, searching and checking documents in real databases."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from storeops.core.errors import InvalidInput, ModelError
from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge import loading
from storeops.knowledge.base import KnowledgeBase
from storeops.knowledge.checks import Claim
from storeops.storage.database import Database
from tests.benchmarks.question_sets import knowledge_of, shop
from tests.knowledge.conftest import index_for

PARCELS = b"# Parcels\n\nUncollected parcels are held for 5 days."


def base(database, checks=(), judge=None, **settings):
    return KnowledgeBase(database, KnowledgeSettings(index=index_for(database), **settings), checks=checks, judge=judge)


def texts(knowledge, query, store_id=None, today=None, **filters):
    return [each.text for each in knowledge.search(query, store_id=store_id, today=today, **filters)]


def cream_price(text, store_id):
    live = "95" if store_id == "S02" else "89"
    for found in re.finditer(r"[\d.]+(?= 元)", text) if "面霜" in text else ():
        start, end = found.span()
        yield Claim(
            start=start,
            end=end,
            kind="price",
            subject="面霜",
            stated=found[0],
            live=live,
            stale=found[0] != live,
        )


def test_another_worker_sees_each_change_at_its_next_search(database, database_url):
    other = Database(database_url)
    writer, reader = base(database), base(other)
    assert texts(reader, "parcels") == []
    writer.add_bytes("包裹.md", PARCELS)
    assert texts(reader, "parcels") == ["Uncollected parcels are held for 5 days."]
    writer.add_bytes("包裹.md", PARCELS.replace(b"5 days", "9 days\x01 📦".encode()))
    assert texts(reader, "parcels") == ["Uncollected parcels are held for 9 days 📦."]
    writer.remove("包裹.md")
    assert texts(reader, "parcels") == []
    assert reader.documents() == []
    other.close()


def test_a_small_change_loads_only_itself_and_answers_as_a_whole_load_does(embedded, monkeypatch):
    database = embedded

    def rules(name, count):
        return "".join(f"# Rule {n}\n\nThe {name} shelf holds parcels of size {n}.\n\n" for n in range(count)).encode()

    def chunks_loaded():
        indexed.clear()
        texts(running, "parcels")
        count, fresh = len(indexed), base(database)
        for query in ("amber shelf", "coral size 1", "ivory", "ivorry", "olive size 3"):
            for store_id in (None, "S01"):
                assert sorted(texts(running, query, store_id)) == sorted(texts(fresh, query, store_id))
        return count

    indexed, running = [], base(database)
    monkeypatch.setattr(loading, "_QUICK_TO_LOAD", 10)
    monkeypatch.setattr(loading, "fields", lambda chunk, real=loading.fields: indexed.append(chunk) or real(chunk))
    for name, count in (("olive", 60), ("amber", 2), ("coral", 2)):
        running.add_bytes(f"{name}.md", rules(name, count))
    assert chunks_loaded() == 64
    running.add_bytes("amber.md", rules("ivory", 1))
    assert chunks_loaded() == 1
    assert texts(running, "amber") == [] != texts(running, "ivory")
    running.remove("coral.md")
    running.add_bytes("coral.md", rules("coral", 3), store_id="S01")
    assert chunks_loaded() == 4
    assert texts(running, "coral") == [] != texts(running, "coral", "S01")
    running.add_bytes("olive.md", rules("olive", 50))
    assert chunks_loaded() == 54


def test_workers_that_replace_one_document_at_once_leave_one_whole_version(database):
    def replace(version):
        base(database).add_bytes("a.md", f"# One\n\nParcels v{version}\n\n# Two\n\nParcels v{version}".encode())

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(replace, range(8)))
    first, second = texts(base(database), "parcels")
    assert first == second


def test_store_category_and_dates_filter_before_ranking(database):
    knowledge = base(database, recall=1)
    knowledge.add_bytes("a.md", b"# Parcels\n\nParcels, parcels.", store_id="S02")
    march = {"valid_from": date(2026, 3, 1), "valid_until": date(2026, 3, 31)}
    knowledge.add_bytes("a.md", b"In March we hold parcels for a week.", store_id="S01", category="post", **march)
    ours = ["In March we hold parcels for a week."]
    for day in march.values():
        assert texts(knowledge, "parcels", "S01", day, category="post") == ours
    assert texts(knowledge, "parcels", "S01", date(2026, 4, 1)) == []
    assert texts(knowledge, "parcels", "S01", date(2026, 2, 28)) == []
    assert texts(knowledge, "parcels", "S01", date(2026, 3, 9), category="food") == []
    assert texts(knowledge, "parcels", "s02") == texts(knowledge, "parcels", None) == []
    assert [each.store_id for each in knowledge.documents("S02")] == ["S02"]
    with pytest.raises(InvalidInput, match="no shared document"):
        knowledge.remove("a.md")


def test_an_unreadable_file_is_named_and_its_old_version_still_answers(either, tmp_path):
    knowledge = base(either, max_file_bytes=100)
    knowledge.add_bytes("parcels.md", PARCELS)
    (folder := tmp_path / "docs").mkdir()
    files = {
        "parcels.md": "包裹".encode("gbk"),
        "big.txt": b"x" * 101,
        "ok.md": b"Dogs",
        "a.png": b"",
        "~$a.docx": b"",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    report = knowledge.add(folder)
    assert [each.source for each in report.added] == ["ok.md"]
    assert [message.split()[0] for message in report.failures] == ["big.txt", "parcels.md"]
    assert report.skipped == ("a.png",)
    assert "5 days" in texts(knowledge, "parcels")[0]


def test_two_files_of_one_name_are_refused(either, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "rules.md").write_bytes(PARCELS)
    with pytest.raises(InvalidInput, match="same name"):
        base(either).add(tmp_path / "a", tmp_path / "b")


@pytest.mark.parametrize(
    "labels", [{"store_id": ""}, {"category": "x" * 200}, {"valid_from": date.max, "valid_until": date.min}]
)
def test_bad_labels_store_nothing(either, labels):
    with pytest.raises(InvalidInput):
        base(either).add_bytes("a.md", PARCELS, **labels)
    assert base(either).documents() == []


@pytest.mark.parametrize("query", ["", "？？", "\x00\ud800", "what is the", "公司有什么规定", "a" * 2000])
def test_a_question_with_no_topic_gets_nothing(either, query):
    base(either).add_bytes("a.md", "What is the rule? 公司规定如下。".encode())
    assert texts(base(either), query) == []


@pytest.mark.parametrize(
    ("word", "slip", "other_word"),
    [("sign", "sgin", "sing"), ("trial", "tiral", "trail"), ("dessert", "dessret", "desert")],
)
def test_a_slip_is_corrected_and_another_word_is_not(either, word, slip, other_word):
    knowledge = base(either)
    knowledge.add_bytes("a.md", f"Each {word} is kept in the office.".encode())
    assert texts(knowledge, slip) != []
    assert texts(knowledge, other_word) == []


def test_a_glossary_serves_its_own_store(either):
    knowledge = base(either)
    knowledge.add_bytes("a.md", b"File each goods received note by Friday.")
    knowledge.add_bytes("shop.glossary", "GRN = goods received note = 入库单".encode(), store_id="S01")
    assert texts(knowledge, "GRN", "S01") == texts(knowledge, "入库单", "S01") != []
    assert texts(knowledge, "GRN", "S02") == []


def test_a_long_passage_is_trimmed_to_the_answer_but_a_procedure_is_not(either):
    steps = [f"Switch off the lights in aisle {number} before you leave the floor." for number in range(6)]
    text = f"# Closing\n\n{' '.join(steps)} The alarm code changes monthly. Ask the manager for it."
    knowledge = base(either)
    knowledge.add_bytes("a.md", text.encode())
    assert texts(knowledge, "when does the alarm code change") == [
        "The alarm code changes monthly. Ask the manager for it."
    ]
    assert all(step in texts(knowledge, "closing procedure")[0] for step in steps)
    assert len(texts(base(either, max_characters=100), "closing procedure")[0]) <= 100


def test_an_answer_has_three_passages_at_most(either):
    base(either).add_bytes("a.md", "".join(f"# Zone {n}\n\nParcels go on shelf {n}.\n\n" for n in range(6)).encode())
    assert len(texts(base(either), "parcels")) == 3


def test_a_judge_filters_passages_and_its_failure_filters_none(either):
    def broken(question, passage):
        raise ModelError("down")

    base(either).add_bytes("a.md", b"# A\n\nParcels left.\n\n# B\n\nParcels right.")
    assert texts(base(either, judge=lambda _, passage: "right" in passage), "parcels") == ["Parcels right."]
    assert len(texts(base(either, judge=broken), "parcels")) == 2


def test_a_price_is_reported_by_line_and_never_quoted(either):
    knowledge = base(either, checks=[cream_price])
    report = knowledge.add_bytes("a.md", "# 推荐\n\n## 面霜 89 元\n\n适合干皮。\n售价 68.8 元。\n".encode())
    assert list(report.warnings) == knowledge.lint()
    assert [str(finding) for finding in report.warnings] == [
        "a.md:3: price of 面霜: 89 (live 89)",
        "a.md:6: price of 面霜: 68.8 (live 89, STALE)",
    ]
    assert [finding.claim.stale for finding in knowledge.lint("S02")] == [True, True]
    (passage,) = knowledge.search("面霜售价", store_id="S01", today=None)
    assert (passage.title, passage.text) == ("推荐 › 面霜 […] 元", "适合干皮。\n售价 […] 元。")


def test_a_search_imports_no_heavy_library(sqlite, sqlite_url):
    base(sqlite).add_bytes("a.md", PARCELS)
    script = (
        "import sys; from storeops.knowledge.base import *;"
        "assert KnowledgeBase(Database(sys.argv[1]), KnowledgeSettings())"
        ".search('parcels', store_id=None, today=None);"
        "assert not {'sklearn', 'torch', 'markdown_it'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, sqlite_url], check=True)


def test_an_index_in_several_batches_ranks_as_one(monkeypatch):
    files, cases = shop("hardware_en")

    def results():
        with knowledge_of(files) as knowledge:
            return [knowledge.search(case.query, store_id=None, today=None) for case in cases]

    whole = results()
    monkeypatch.setattr("storeops.knowledge.postings._TEXTS_IN_A_BATCH", 4)
    assert results() == whole


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("how long do refunds take to reach the customer", "3 working days"),
        ("退款几天能到账", "3 个工作日"),
        ("早班得提前多久到", "20 分钟"),
        ("等我问下店长", None),
        ("let me ask the manager", None),
    ],
)
def test_the_kind_of_figure_asked_for_counts_and_a_role_alone_does_not(assistant, query, answer):
    found = texts(assistant.knowledge, query)
    assert answer in found[0] if answer else found == []


def test_a_word_in_passing_answers_a_question_or_a_keyword_and_no_remark(either):
    knowledge = base(either)
    knowledge.add_bytes("a.md", "# Keys\n\nThe forklift key is in the office.\n\n# 钥匙\n\n叉车钥匙在办公室。".encode())
    assert all(texts(knowledge, asked) for asked in ("forklift", "where is the forklift", "叉车", "叉车在哪"))
    assert not any(texts(knowledge, said) for said in ("I was on the forklift", "我去看看叉车"))


@pytest.mark.parametrize(
    ("written", "asked"),
    [("换班须提前申请。", "能换几次班"), ("The meal allowance is paid weekly.", "what allowance do I get")],
)
def test_a_topic_is_found_when_split_or_when_it_shares_a_weak_words_stem(either, written, asked):
    base(either).add_bytes("a.md", written.encode())
    assert texts(base(either), asked) == [written]
