"""`storeops audit`: reading the log, and proving that it is whole."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, Unpack

import click
from pydantic import ValidationError
from pydantic_core import to_json

from storeops.audit.checkpoint import Checkpoint
from storeops.audit.elasticsearch import BULK_BYTES, write_files
from storeops.audit.export import FORMATS
from storeops.audit.search import Filters
from storeops.audit.timeline import printable, summary_line, timeline
from storeops.cli.opening import Opener
from storeops.core.errors import InvalidInput
from storeops.core.reply import Outcome

Command = TypeVar("Command", bound=Callable[..., Any])

_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _moment(flag: str, meaning: str, *, required: bool = False) -> Callable[[Command], Command]:
    help_ = f"{meaning} An ISO date or time, in UTC unless it names a zone."
    return click.option(flag, type=datetime.fromisoformat, metavar="TIME", required=required, help=help_)


def _filters(command: Command) -> Command:
    options = [
        click.option("--user", "user_id", metavar="USER"),
        click.option(
            "--store",
            "store_ids",
            metavar="STORE",
            multiple=True,
            callback=lambda _c, _p, stores: stores or None,
            help="May be repeated.",
        ),
        click.option("--skill", help="A skill, or the name of a note such as `import`."),
        click.option("--sku", "--subject", "subject", metavar="ID", help="What the turn was about."),
        click.option("--outcome", type=click.Choice([outcome.value for outcome in Outcome])),
        _moment("--since", "Logged at or after."),
        _moment("--until", "Logged before."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.group()
def audit() -> None:
    """Search, replay, export and verify the log."""


@audit.command()
@click.argument("turn_id", metavar="TURN")
@_as_json
@click.pass_obj
def show(assistant: Opener, turn_id: str, as_json: bool) -> None:
    """Show one turn from its words to its reply."""
    record = assistant().audit.show(turn_id)
    if record is None:
        raise InvalidInput(f"The log has no turn {turn_id}. `storeops audit search` lists turns.")
    click.echo(record.model_dump_json() if as_json else timeline(record))


@audit.command()
@_filters
@click.option("--limit", default=50, show_default=True, help="Turns on a page.")
@click.option("--cursor", help="Where the last page ended.")
@_as_json
@click.pass_obj
def search(assistant: Opener, /, limit: int, cursor: str | None, as_json: bool, **filters: Unpack[Filters]) -> None:
    """List turns, newest first."""
    page = assistant().audit.search(limit=limit, cursor=cursor, **filters)
    if as_json:
        click.echo(page.model_dump_json())
        return
    for turn in page.items:
        click.echo(summary_line(turn))
    if page.cursor:
        click.echo(f"There are more: add --cursor {page.cursor}", err=True)
    elif not page.items:
        click.echo("No turn matches.", err=True)


@audit.command()
@click.argument("turn_id", metavar="TURN")
@_as_json
@click.pass_context
def replay(context: click.Context, turn_id: str, as_json: bool) -> None:
    """Run a turn again from its record, calling and writing nothing. Exits 1 if it comes out differently."""
    result = context.obj().audit.replay(turn_id)
    if as_json:
        click.echo(result.model_dump_json())
    else:
        click.echo(f"Turn {turn_id} replays {'identically' if result.same else 'differently'}.")
        if result.recorded_by and not result.same:
            click.echo(f"An earlier release, {result.recorded_by}, recorded it. Today's skills part from it here:")
        for difference in result.differences:
            click.echo(difference.what)
            click.echo(printable(f"  recorded: {to_json(difference.recorded).decode()}"))
            click.echo(printable(f"  replayed: {to_json(difference.replayed).decode()}"))
    context.exit(0 if result.same else 1)


@audit.command()
@click.option("--format", "format_", type=click.Choice(list(FORMATS)), default="jsonl", show_default=True)
@click.option(
    "--to", "folder", type=Path, metavar="FOLDER", help="For Elasticsearch: write its mapping and bulk files."
)
@click.option("--max-bytes", type=click.IntRange(1), default=BULK_BYTES, show_default=True, help="In a bulk file.")
@_filters
@click.pass_obj
def export(assistant: Opener, /, format_: str, folder: Path | None, max_bytes: int, **filters: Unpack[Filters]) -> None:
    """Print whole records, oldest first."""
    if folder and format_ != "elasticsearch":
        raise click.UsageError("--to needs --format elasticsearch.")
    lines = assistant().audit.export(format_, filters)
    for line in write_files(lines, folder, max_bytes) if folder else lines:
        click.echo(line)


@audit.command()
@click.pass_obj
def checkpoint(assistant: Opener) -> None:
    """Print each conversation's head and length, signed. Keep it away from the database."""
    click.echo(assistant().audit.checkpoint().model_dump_json())


@audit.command()
@click.option("--checkpoint", "file", type=click.File("rb"), help="What `audit checkpoint` printed earlier.")
@_as_json
@click.pass_context
def verify(context: click.Context, file: BinaryIO | None, as_json: bool) -> None:
    """Check every record. Exits 1 if the log was altered."""
    try:
        earlier = Checkpoint.model_validate_json(file.read()) if file else None
    except ValidationError:
        raise InvalidInput("That file is not a checkpoint. `storeops audit checkpoint` prints one.") from None
    result = context.obj().audit.verify(earlier)
    if as_json:
        click.echo(result.model_dump_json())
    elif result.ok:
        click.echo("\n".join([f"The log verifies. Records: {result.records}.", *result.caveats]))
    else:
        click.echo(printable(f"The log does not verify. {result.problem}"))
    context.exit(0 if result.ok else 1)


@audit.command()
@_moment("--before", "Delete what was logged before this.", required=True)
@click.pass_obj
def prune(assistant: Opener, before: datetime) -> None:
    """Delete old records for good, leaving signed tombstones so that the rest still verifies."""
    click.echo(f"Records pruned: {assistant().audit.prune(before)}.")


@audit.command()
@click.pass_obj
def seal(assistant: Opener) -> None:
    """Vouch with the key for the records that were logged without one, as they now stand."""
    click.echo(f"Chains sealed: {assistant().audit.seal()}.")
