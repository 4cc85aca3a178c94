"""Running a turn again on today's code, with its tape in place of the world."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Row, select

from storeops.audit.hiding import Body, veil_for
from storeops.audit.log import Kind, Log, body_of
from storeops.audit.view import readable, was_given_up
from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.core.release import VERSION
from storeops.core.reply import Reply
from storeops.core.request import Request
from storeops.execution.tape import Diverged, Tape
from storeops.runtime.turn import NewTurn
from storeops.sdk.registry import Registry
from storeops.storage.database import Database
from storeops.storage.tables import log


class Difference(Frozen):
    what: str
    """`tape`, `transitions`, or a field of the reply, such as `reply.text`."""
    recorded: Any
    replayed: Any


class Replay(Frozen):
    turn_id: str
    same: bool
    differences: list[Difference]
    recorded_by: str | None = None
    """The release that recorded the turn, if that was not this one. Its skills may have answered otherwise."""


def replay(logged: Log, registry: Registry, new_turn: NewTurn, turn_id: str) -> Replay:
    records = logged.records_of(turn_id)
    if not records or records[-1].kind != Kind.TURN:
        raise InvalidInput(f"The log has no finished turn {turn_id}. `storeops audit search` lists turns.")
    with readable(records[-1]):
        body = body_of(records[-1])
        given_up, veil = was_given_up(body), veil_for(logged.database, registry, records[-1], body)
        request = Request(**body["request"])
    if given_up:
        raise InvalidInput(
            f"Turn {turn_id} was interrupted, and handed to a person because the code had changed. "
            "It cannot be replayed; `storeops audit show` has what it wrote."
        )
    differences = [
        Difference(what=what, recorded=veil.over(recorded), replayed=veil.over(replayed))
        for what, recorded, replayed in _compared(new_turn, request, _memory_before(logged.database, records[0]), body)
        if recorded != replayed
    ]
    recorded_by = None if body.get("release") == VERSION else body.get("release", "0.1.0")
    return Replay(turn_id=turn_id, same=not differences, differences=differences, recorded_by=recorded_by)


def _memory_before(database: Database, first: Row[Any]) -> str:
    with database.connect() as connection:
        return connection.scalar(select(log.c.memory).filter_by(chain=first.chain, seq=first.seq - 1)) or "{}"


def _compared(new_turn: NewTurn, request: Request, memory: str, body: Body) -> Iterator[tuple[str, Any, Any]]:
    turn = new_turn(request, Tape(body["events"], live=False), None)
    try:
        reply = turn.run(memory, request.text).reply
    except Diverged as error:
        yield "tape", "played to its end", str(error)
        return
    if body["events"] and not turn.tape.has_just_resumed:
        yield "tape", "played to its end", "The code ended before its tape did."
    yield "transitions", _steps(body["transitions"]), _steps(turn.trail.transitions)
    recorded = Reply.model_validate(body["reply"]).model_dump(mode="json")
    replayed = reply.model_dump(mode="json")
    then, now = recorded["data"].get("change"), replayed["data"].get("change")
    if then and then != now and then == _as_far_as(then, now):
        # A later release has given the change more fields, and with them another digest.
        replayed["data"] |= {name: recorded["data"].get(name) for name in ("change", "confirmation_id")}
    for field, value in replayed.items():
        yield f"reply.{field}", recorded[field], value


def _as_far_as(shape: Any, value: Any) -> Any:
    """The value without the keys that `shape` lacks."""
    if isinstance(shape, dict) and isinstance(value, dict):
        return {name: _as_far_as(shape[name], inner) for name, inner in value.items() if name in shape}
    if isinstance(shape, list) and isinstance(value, list) and len(shape) == len(value):
        return list(map(_as_far_as, shape, value))
    return value


def _steps(transitions: Sequence[Any]) -> list[str]:
    return ["{source} → {dest} on {trigger}: {reason}".format_map(step) for step in transitions]
