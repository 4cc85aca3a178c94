"""Documents with labelled questions, for measuring the knowledge base and for training its judgement."""

import json
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge import readers
from storeops.knowledge.base import KnowledgeBase
from storeops.knowledge.chunking import TITLE_SEPARATOR, chunks_of
from storeops.storage.database import Database
from storeops.storage.migrate import ensure_current
from storeops_skills.demo import DOCUMENTS

SHOPS = Path(__file__).parent / "shops"


class Case(NamedTuple):
    query: str
    sections: frozenset[tuple[str, str]]
    """The file and the headings of each section that answers it; none if the documents do not cover it."""
    answer: str = ""


class QuestionSet(NamedTuple):
    files: dict[str, str]
    cases: list[Case]


def shop_names(folder=SHOPS):
    return sorted(path.stem for path in folder.glob("*.tsv"))


def shop(name, folder=SHOPS):
    """NAME/*.md, and NAME.tsv: a question, a tab, and its answer's heading, a phrase of the answer, or `-`."""
    paths = DOCUMENTS if name == "demo" else sorted((folder / name).glob("*.md"))
    files = {path.name: path.read_text("utf-8") for path in paths}
    chunks = [(source, chunk) for source, text in files.items() for chunk in _chunks(source, text)]
    cases = []
    for line in filter(None, (folder / f"{name}.tsv").read_text("utf-8").splitlines()):
        query, label = (each.strip() for each in line.split("\t"))
        headed = {(source, chunk.title) for source, chunk in chunks if label in chunk.title.split(TITLE_SEPARATOR)}
        phrased = {(source, chunk.title) for source, chunk in chunks if label != "-" and label in chunk.text}
        assert headed or phrased or label == "-", f"{name} has no {label!r}"
        cases.append(Case(query, frozenset(headed or phrased), "" if headed else label))
    return QuestionSet(files, cases)


def public(folder, left_out=lambda passage_id: False, asked=lambda row: True):
    """A public set, with a file for each passage."""
    files = {
        f"{row['id']}.md": f"# {row['title']}\n\n{row['text']}" if row["title"] else row["text"]
        for row in _lines(folder / "corpus.jsonl")
        if not left_out(row["id"])
    }
    cases = []
    for row in filter(asked, _lines(folder / "queries.jsonl")):
        sources = {f"{each}.md" for each in row["relevant"]} & files.keys()
        sections = {(source, chunk.title or source) for source in sources for chunk in _chunks(source, files[source])}
        cases.append(Case(row["query"], frozenset(sections), row.get("answer", "")))
    return QuestionSet(files, cases)


def xquad(data, offset, part=None):
    """Without every fourth article, counting from `offset`. The "dev" part asks of the first 24, "test" of the rest."""

    def article(passage_id):
        return int(passage_id.split("-")[0])

    def asked(row):
        return part in (None, "dev" if article(row["relevant"][0]) < 24 else "test")

    return public(data / "retrieval/xquad_zh", lambda passage_id: article(passage_id) % 4 == offset, asked)


def sharc(data, offset=None, part=None):
    """Without every fourth rule, counting from `offset`, if there is one."""
    folder = data / "retrieval/or_sharc"
    return public(folder, lambda rule: int(rule) % 4 == offset, lambda row: part in (None, row["split"]))


@contextmanager
def knowledge_of(files, embedder=None, url="sqlite://", **settings):
    database = Database(url)
    ensure_current(database)
    knowledge = KnowledgeBase(database, KnowledgeSettings(**settings), embedder)
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, "utf-8")
        assert not knowledge.add(folder).failures
    try:
        yield knowledge
    finally:
        database.close()


def _chunks(source, text):
    settings = KnowledgeSettings()
    return chunks_of(readers.read(source, text.encode()), settings.chunk_size, settings.chunk_overlap)


def _lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
