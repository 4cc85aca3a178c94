"""`storeops bot`."""

import asyncio
import signal
from contextlib import closing

import click

from storeops.chat.adapters import adapter_for
from storeops.chat.settings import BotSettings
from storeops.cli.opening import Opener
from storeops.core.settings import from_environment


@click.group()
def bot() -> None:
    """Answer staff in DingTalk, WeCom or Feishu, and link their accounts."""


def _serve(assistant: Opener, name: str) -> None:
    from storeops.chat.running import run

    settings = from_environment(BotSettings)

    async def until_signalled() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        await run(assistant(), app, settings, stop, lambda news: click.echo(news, err=True))

    with closing(adapter_for(name, settings)) as app:
        assistant().warm_up()
        asyncio.run(until_signalled())


@bot.command()
@click.pass_obj
def dingtalk(assistant: Opener) -> None:
    """Run as a DingTalk robot, in Stream mode."""
    _serve(assistant, "dingtalk")


@bot.command()
@click.pass_obj
def wecom(assistant: Opener) -> None:
    """Run as a WeCom smart robot, over its long connection."""
    _serve(assistant, "wecom")


@bot.command()
@click.pass_obj
def feishu(assistant: Opener) -> None:
    """Run as a Feishu or Lark bot, over its long connection."""
    _serve(assistant, "feishu")


@bot.command()
@click.option("--user", required=True, help="Whose account it will link.")
@click.pass_obj
def code(assistant: Opener, user: str) -> None:
    """Print a one-time code. The account that sends it to the bot becomes that user's."""
    from storeops.chat.links import new_code

    hours = from_environment(BotSettings).code_hours
    click.echo(new_code(assistant(), user, hours))
    click.echo(f"Give it to {user} alone. It works once, in a private chat, within {hours:g} hours.", err=True)


@bot.command()
@click.pass_obj
def links(assistant: Opener) -> None:
    """List the accounts that codes have linked: user, app and account."""
    from storeops.chat.links import all_links

    for link in all_links(assistant()):
        click.echo("\t".join(link))


@bot.command()
@click.option("--user", required=True, help="Whose links to end.")
@click.pass_obj
def unlink(assistant: Opener, user: str) -> None:
    """End a user's links and unused code."""
    from storeops.chat import links

    links.unlink(assistant(), user)
    click.echo(f"Unlinked {user}")
