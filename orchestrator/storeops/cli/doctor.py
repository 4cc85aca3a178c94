"""`storeops doctor`: checks each thing that the assistant relies on, and says what to fix."""

from collections.abc import Callable
from functools import partial

import click

from storeops.cli.opening import Opener
from storeops.core.errors import StoreOpsError
from storeops.core.settings import Settings, from_environment
from storeops.storage.collation import padded_tables
from storeops.storage.columns import PREFIX
from storeops.storage.migrate import revision
from storeops.storage.timeouts import is_pooled
from storeops.understanding.llm.probe import probe

Check = Callable[[], str | None]
"""Says what it found, or None for a part that is not set up. Raises what needs a fix."""


@click.command()
@click.pass_obj
def doctor(assistant: Opener) -> None:
    """Check the database, its migrations, the models, the mail server and the outbox. Exits 1 if any needs a fix."""
    settings = from_environment(Settings)  # First, so that a bad setting is not blamed on the database.
    if opened := _report("database", partial(_database, assistant)):
        settings = assistant().settings
    checks: dict[str, Check] = {
        "llm": partial(probe, "llm", settings),
        "backup_llm": partial(probe, "backup_llm", settings),
        "embedding": partial(_embedding, settings),
    }
    if settings.notify.smtp_host:
        checks["mail"] = partial(_mail, settings)
    if opened:
        checks["outbox"] = partial(_outbox, assistant)
    passed = [_report(name, check) for name, check in checks.items()]
    if not (opened and all(passed)):
        raise click.exceptions.Exit(1)


def _report(name: str, check: Check) -> bool:
    try:
        finding = check()
    except StoreOpsError as error:
        click.echo(f"FIX  {name:<11} {error}")
        return False
    click.echo(f"ok   {name:<11} {finding}" if finding else f"off  {name:<11} Not set up; it is optional.")
    return True


def _database(assistant: Opener) -> str:
    database = assistant().database  # Opening it checks the migrations.
    with database.connect() as connection:
        if padded_tables(connection, PREFIX):
            raise StoreOpsError(f"{database} ignores trailing spaces in ids. Run `storeops db upgrade`.")
        pooler = " It is behind a pooler, so nothing is kept in a session." if is_pooled(connection) else ""
    return f"{database} is at the current revision, {revision(database)}.{pooler}"


def _mail(settings: Settings) -> str:
    from storeops.messages.smtp import Smtp

    Smtp(settings.notify).check()
    return f"{settings.notify.smtp_host} takes mail from {settings.notify.smtp_from}."


def _embedding(settings: Settings) -> str | None:
    from storeops.knowledge.embedders import embedder_from

    embedder = embedder_from(settings.embedding)
    return f"{embedder.name} gives {embedder.embed(['ready']).shape[1]} dimensions." if embedder else None


def _outbox(assistant: Opener) -> str:
    outbox = assistant().outbox
    counts = outbox.counts()
    summary = f"{counts.sent} sent, {counts.waiting} waiting, {counts.failed} failed."
    if errors := outbox.errors(limit=1):
        raise StoreOpsError(f"{summary} Last error: {errors[0][1]}")
    return summary if outbox.notifier else f"{summary} No channel is set up, so messages wait."
