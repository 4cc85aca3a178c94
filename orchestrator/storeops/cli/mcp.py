"""`storeops mcp`."""

import asyncio
from contextlib import suppress

import click

from storeops.cli.opening import Opener
from storeops.cli.web import listening
from storeops.core.extras import require


@click.command()
@click.option("--user", help="Over stdio: the user whose rights every call has.")
@click.option("--store", help="Over stdio: the store that they work in.")
@click.option("--http", is_flag=True, help="Serve over HTTP, to clients with a token.")
@click.option("--host", default="127.0.0.1", show_default=True, help="With --http: the address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8001, show_default=True, help="0 picks one.")
@click.option("--allow-changes", is_flag=True, help="Offer changes too. Each needs a yes through the client.")
@click.pass_obj
def mcp(
    assistant: Opener, user: str | None, store: str | None, http: bool, host: str, port: int, allow_changes: bool
) -> None:
    """Offer each skill to other agents, as an MCP tool."""
    require("mcp", "mcp")
    from storeops.mcp.server import Caller
    from storeops.mcp.transports import http_app, serve_stdio

    if http and not (user or store):
        uvicorn = require("uvicorn", "mcp")
        app = http_app(assistant(), changes=allow_changes)
        with listening(host, port) as (listener, url), assistant().recovering():
            click.echo(f"Serving on {url}mcp (Ctrl-C stops it)")
            uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])
    elif user and store and not http:
        if not assistant().members(user_id=user, store_id=store):
            raise click.ClickException(f"{user} does not work in {store}.")
        with assistant().recovering(), suppress(KeyboardInterrupt):
            asyncio.run(serve_stdio(assistant(), Caller(user, store), changes=allow_changes))
    else:
        raise click.UsageError("Give either --user and --store, or --http.")
