"""The pack's commands: import, export, brief and demo. What they need is imported when they run."""

import sys
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from storeops import Orchestrator

Opener = Callable[[], "Orchestrator"]


def _pairs(pairs: tuple[str, ...], form: str) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"write {pair!r} as {form}.")
    return {theirs: ours.strip() for theirs, _, ours in (pair.rpartition("=") for pair in pairs)}


def _columns(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    return {theirs: ours.lower() for theirs, ours in _pairs(pairs, "THEIRS=ours, such as ProductID=sku").items()}


def _stores(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    return _pairs(pairs, "THEIRS=STORE, such as Harbour=S01")


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--table", help="The table that the file holds.  [default: told by its name or headers]")
@click.option("--store", help="The store of rows that name none.")
@click.option(
    "--map",
    "mapping",
    metavar="THEIRS=ours",
    multiple=True,
    callback=_columns,
    help="Read a header as one of our columns, or with THEIRS= leave it unread. Repeat for each.",
)
@click.option(
    "--location",
    "locations",
    metavar="THEIRS=STORE",
    multiple=True,
    callback=_stores,
    help="Say which store a location is, or with THEIRS= leave it unread.  [default: the store of that name]",
)
@click.option("--encoding", default="utf-8", show_default=True, help="Of text files, such as gbk.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 03/04/2026.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark in numbers.")
@click.option("--dry-run", is_flag=True, help="Check everything and store nothing.")
@click.option("--skip-invalid", is_flag=True, help="Report invalid rows and import the rest.")
@click.pass_obj
def import_(assistant: Opener, /, path: Path, **options: Any) -> None:
    """Load a CSV, TSV or Excel file, or a folder, all or nothing."""
    from storeops_skills.exchange import import_tables

    def progress(file: str, rows: int) -> None:
        click.echo(f"{file}: {rows:,} rows read", err=True)

    click.echo(import_tables(assistant(), path, progress=progress, **options))


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.pass_obj
def export(assistant: Opener, /, folder: Path) -> None:
    """Write the store's tables to DIR as CSV files."""
    from storeops_skills.exchange import export_tables

    counts = export_tables(assistant(), folder)
    click.echo(f"Rows exported to {folder}: {', '.join(f'{table} {rows}' for table, rows in counts.items())}.")


@click.command()
@click.option("--role", "roles", multiple=True, default=["manager"], show_default=True, help="Whom. Repeat for each.")
@click.option("--store", "stores", multiple=True, help="Only this store. Repeat for each.")
@click.option(
    "--after", type=click.DateTime(["%H:%M"]), default="00:00", metavar="HH:MM", help="Not before this, in each store."
)
@click.pass_obj
def brief(assistant: Opener, /, roles: tuple[str, ...], stores: tuple[str, ...], after: datetime) -> None:
    """Send each manager the day's brief, once a day however often this runs."""
    from storeops_skills.brief.sending import send_briefs

    opened = assistant()
    members = opened.members()
    for option, named, known in (
        ("--role", roles, {m.role for m in members}),
        ("--store", stores, {m.store.id for m in members}),
    ):
        if unknown := set(named) - known:
            raise click.BadParameter(f"no member of staff has {min(unknown)!r}.", param_hint=option)
    fates: Counter[str] = Counter()
    for member, fate in send_briefs(opened, roles, stores, after.time()):
        fates[fate] += 1
        if fate in ("no address", "failed"):
            click.echo(f"{member.user_id} in {member.store.id}: {fate}.", err=True)
    waiting = opened.outbox.flush().waiting
    told = ", ".join(f"{count} {fate}" for fate, count in fates.items()) or "none"
    click.echo(f"Briefs: {told}. Messages waiting in the outbox: {waiting}.")
    if fates["failed"]:
        raise click.ClickException("Some briefs could not be made. The next run tries them again.")


@click.command()
@click.option("--user", default="manager", show_default=True, help="Who you are: also clerk, regional, auditor.")
@click.option("--web", is_flag=True, help="Open the console in place of the terminal chat.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="For --web.")
@click.pass_context
def demo(context: click.Context, /, user: str, web: bool, port: int) -> None:
    """Load an invented store and chat with it."""
    from storeops_skills.demo import STORES, USERS, load_demo
    from storeops_skills.demo.script import CONVERSATION, SUGGESTIONS
    from storeops_skills.sql import SqlDirectory

    assistant: Orchestrator = context.obj()
    load_demo(assistant)
    members = SqlDirectory(assistant.database).members(user_id=user)
    if not members:
        raise click.BadParameter(f"choose from {', '.join(USERS)}.", param_hint="--user")
    assistant.warm_up()
    store = members[0].store
    who = "Pick a user in the browser" if web else f"You are {user} in {store.id} {store.name}"
    click.echo(f"The demo store is loaded. {who}. Things to type:\n")
    for english, chinese in SUGGESTIONS:
        click.echo(f"  {english:<54}{chinese}")
    click.echo()
    if web:
        users = dict.fromkeys([(user, store.id), *((other, STORES[0]) for other in USERS)])
        _invoke(context, "serve", port=port, demo_users=list(users))
    elif sys.stdin is not None and sys.stdin.isatty():
        _invoke(context, "chat", user=user, store=store.id)
    else:
        conversation_id = None
        for text in CONVERSATION:
            reply = assistant.handle(text, user_id=user, store_id=store.id, conversation_id=conversation_id)
            conversation_id = reply.conversation_id
            click.echo(f"> {text}\n{reply.text}\n")


def _invoke(context: click.Context, name: str, **parameters: Any) -> None:
    root = context.find_root()
    command = root.command.get_command(root, name) if isinstance(root.command, click.Group) else None
    if command is None:
        raise click.UsageError(f"The demo needs the {name} command. Run it as `storeops demo`.")
    context.invoke(command, **parameters)
