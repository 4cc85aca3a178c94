"""The lines that stand for a record in each format."""

from collections.abc import Callable

from storeops.audit.elasticsearch import bulk_lines
from storeops.audit.records import TurnRecord


def _json_lines(record: TurnRecord) -> list[str]:
    return [record.model_dump_json()]


FORMATS: dict[str, Callable[[TurnRecord], list[str]]] = {"jsonl": _json_lines, "elasticsearch": bulk_lines}
