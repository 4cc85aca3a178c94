"""db upgrade and recover."""

from contextlib import closing

import click

from storeops.cli.opening import Opener
from storeops.core.settings import Settings, from_environment
from storeops.storage import migrate
from storeops.storage.database import Database


@click.group()
def db() -> None:
    """Look after the database."""


@db.command()
@click.pass_context
def upgrade(context: click.Context) -> None:
    """Bring the tables up to this release. Safe to run from several machines at once."""
    url = context.find_root().params["db"] or from_environment(Settings).db
    with closing(Database(url)) as database:
        migrate.upgrade(database)
        click.echo(f"{database} is at revision {migrate.revision(database)}.")


@click.command()
@click.pass_obj
def recover(assistant: Opener) -> None:
    """Finish interrupted changes, and send the messages that are due."""
    replies = assistant().recover()
    for reply in replies:
        click.echo(" ".join([reply.turn_id, reply.skill or "-", reply.outcome, reply.data.get("changed", "")]).strip())
    click.echo(f"Interrupted changes finished: {len(replies)}.")
