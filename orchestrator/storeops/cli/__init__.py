"""The `storeops` command. Each subcommand is imported only when it is run."""

import atexit
import gc
import sys
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import click

from storeops.core.errors import StoreOpsError
from storeops.core.release import VERSION

_OWN_COMMANDS = {
    "ask": "storeops.cli.turns:ask",
    "audit": "storeops.cli.audit:audit",
    "batch": "storeops.cli.turns:batch",
    "bot": "storeops.cli.bot:bot",
    "chat": "storeops.cli.turns:chat",
    "db": "storeops.cli.upkeep:db",
    "doctor": "storeops.cli.doctor:doctor",
    "eval": "storeops.cli.evals:eval_",
    "feedback": "storeops.cli.feedback:feedback",
    "intents": "storeops.cli.intents:intents",
    "kb": "storeops.cli.knowledge:kb",
    "mcp": "storeops.cli.mcp:mcp",
    "recover": "storeops.cli.upkeep:recover",
    "serve": "storeops.cli.web:serve",
    "token": "storeops.cli.web:token",
}


@cache
def _commands() -> dict[str, EntryPoint]:
    own = {name: EntryPoint(name, target, "") for name, target in _OWN_COMMANDS.items()}
    return {point.name: point for point in entry_points(group="storeops.commands")} | own


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_commands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        point = _commands().get(cmd_name)
        return point.load() if point else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (StoreOpsError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.option("--db", metavar="URL", help="A SQLAlchemy URL.  [default: STOREOPS_DB, or sqlite:///storeops.db]")
@click.option(
    "--app",
    metavar="MODULE:NAME",
    envvar="STOREOPS_APP",
    help="A host's own Orchestrator, to use in place of one built from the installed packs.",
)
@click.version_option(VERSION)
@click.pass_context
def storeops(context: click.Context, db: str | None, app: str | None) -> None:
    """A store-operations assistant that changes nothing but what was shown and confirmed."""
    from storeops.cli.opening import opener
    from storeops.cli.progress import showing_progress

    context.with_resource(showing_progress())
    # Commands get a function, so that one that needs no database opens none.
    context.obj = opener(context, db, app)


def main() -> None:
    # Start-up makes many objects and little garbage. Searching them for it, then and at exit, is a fifth of an `ask`.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream, errors in ((sys.stdin, "surrogateescape"), (sys.stdout, "replace"), (sys.stderr, "replace")):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors=errors)
    storeops()
