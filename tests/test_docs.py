"""The manual's examples run, import only public names, and its links lead somewhere.

A page's ```python blocks run in order, as one module, in a folder that holds the demo store.
One marked ```python notest is only parsed. A block marked title="PATH" is first written to that file.
"""

import os
import re
import shutil
import sys
from pathlib import Path
from types import ModuleType
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from storeops import Orchestrator
from storeops.core.machine import diagram
from storeops_skills import retail
from storeops_skills.demo import load_demo
from tests.public_names import private_imports
from tests.stores import talk

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("docs/examples/*.md")])
OLD_PAGES = sorted(ROOT.glob("tests/release/0.1.0-manual/*.md"))


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def blocks_of(page):
    return [token for token in tokens_of(page) if token.type == "fence"]


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture(scope="session")
def todays_demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("docs") / "storeops.db"
    with Orchestrator(f"sqlite:///{path}", packs=[retail()]) as assistant:
        load_demo(assistant)
    return path


@pytest.fixture
def script(todays_demo, tmp_path, monkeypatch):
    """The namespace of a script run beside the demo store, with no settings in its environment."""
    shutil.copy(todays_demo, tmp_path)
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("STOREOPS_")]:
        monkeypatch.delenv(name)
    module = ModuleType("manual")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    yield vars(module)
    for value in vars(module).values():
        if isinstance(value, Orchestrator):
            value.close()


@each_of([page for page in [*PAGES, *OLD_PAGES] if any(block.info == "python" for block in blocks_of(page))])
def test_the_examples_run(page, script):
    for block in blocks_of(page):
        if title := re.search(r'title="(.+)"', block.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(block.content, "utf-8")
    for block in blocks_of(page):
        if block.info == "python":
            # Padded, so that a traceback gives the page's own line numbers.
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), script)


@each_of(PAGES)
def test_the_examples_import_public_names_only(page):
    sources = [block.content for block in blocks_of(page) if block.info.startswith("python")]

    assert [name for source in sources for name in private_imports(source)] == []


@each_of(PAGES)
def test_relative_links_resolve(page):
    inline = [child for token in tokens_of(page) for child in token.children or ()]
    links = [urlsplit(link) for child in inline if (link := child.attrs.get("href") or child.attrs.get("src"))]

    assert [link.geturl() for link in links if not link.scheme and not leads_somewhere(page, link)] == []


def leads_somewhere(page, link):
    target = page.parent / unquote(link.path) if link.path else page
    if not target.exists():
        return False
    return not link.fragment or target.suffix != ".md" or unquote(link.fragment) in anchors_of(target)


def anchors_of(page):
    """As GitHub makes them from headings."""
    tokens = tokens_of(page)
    headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_diagram_is_the_machines_own():
    assert [block.content.strip() for block in blocks_of(ROOT / "docs/architecture.md")] == [diagram()]


@each_of([ROOT / "README.md", ROOT / "README.zh.md"])
def test_the_opening_exchange_is_real(page, assistant):
    """A line of "…" stands for lines that were left out."""
    turns = re.findall(r"^> (.*)\n((?:[^>].*\n)+)", blocks_of(page)[0].content, re.M)

    assert len(turns) > 5
    for typed, shown in turns:
        reply = talk(assistant, typed).text + "\n"
        assert re.fullmatch(r"(?:.*\n)+".join(map(re.escape, shown.split("…\n"))), reply), reply


def test_what_to_type_reaches_its_skill_for_every_skill(assistant):
    rows = re.findall(r"^\| `(\w+)` \| (\w+) \| `(.+?)` `(.+?)` \|", (ROOT / "docs/skills.md").read_text("utf-8"), re.M)
    replies = [
        (skill, talk(assistant, text, user=role, conversation=text)) for skill, role, *both in rows for text in both
    ]

    assert {skill for skill, *_ in rows} == set(assistant._services.registry.skills)
    assert [
        r.text for skill, r in replies if r.skill != skill or r.outcome in ("denied", "failed", "needs_input")
    ] == []
