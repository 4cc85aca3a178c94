"""Records as plain text for a terminal."""

import re
from collections.abc import Iterator
from datetime import datetime

from pydantic_core import to_json

from storeops.audit.records import TurnRecord, TurnSummary

_CLIPPED = 200
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(line: str) -> str:
    """Nothing that a user typed may move the cursor, or pass for a line of ours."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], line)


def summary_line(turn: TurnSummary) -> str:
    fields = (turn.turn_id, _moment(turn.at), turn.user_id, turn.store_id, turn.skill, turn.outcome)
    text = "(unreadable: run `storeops audit verify`)" if turn.unreadable else turn.text
    return printable("  ".join([*(field or "-" for field in fields), text]).rstrip())


def timeline(record: TurnRecord) -> str:
    lines = [*_heading(record), *_understanding(record), *_steps(record), *_ending(record)]
    return "\n".join(printable(f"{label:<10}{text}") for label, text in lines)


Lines = Iterator[tuple[str, str]]


def _heading(record: TurnRecord) -> Lines:
    yield "Turn" if record.details is None else "Note", record.turn_id
    yield "Logged", _moment(record.at)
    if record.user_id:
        yield "User", f"{record.user_id} in {record.store_id}, conversation {record.conversation_id}"
    if record.details is None:
        yield "Clock", record.now.isoformat(" ", "seconds")
        yield "Said", record.text
    if change := record.change:
        yield "Change", f"asked for by {change.name} ({change.user_id}), in the words: {change.words}"
        if change.approved_by:
            yield "", f"approved by {change.approver_name} ({change.approved_by})"
        elif record.outcome == "awaiting_approval":
            yield "", "confirmed by them, and sent for approval"
        else:
            yield "", "confirmed by them; it needed nobody's approval"


def _understanding(record: TurnRecord) -> Lines:
    if reading := record.reading:
        yield "Read as", f"{reading.move}: {reading.pattern}"
        for found in reading.classifications:
            verdict = found.error or f"{found.intent or 'no skill'}, confidence {found.confidence:.2f}"
            yield "", f"{found.source}: {verdict}"
    for call in record.model_calls:
        tokens = call.prompt_tokens + call.completion_tokens
        yield "Model", f"{call.model}, {tokens} tokens, {call.seconds:.2f} s: {call.error or call.output}"


def _steps(record: TurnRecord) -> Lines:
    if steps := record.transitions:
        yield "States", " → ".join([steps[0]["source"], *(step["dest"] for step in steps)])
    for step in steps:
        yield "", f"{step['at'][11:23]}  {step['dest']:<15} {step['trigger']}: {step['reason']}"
    for call in record.tool_calls:
        yield "Tool", f"{call.kind} {call.name} {to_json(call.arguments).decode()}, {call.milliseconds} ms"
        result = to_json(call.result).decode()
        clipped = result[:_CLIPPED] + "…" * (len(result) > _CLIPPED)
        yield "", f"failed: {call.error}" if call.error else f"gave {clipped}"
    for entry in record.journal:
        yield "Journal", f"{entry.stage} {entry.tool}, key {entry.key}"
    for name, passed in record.checks.items():
        yield "Check", f"{name}: {'passed' if passed else 'failed'}"


def _ending(record: TurnRecord) -> Lines:
    if record.details is not None:
        yield "Details", f"{record.skill} {to_json(record.details).decode()}"
    elif record.reply is None:
        yield "Outcome", "none yet: its change is under way, or waits for `storeops recover`"
    else:
        yield "Outcome", f"{record.outcome} ({record.skill or 'no skill'}), {record.milliseconds} ms"
        for number, line in enumerate(record.reply.text.split("\n")):
            yield "" if number else "Reply", line


def _moment(at: datetime) -> str:
    return f"{at:%Y-%m-%dT%H:%M:%SZ}"
