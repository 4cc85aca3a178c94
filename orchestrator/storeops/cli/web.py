"""`storeops serve` and `storeops token`."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import click

from storeops.cli.opening import Opener
from storeops.core.extras import require
from storeops.web import Tokens, create_app


@contextmanager
def listening(host: str, port: int) -> Iterator[tuple[socket.socket, str]]:
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    # Bound here, so that a port in use is a plain error and the address printed is the real one.
    with socket.create_server((host, port), family=family) as listener, suppress(KeyboardInterrupt):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield listener, f"http://{shown}:{listener.getsockname()[1]}/"


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks one.")
@click.option("--root-path", default="", metavar="/PREFIX", help="The prefix that a proxy in front strips.")
@click.pass_obj
def serve(
    assistant: Opener, host: str, port: int, demo_users: Sequence[tuple[str, str]] = (), root_path: str = ""
) -> None:
    """Run the HTTP API and the console."""
    uvicorn = require("uvicorn", "web")
    prefix = f"/{root_path.strip('/')}".rstrip("/")
    app = create_app(assistant(), demo_users=demo_users)
    with listening(host, port) as (listener, url):
        assistant().warm_up()
        click.echo(f"Serving on {url} (Ctrl-C stops it)")
        if not demo_users:
            click.echo("To sign in, make a token with `storeops token create --user USER`.")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", root_path=prefix)).run([listener])


@click.group()
def token() -> None:
    """Create, list and revoke tokens for the HTTP API and the console."""


@token.command()
@click.option("--user", help="Make a personal token for this user.")
@click.option("--service", is_flag=True, help="Make a token that may speak for any user.")
@click.option("--label", help="What it is for.")
@click.pass_obj
def create(assistant: Opener, user: str | None, service: bool, label: str | None) -> None:
    """Print a new token. Only its digest is kept, so it cannot be shown again."""
    if service == (user is not None):
        raise click.UsageError("Give either --user USER or --service.")
    made, secret = Tokens(assistant()).create(user, label)
    click.echo(secret)
    click.echo(f"Keep it now: it is not shown again. Its id is {made.id}.", err=True)


@token.command("list")
@click.pass_obj
def list_(assistant: Opener) -> None:
    """List the tokens: id, user, day of creation and label."""
    for each in Tokens(assistant()).all():
        click.echo(f"{each.id}\t{each.user_id or '(service)'}\t{each.created_at.date()}\t{each.label or '-'}")


@token.command()
@click.argument("token_id", metavar="ID")
@click.pass_obj
def revoke(assistant: Opener, token_id: str) -> None:
    """End a token, and the console sessions that it opened."""
    Tokens(assistant()).revoke(token_id)
    click.echo(f"Revoked {token_id}")
