"""`storeops feedback`: from a bad turn to an eval case and a training example."""

import json
from collections.abc import Sequence

import click

from storeops.audit.timeline import printable
from storeops.cli.opening import Opener
from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.runtime.feedback.bad_cases import MAX_LIMIT

_turn = click.argument("turn_id", metavar="TURN")
_user = click.option("--user", "user_id", metavar="USER", required=True, help="Who says so, for the log.")
_stores = click.option("--store", "store_ids", metavar="STORE", multiple=True, help="May be repeated.")
_limit = click.option("--limit", default=50, show_default=True)
_as_json = click.option("--json", "as_json", is_flag=True, help="Print a JSON object a line.")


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
@_stores
@_limit
@_as_json
@click.pass_obj
def list_(assistant: Opener, store_ids: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the turns that were marked bad, failed, or were read with doubt."""
    cases = assistant().feedback.bad_cases(store_ids or None, limit)
    lines = [
        f"{case.turn_id}  {case.why:<14}  {case.skill or '-'}  {case.text}" + f"  ({case.comment})" * bool(case.comment)
        for case in cases
    ]
    _print(cases, lines, as_json, "No turn waits for review.")


@feedback.command()
@_stores
@_limit
@_as_json
@click.pass_obj
def offers(assistant: Opener, store_ids: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List turns that could be examples: read by a language model or picked, and ended well."""
    found = assistant().feedback.offers(store_ids or None, limit)
    lines = [f"{each.turn_id}  {each.source:<6}  {each.times}x  {each.skill}  {each.example}" for each in found]
    _print(found, lines, as_json, "No turn is on offer.")


@feedback.command()
@click.argument("turn_ids", metavar="TURN...", nargs=-1, required=True)
@_user
@click.pass_obj
def accept(assistant: Opener, turn_ids: tuple[str, ...], user_id: str) -> None:
    """Learn from offered turns, as they are marked."""
    offered = {each.turn_id: each for each in assistant().feedback.offers(limit=MAX_LIMIT)}
    if others := [turn_id for turn_id in turn_ids if turn_id not in offered]:
        raise InvalidInput(f"{others[0]} is not on offer. `storeops feedback offers` lists those that are.")
    for offer in (offered[turn_id] for turn_id in turn_ids):
        assistant().feedback.review(offer.turn_id, intent=offer.skill, user_id=user_id, example=offer.example)
    assistant().warm_up()
    click.echo(f"Examples added: {len(set(turn_ids))}.")


@feedback.command()
@_turn
@click.argument("intent")
@_user
@click.option("--example", metavar="LINE", help="The turn's words with their roles marked: `scrap the {tool:rake}`.")
@click.pass_obj
def review(assistant: Opener, turn_id: str, intent: str, user_id: str, example: str | None) -> None:
    """Say what a turn meant: a skill's name, greeting, thanks, help, or oos for none."""
    assistant().feedback.review(turn_id, intent=intent, user_id=user_id, example=example)
    assistant().warm_up()  # This process ends now, and the next should find the new model in the cache.
    click.echo(f"{turn_id} is now an eval case and a training example of {intent}.")


@feedback.command()
@_stores
@_as_json
@click.pass_obj
def reviews(assistant: Opener, store_ids: tuple[str, ...], as_json: bool) -> None:
    """List the reviews that stand, newest first."""
    found = assistant().feedback.reviews(store_ids or None)
    lines = [f"{each.turn_id}  {each.reviewed_by}  {each.intent}  {each.example or each.text}" for each in found]
    _print(found, lines, as_json, "No turn has been reviewed.")


@feedback.command("take-back")
@_turn
@_user
@click.pass_obj
def take_back(assistant: Opener, turn_id: str, user_id: str) -> None:
    """Unlearn a review."""
    assistant().feedback.take_back(turn_id, user_id=user_id)
    assistant().warm_up()
    click.echo(f"The review of {turn_id} is taken back.")


@feedback.command()
@_stores
@_limit
@_as_json
@click.pass_obj
def unmet(assistant: Opener, store_ids: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List what staff asked for that no skill does, commonest first."""
    found = assistant().feedback.unmet(store_ids or None, limit)
    lines = [f"{each.times:>4}  {each.topic or '-'}  {' / '.join(each.wordings)}" for each in found]
    _print(found, lines, as_json, "Nothing was asked for that no skill does.")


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


def _print(found: Sequence[Frozen], lines: Sequence[str], as_json: bool, if_none: str) -> None:
    for each, line in zip(found, lines, strict=True):
        click.echo(each.model_dump_json() if as_json else printable(line))
    if not found:
        click.echo(if_none, err=True)
