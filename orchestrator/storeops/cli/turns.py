"""ask, chat and batch."""

import json
import sys
from datetime import datetime
from typing import Any

import click
from pydantic import StrictStr, ValidationError

from storeops import Frozen, Interrupted, Orchestrator, Outcome, Reply, StorageError, StoreOpsError
from storeops.cli.opening import Opener
from storeops.core.request import UNSTORABLE, new_id

_LONGEST_LINE = 1_000_000

user_option = click.option("--user", required=True, help="Who is typing.")
store_option = click.option("--store", required=True, help="The store that they are in.")


@click.command()
@click.argument("text")
@user_option
@store_option
@click.option("--conversation", help="Continue this conversation.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole reply as JSON.")
@click.pass_obj
def ask(assistant: Opener, text: str, user: str, store: str, conversation: str | None, as_json: bool) -> None:
    """Answer one message."""
    reply = assistant().handle(text, user_id=user, store_id=store, conversation_id=conversation)
    click.echo(reply.model_dump_json() if as_json else reply.text)
    if not as_json:
        again = f"; reply with --conversation {reply.conversation_id}" if reply.state == "CLARIFY" else ""
        click.secho(f"({reply.outcome}, turn {reply.turn_id}{again})", err=True, dim=True)
    is_stranger = reply.outcome is Outcome.DENIED and not assistant().directory.members(user_id=user)
    if is_stranger:
        raise click.ClickException(f"No user has the id {user}. Import the staff table first.")
    if reply.outcome is Outcome.FAILED:
        sys.exit(1)


@click.command()
@user_option
@store_option
@click.pass_obj
def chat(assistant: Opener, user: str, store: str) -> None:
    """Hold a conversation in the terminal. End it with Ctrl-D."""
    if not assistant().directory.members(user_id=user, store_id=store):
        raise click.ClickException(f"{user} has no access to the store {store}. Check the staff table.")
    if sys.stdin.isatty():
        click.secho("Type “help” to see what I can do, and “exit” to leave.", dim=True)
    conversation = new_id()
    while True:
        try:
            text = input("> ").strip()
        except (EOFError, KeyboardInterrupt):
            click.echo()
            return
        if text in ("exit", "quit", "退出"):
            return
        if text:
            try:
                said = assistant().handle(text, user_id=user, store_id=store, conversation_id=conversation).text
            except StorageError as error:
                said = error.for_staff
            click.echo(said + "\n")


class _Line(Frozen, extra="ignore"):
    user_id: StrictStr
    store_id: StrictStr
    text: Any  # pydantic refuses a lone surrogate, which the engine answers in the user's language.
    conversation_id: StrictStr | None = None
    request_id: StrictStr | None = None
    confirmation_id: StrictStr | None = None
    last_shown: StrictStr | None = None
    now: datetime | None = None
    skill: StrictStr | None = None
    slots: dict[str, Any] | None = None
    context: dict[str, Any] | None = None


@click.command()
@click.pass_obj
def batch(assistant: Opener) -> None:
    """Answer JSON requests from stdin, a line each.

    A request has user_id, store_id, and text or else skill and slots. It may have context, conversation_id,
    request_id, confirmation_id, last_shown and now.
    """
    opened = assistant()
    for number, line in enumerate(sys.stdin, 1):
        if line.strip():
            print(_reply_to(opened, line, number), flush=True)


def _reply_to(assistant: Orchestrator, line: str, number: int) -> str:
    changed = "no"
    try:
        if len(line) > _LONGEST_LINE:
            raise ValueError(f"it is over {_LONGEST_LINE} characters")
        request = json.loads(line.lstrip("\ufeff"))
        if not isinstance(request, dict):
            raise ValueError("it must be an object with user_id, store_id and text")
        given = {"text": ""} | request if "skill" in request else request
        return assistant.handle(**dict(_Line.model_validate(given))).model_dump_json()
    except ValidationError as error:
        cause = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
    except (ValueError, RecursionError) as error:
        cause = f"not a JSON request: {error}"
    except StorageError as error:
        cause, changed = error.for_staff, "unknown" if isinstance(error, Interrupted) else "no"
    except StoreOpsError as error:
        cause = str(error)
    text = UNSTORABLE.sub("\ufffd", f"Line {number}: {cause}")
    failed = Outcome.FAILED
    reply = Reply(
        turn_id="", conversation_id="", state=failed.state, outcome=failed, text=text, data={"changed": changed}
    )
    no_turn = {"turn_id": None, "conversation_id": None, "error": text}
    return json.dumps(reply.model_dump(mode="json") | no_turn, ensure_ascii=False)
