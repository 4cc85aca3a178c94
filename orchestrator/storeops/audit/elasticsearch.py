"""Records for Elasticsearch: the index's mapping, and bodies for its `_bulk` API."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic_core import to_json

from storeops.audit.records import TurnRecord
from storeops.core.errors import InvalidInput

INDEX = "storeops-audit"
BULK_BYTES = 10_000_000
"""A tenth of what Elasticsearch takes in one request by default, since hosted clusters may take less."""

# Elasticsearch gives a field one type, and rejects a document in which it has another.
_FREE_FORM = ("reply", "checks", "tool_calls", "reading", "details")
_TYPES = {
    "date": ("@timestamp", "at", "now"),
    "keyword": ("turn_id", "user_id", "store_id", "conversation_id", "skill", "outcome", "subjects"),
    "float": ("confidence", "milliseconds"),
    "boolean": ("unreadable",),
    "text": ("text", *_FREE_FORM),
}
_OBJECTS: dict[str, dict[str, tuple[str, ...]]] = {
    "change": {"keyword": ("user_id", "approved_by"), "text": ("name", "words", "approver_name")},
    "transitions": {"keyword": ("source", "dest", "trigger"), "text": ("reason",), "date": ("at",)},
    "journal": {"keyword": ("stage", "tool", "key")},
    "model_calls": {"keyword": ("model",), "long": ("prompt_tokens", "completion_tokens"), "float": ("seconds",)},
}


def _properties(types: dict[str, tuple[str, ...]]) -> dict[str, object]:
    return {field: {"type": kind} for kind, fields in types.items() for field in fields}


MAPPING = {
    "mappings": {
        "dynamic": False,  # Any other field is kept, and not indexed.
        "properties": _properties(_TYPES) | {name: {"properties": _properties(of)} for name, of in _OBJECTS.items()},
    }
}


def bulk_lines(record: TurnRecord) -> list[str]:
    """With the turn's id as `_id`, loading an export twice adds nothing."""
    document = record.model_dump(mode="json")
    document |= {name: to_json(document[name]).decode() for name in _FREE_FORM if document[name] is not None}
    action = {"index": {"_index": INDEX, "_id": record.turn_id}}
    return [to_json(line).decode() for line in (action, {"@timestamp": document["at"], **document})]


def bulk_bodies(lines: Iterable[str], max_bytes: int) -> Iterator[bytearray]:
    """An action stays with its document, so only a record that is over the limit by itself makes a larger body."""
    body, rest = bytearray(), iter(lines)
    for action in rest:
        pair = f"{action}\n{next(rest)}\n".encode()
        if body and len(body) + len(pair) > max_bytes:
            yield body
            body = bytearray()
        body += pair
    if body:
        yield body


def write_files(lines: Iterable[str], folder: Path, max_bytes: int = BULK_BYTES) -> Iterator[Path]:
    """The mapping and then each body, as it is written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InvalidInput(f"{folder} is not empty. Name a new folder, so that two exports are not mixed.")
        (path := folder / "mapping.json").write_text(json.dumps(MAPPING, indent=2), "utf-8")
        yield path
        for number, body in enumerate(bulk_bodies(lines, max_bytes), 1):
            (path := folder / f"bulk-{number:05}.ndjson").write_bytes(body)
            yield path
    except OSError as error:
        raise InvalidInput(f"{folder} cannot be written: {error.strerror}.") from error
