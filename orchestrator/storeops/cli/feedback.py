"""`storeops feedback`: from a bad turn to an eval case and a training example."""

import json

import click

from storeops.audit.timeline import printable
from storeops.cli.opening import Opener

_turn = click.argument("turn_id", metavar="TURN")
_user = click.option("--user", "user_id", metavar="USER", required=True, help="Who says so, for the log.")


@click.group()
def feedback() -> None:
    """Mark turns, review the bad ones, and export what was learnt."""


@feedback.command()
@_turn
@click.argument("verdict", type=click.Choice(["good", "bad"]))
@_user
@click.option("--comment", default="")
@click.pass_obj
def mark(assistant: Opener, turn_id: str, verdict: str, user_id: str, comment: str) -> None:
    """Say whether a reply was good."""
    assistant().feedback.mark(turn_id, user_id=user_id, good=verdict == "good", comment=comment)
    click.echo(f"Marked {turn_id} {verdict}.")


@feedback.command("list")
@click.option("--store", "store_ids", metavar="STORE", multiple=True, help="May be repeated.")
@click.option("--limit", default=50, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object a line.")
@click.pass_obj
def list_(assistant: Opener, store_ids: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the turns that were marked bad, failed, or were read with doubt."""
    cases = assistant().feedback.bad_cases(store_ids or None, limit)
    for case in cases:
        comment = f"  ({case.comment})" if case.comment else ""
        line = f"{case.turn_id}  {case.why:<14}  {case.skill or '-'}  {case.text}{comment}"
        click.echo(case.model_dump_json() if as_json else printable(line))
    if not cases:
        click.echo("No turn waits for review.", err=True)


@feedback.command()
@_turn
@click.argument("intent")
@_user
@click.pass_obj
def review(assistant: Opener, turn_id: str, intent: str, user_id: str) -> None:
    """Say what a turn meant: a skill's name, greeting, thanks, help, or oos for none."""
    assistant().feedback.review(turn_id, intent=intent, user_id=user_id)
    assistant().warm_up()  # This process ends now, and the next should find the new model in the cache.
    click.echo(f"{turn_id} is now an eval case and a training example of {intent}.")


@feedback.command()
@_turn
@_user
@click.pass_obj
def dismiss(assistant: Opener, turn_id: str, user_id: str) -> None:
    """Take a turn off the list without learning from it."""
    assistant().feedback.dismiss(turn_id, user_id=user_id)
    click.echo(f"Dismissed {turn_id}.")


@feedback.command()
@click.option(
    "--format",
    "format_",
    type=click.Choice(["cases", "chat"]),
    default="cases",
    show_default=True,
    help="Cases for `storeops eval`, or chat-format lines to fine-tune a model on.",
)
@click.pass_obj
def export(assistant: Opener, format_: str) -> None:
    """Print the reviewed turns as JSON Lines."""
    reviewed = assistant().feedback
    if format_ == "chat":
        lines = reviewed.fine_tuning()
    else:
        lines = [json.dumps(case, ensure_ascii=False) for case in reviewed.cases()]
    for line in lines:
        click.echo(line)
