"""Which secrets to hide from readers. The stored record keeps them, or it could not be replayed."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, select

from storeops.audit.log import Kind, body_of
from storeops.core.privacy import Veil, four_digit_groups, suffixes_in
from storeops.sdk.registry import Registry
from storeops.storage.database import Database
from storeops.storage.tables import log

NEARBY_RECORDS = 100
"""How far each way in its conversation a secret is still known when it is typed again without its cue."""

Body = dict[str, Any]


def veil_for(database: Database, registry: Registry, record: Row[Any], body: Body) -> Veil:
    if record.kind == Kind.NOTE:
        return Veil(())
    said = _said(body)
    secrets = _taken_as_secret(registry, body)
    # Only digits that the user typed can be the secret. The same digits in a stock count are a coincidence.
    if doubtful := four_digit_groups(said) - secrets - _taken_as_figures(registry, body):
        secrets |= doubtful & suffixes_in(said)
        if doubtful - secrets:
            secrets |= doubtful & _nearby_secrets(database, registry, record)
    return Veil(secrets)


def events_of(body: Body, *names: str) -> list[dict[str, Any]]:
    return [event for event in body.get("events", ()) if event["event"] in names]


def _frames(body: Body) -> list[dict[str, Any]]:
    return [frame for event in events_of(body, "reading") for frame in event["value"].get("frames", ())]


def _said(body: Body) -> str:
    return "\n".join([body["request"]["text"], *(frame["words"] for frame in _frames(body))])


def _mentions(registry: Registry, body: Body) -> Iterator[tuple[dict[str, Any], bool, bool]]:
    """Each thing that a slot took, whether that slot is secret, and whether its skill makes a change."""
    for frame in _frames(body):
        skill = registry.skills.get(frame["skill"])
        for name, held in frame.get("slots", {}).items():
            is_secret = bool(skill and name in skill.slots and skill.slots[name].secret)
            for mention in held:
                listed = mention["text"] in body.get("secrets", ())
                yield mention, is_secret or listed, bool(skill and skill.change)


def _taken_as_secret(registry: Registry, body: Body) -> set[str]:
    """As typed and as understood, which differ for digits that were spelt out."""
    secrets = set(body.get("secrets", ()))
    for mention, is_secret, _ in _mentions(registry, body):
        if is_secret:
            secrets |= {mention["text"], str(mention.get("value") or "")}
    return secrets - {""}


def _taken_as_figures(registry: Registry, body: Body) -> set[str]:
    """Nobody may hide a change's amount, or a product's code, by first calling it a phone suffix."""
    figures: set[str] = set()
    for mention, _, changes in _mentions(registry, body):
        if mention["kind"] in registry.subjects or (changes and mention["kind"] != "text"):
            figures |= four_digit_groups(mention["text"])
    return figures


def _nearby_secrets(database: Database, registry: Registry, record: Row[Any]) -> set[str]:
    nearby = select(log.c.body, log.c.kind).where(
        log.c.chain == record.chain, log.c.seq.between(record.seq - NEARBY_RECORDS, record.seq + NEARBY_RECORDS)
    )
    with database.connect() as connection:
        bodies = [body_of(row) for row in connection.execute(nearby) if row.kind == Kind.TURN]
    return {secret for body in bodies for secret in _taken_as_secret(registry, body) | suffixes_in(_said(body))}
