"""From a stored record to what its reader is shown."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import Row, select

from storeops.audit.hiding import Body, events_of, veil_for
from storeops.audit.log import Kind, Log, body_of
from storeops.audit.records import TurnRecord, TurnSummary
from storeops.core.errors import StorageError
from storeops.core.reply import Outcome
from storeops.sdk.registry import Registry
from storeops.storage.tables import prompts


class Unreadable(StorageError):
    """A record does not hold what the code wrote."""


class View:
    def __init__(self, log: Log, registry: Registry) -> None:
        self._log, self._registry = log, registry
        self._prompt = lru_cache(64)(self._fetch_prompt)

    def summary(self, record: Row[Any]) -> TurnSummary:
        """A damaged record is listed as such, so that it hides neither itself nor its neighbours."""
        with suppress(Unreadable), readable(record):
            body = body_of(record)
            text = "" if record.kind == Kind.NOTE else body["request"]["text"]
            text = veil_for(self._log.database, self._registry, record, body).over(text)
            return TurnSummary(**_summary(record, body), text=text)
        return _damaged(record)

    def each_whole(self, records: Iterable[Row[Any]]) -> Iterator[TurnRecord]:
        """Every record that can be read, and only then an error for those that cannot."""
        first, count = None, 0
        for record in records:
            try:
                yield self.whole(record)
            except Unreadable:
                first, count = first or record.turn_id, count + 1
        if count:
            raise Unreadable(f"Records left out as unreadable: {count}, first {first}. Run `storeops audit verify`.")

    def whole(self, *records: Row[Any]) -> TurnRecord:
        """Takes a turn's or a note's records, of which only the last is needed."""
        record = records[-1]
        with readable(record):
            body = body_of(record)
            if record.kind == Kind.JOURNAL or (record.kind == Kind.TURN and was_given_up(body)):
                steps = [step for step in self._log.records_of(record.turn_id) if step.kind == Kind.JOURNAL]
                body["events"] = [event for step in steps for event in body_of(step)["events"]]
            veil = veil_for(self._log.database, self._registry, record, body)
            turn = {} if record.kind == Kind.NOTE else body
            shown = {
                "text": turn["request"]["text"] if turn else "",
                "reply": turn.get("reply"),
                "transitions": turn.get("transitions", []),
                "tool_calls": [_tool_call(e) for e in events_of(turn, "read", "write", "read_back")],
                "reading": next((event["value"] for event in events_of(turn, "reading")), None),
                "model_calls": self._model_calls(turn),
                "change": origin_of(record, turn),
                "details": None if turn else body,
            }
            return TurnRecord(
                **_summary(record, body),
                **veil.over(shown),
                checks=turn.get("checks", {}),
                journal=[
                    {name: event[name] for name in ("stage", "tool", "key")} for event in events_of(turn, "journal")
                ],
                subjects=json.loads(record.subjects),
                milliseconds=turn.get("milliseconds"),
            )

    def veiled(self, record: Row[Any], value: Any) -> Any:
        """Some JSON that is about a record, less that record's secrets."""
        with readable(record):
            return veil_for(self._log.database, self._registry, record, body_of(record)).over(value)

    def _model_calls(self, body: Body) -> list[dict[str, Any]]:
        """The calls within `body`, each given its system prompt in place of that prompt's digest."""
        calls = [
            call
            for event in events_of(body, "reading")
            for classification in event["value"].get("classifications", ())
            for call in classification.get("calls", ())
        ]
        for call in calls:
            call["system"] = self._prompt(call["system"])
        return calls + [call for e in events_of(body, "read") for call in e["value"].get("model_calls", ())]

    def _fetch_prompt(self, digest: str) -> str:
        with self._log.database.connect() as connection:
            text: str | None = connection.scalar(select(prompts.c.text).where(prompts.c.digest == digest))
        return digest if text is None else text


@contextmanager
def readable(record: Row[Any]) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError):
        # The cause would quote the record, secrets and all.
        raise Unreadable(f"The record of {record.turn_id} cannot be read. Run `storeops audit verify`.") from None


def _summary(record: Row[Any], body: Body) -> dict[str, Any]:
    is_note = record.kind == Kind.NOTE
    if record.outcome not in (None, *Outcome):
        raise ValueError("unknown outcome")
    columns = ("turn_id", "at", "user_id", "store_id", "conversation_id", "skill", "outcome")
    return {
        **{name: getattr(record, name) for name in columns},
        "now": record.at if is_note else body["request"]["now"],
        "confidence": None if is_note else body.get("reply", {}).get("confidence"),
    }


def _damaged(record: Row[Any]) -> TurnSummary:
    at = datetime.fromtimestamp(0, UTC)
    with suppress(ValueError, TypeError):
        at = datetime.fromisoformat(record.at).astimezone(UTC)
    ids: dict[str, Any] = {
        name: str(getattr(record, name)) for name in ("turn_id", "user_id", "store_id", "conversation_id")
    }
    return TurnSummary(**ids, at=at, now=at, skill=None, outcome=None, text="", confidence=None, unreadable=True)


def _tool_call(event: dict[str, Any]) -> dict[str, Any]:
    attempt = event["value"]
    return {
        "name": event["tool"],
        "kind": event["event"],
        "arguments": event["arguments"],
        "result": attempt.get("result"),
        "error": attempt.get("error") or attempt.get("fault"),
        "milliseconds": attempt.get("milliseconds", 0),
    }


def was_given_up(body: Body) -> bool:
    """Recovery could not follow the turn's journal, which alone tells what was written."""
    return any(step["reason"] == "cannot_resume" for step in body["transitions"])


def origin_of(record: Row[Any], body: Body) -> dict[str, Any] | None:
    """The fields of a `ChangeOrigin`, if the turn made a change, tried to, or sent one for approval."""
    if record.outcome not in (Outcome.DONE, Outcome.AWAITING_APPROVAL) and not events_of(body, "journal"):
        return None
    name = events_of(body, "rights")[0]["value"]["name"]
    approval = approved_in(body)
    if approval is None:
        return {
            "user_id": record.user_id,
            "name": name,
            "words": json.loads(record.memory).get("frame", {}).get("words", ""),
        }
    asker = {field: approval["origin"][field] for field in ("user_id", "name", "words")}
    return {**asker, "approved_by": record.user_id, "approver_name": name}


def approved_in(body: Body) -> dict[str, Any] | None:
    """The request that a turn approved, as it was read."""
    moves = [e["arguments"]["new"] for e in events_of(body, "write") if e["tool"] == "approval_move"]
    found = (e["value"].get("result") for e in events_of(body, "read") if e["tool"] == "approval_find")
    return next(filter(None, found)) if moves[:1] == ["approved"] else None
