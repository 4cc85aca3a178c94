"""What is particular to the index in PostgreSQL. The other tests of this folder run on it too."""

from datetime import date

import pytest

from storeops.core.errors import ConfigurationError
from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge import loading
from storeops.knowledge.base import KnowledgeBase
from storeops.knowledge.pgvector import index
from storeops.knowledge.terms import term
from tests.benchmarks.knowledge_scale import Generated
from tests.benchmarks.question_sets import knowledge_of, shop
from tests.knowledge.test_base import PARCELS, base, texts


@pytest.mark.parametrize("name", ["forecourt_en", "bakery_zh"])
def test_both_indexes_give_the_same_answers(pgvector_url, name):
    files, cases = shop(name)

    def answers(**options):
        with knowledge_of(files, **options) as knowledge:
            return [texts(knowledge, case.query) for case in cases]

    embedded = answers()
    assert any(embedded)
    assert answers(url=pgvector_url, index="pgvector") == embedded


def test_what_a_worker_with_the_embedded_index_stores_is_indexed_at_the_next_search(with_pgvector, monkeypatch):
    monkeypatch.delattr(loading, "Loaded")  # So nothing can be loaded into memory.
    writer, reader = KnowledgeBase(with_pgvector, KnowledgeSettings()), base(with_pgvector)
    for days in (b"5", b"9"):
        writer.add_bytes("a.md", PARCELS.replace(b"5", days))
        assert texts(reader, "parcels") == [f"Uncollected parcels are held for {days.decode()} days."]
    writer.remove("a.md")
    assert texts(reader, "parcels") == []
    with with_pgvector.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM storeops_kb_terms").scalar() == 0


def test_a_version_that_comes_during_a_search_hides_the_old_one(with_pgvector):
    knowledge, asked = base(with_pgvector), ({term("parcels"): 1.0}, {term("parcels"): 1}, None)
    knowledge.add_bytes("a.md", PARCELS)
    under_way = knowledge._collection("", "S01", date.today(), None)
    knowledge.add_bytes("a.md", b"Parcels wait a week.", store_id="S01")
    assert [each.chunk.text for each in under_way.recall(*asked)] == ["Parcels wait a week."]


def test_the_graph_finds_a_stores_few_chunks_among_another_stores_many(with_pgvector, monkeypatch):
    monkeypatch.setattr(index, "_COMPARED_WHOLE", 0)
    monkeypatch.setattr(index.queries, "GRAPH_SEARCH", index.queries.GRAPH_SEARCH + "; SET LOCAL enable_sort = off")
    generated = Generated(16)
    knowledge = KnowledgeBase(with_pgvector, KnowledgeSettings(index="pgvector"), generated)
    for store_id, numbers in (("S02", range(1000)), ("S01", range(1000, 1020))):
        knowledge.add_bytes("a.md", "".join(f"# {n}\n\nText.\n\n" for n in numbers).encode(), store_id=store_id)
    asked = generated.vector(7)
    found = knowledge._collection("", "S01", None, None).recall({}, {}, asked)
    nearest = sorted(range(1000, 1020), key=lambda number: -generated.vector(number) @ asked)
    assert [int(each.chunk.title) for each in found][:3] == nearest[:3]


def test_in_a_large_base_a_common_term_is_estimated_and_a_rare_one_counted(with_pgvector, monkeypatch, tmp_path):
    monkeypatch.setattr(index, "_COUNTED_WHOLE", 0)
    for number in range(100):
        (tmp_path / f"{number}.md").write_text("Parcels and ferrets." if number < 3 else "Parcels.")
    knowledge = base(with_pgvector)
    knowledge.add(tmp_path)
    counts = knowledge._collection("", None, None, None).frequencies(map(term, ("ferrets", "parcels", "otters")))
    rare, common, absent = counts.values()
    assert (rare, absent) == (3, 0)
    assert 40 < common <= 100


def test_another_database_is_refused_by_name(sqlite):
    with pytest.raises(ConfigurationError, match="needs PostgreSQL"):
        KnowledgeBase(sqlite, KnowledgeSettings(index="pgvector"))
