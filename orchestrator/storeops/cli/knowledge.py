"""`storeops kb`: the documents that the assistant quotes."""

import json
import sys
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import click

from storeops.cli.opening import Opener
from storeops.core.errors import InvalidInput
from storeops.knowledge.overlap import overlap as measure_overlap

Command = TypeVar("Command", bound=Callable[..., Any])

_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _store(meaning: str) -> Callable[[Command], Command]:
    return click.option("--store", "store_id", metavar="STORE", help=meaning)


def _day(flag: str, meaning: str) -> Callable[[Command], Command]:
    kind = click.DateTime(["%Y-%m-%d"])
    return click.option(flag, type=kind, callback=lambda _c, _p, value: value and value.date(), help=meaning)


@click.group()
def kb() -> None:
    """Add, search and check the documents that the assistant quotes."""


@kb.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@_store("The one store that may see them.  [default: every store]")
@click.option("--category", help="A label that searches can filter by.")
@_day("--valid-from", "The first day on which they answer.")
@_day("--valid-until", "The last day on which they answer.")
@click.pass_obj
def add(assistant: Opener, /, paths: tuple[Path, ...], **labels: Any) -> None:
    """Add files or folders, in place of documents with the same name, store and first day."""
    report = assistant().knowledge.add(*paths, **labels)
    for document in report.added:
        click.echo(f"Added {document.source} (chunks: {document.chunks})")
    for name in report.skipped:
        click.echo(f"Skipped {name}: not a supported kind of file.", err=True)
    for finding in report.warnings:
        click.echo(f"Warning: {finding}. Quotations leave this figure out.", err=True)
    store_id = labels["store_id"]
    if store_id and all(store.id != store_id for store in assistant().directory.stores()):
        click.echo(f"Warning: no store has the id {store_id}, so nobody can see these yet.", err=True)
    if report.failures:
        raise InvalidInput("\n".join(report.failures))


@kb.command("list")
@_store("Only this store's documents and the shared ones.")
@_as_json
@click.pass_obj
def list_(assistant: Opener, store_id: str | None, as_json: bool) -> None:
    """List the documents: name, store, category, valid days and chunks."""
    documents = assistant().knowledge.documents(store_id)
    if as_json:
        _print_json(document.model_dump(mode="json") for document in documents)
        return
    for each in documents:
        days = f"{each.valid_from or ''}..{each.valid_until or ''}" if each.valid_from or each.valid_until else "always"
        click.echo(f"{each.source}\t{each.store_id or 'shared'}\t{each.category or '-'}\t{days}\t{each.chunks}")
    if not documents:
        click.echo("There are no documents. Add some with `storeops kb add`.", err=True)


@kb.command()
@click.argument("source")
@_store("The store that it was added for.")
@_day("--valid-from", "Only the version with this first day.  [default: every version]")
@click.pass_obj
def remove(assistant: Opener, source: str, store_id: str | None, valid_from: date | None) -> None:
    """Remove the document with this file name."""
    assistant().knowledge.remove(source, store_id, valid_from=valid_from)
    click.echo(f"Removed {source}")


@kb.command()
@click.argument("text")
@_store("Search this store's documents as well as the shared ones.")
@click.option("--category", help="Only documents with this label.")
@_day("--on", "Only documents valid on this day.  [default: today]")
@_as_json
@click.pass_obj
def search(
    assistant: Opener, text: str, store_id: str | None, category: str | None, on: date | None, as_json: bool
) -> None:
    """Print the passages that answer TEXT, best first. With `-`, read a query a line."""
    for query in sys.stdin if text == "-" else [text]:
        passages = assistant().knowledge.search(query.strip(), store_id=store_id, today=on, category=category)
        if as_json:
            _print_json(passage.model_dump(exclude={"coverage"}) for passage in passages)
        else:
            shown = (f"{each.source}: {each.title} ({each.score:.2f})\n{each.text}\n" for each in passages)
            click.echo("\n".join(shown) or "No document covers that.")


@kb.command()
@_store("Only this store's documents and the shared ones, against this store's data.")
@_as_json
@click.pass_obj
def lint(assistant: Opener, store_id: str | None, as_json: bool) -> None:
    """List figures that belong to live data, such as prices. Exits 1 if there are any."""
    findings = assistant().knowledge.lint(store_id)
    if as_json:
        _print_json(finding.model_dump() for finding in findings)
    else:
        click.echo("\n".join(map(str, findings)) or "No document repeats live data.")
    if findings:
        sys.exit(1)


@kb.command()
@click.argument("queries", type=click.File("rb"))
@_store("Ask as this store.")
@click.pass_obj
def overlap(assistant: Opener, queries: BinaryIO, store_id: str | None) -> None:
    """Give the share of QUERIES (a file, one a line) that hit both a tool and a document."""
    try:
        lines = [line.strip() for line in queries.read().decode("utf-8-sig").splitlines() if line.strip()]
    except UnicodeDecodeError:
        raise InvalidInput(f"{queries.name} is not UTF-8. Save it as UTF-8.") from None
    found = measure_overlap(lines, assistant().knowledge, lambda text: assistant().classify(text, store_id), store_id)
    for each in found.both:
        click.echo(f"{each.query}\t{each.skill}\t{each.source}")
    click.echo(f"{len(found.both)} of {found.queries} queries ({found.share:.1%}) hit both: {found.verdict}.")


@kb.command()
@click.pass_obj
def reindex(assistant: Opener) -> None:
    """Cut and embed the stored documents again, after a change of model or chunk size."""
    click.echo(f"Documents reindexed: {assistant().knowledge.reindex()}")


def _print_json(items: Iterable[dict[str, Any]]) -> None:
    click.echo(json.dumps(list(items), ensure_ascii=False))
