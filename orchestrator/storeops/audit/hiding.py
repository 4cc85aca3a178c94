"""Which secrets to hide from readers. The stored record keeps them, or it could not be replayed."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, select

from storeops.audit.log import Kind, body_of
from storeops.core.privacy import Veil, four_digit_groups, suffixes_in
from storeops.sdk.registry import Registry
from storeops.sdk.skill import Skill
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
    readings = [event["value"] for event in events_of(body, "reading")]
    return [frame for reading in readings for key in ("frames", "parked", "dropped") for frame in reading.get(key, ())]


def _said(body: Body) -> str:
    return "\n".join([body["request"]["text"], *(frame["words"] for frame in _frames(body))])


def _mentions(registry: Registry, body: Body) -> Iterator[tuple[dict[str, Any], bool, bool]]:
    """Each thing that a slot took, whether that slot is secret, and whether its skill makes a change."""
    for frame in _frames(body):
        skill = registry.skills.get(frame["skill"])
        for name, held in frame.get("slots", {}).items():
            for field, mention in (part for each in held for part in (each.get("fields") or {name: each}).items()):
                listed = mention["text"] in body.get("secrets", ())
                yield mention, listed or _is_secret(skill, name, field), bool(skill and skill.change)


def _is_secret(skill: Skill | None, name: str, field: str) -> bool:
    slot = skill.slots.get(name) if skill else None
    return slot is not None and (slot.secret or slot.fields.get(field, slot).secret)


def _given_as_secret(skill: Skill, given: Any, is_secret: bool = False) -> Iterator[str]:
    """In a request without words, even one that was turned away before it had a frame."""
    if isinstance(given, dict):
        names = {part.name for slot in skill.slots.values() for part in (slot, *slot.parts) if part.secret}
        for name, value in given.items():
            yield from _given_as_secret(skill, value, is_secret or name in names)
    elif isinstance(given, list):
        for value in given:
            yield from _given_as_secret(skill, value, is_secret)
    elif is_secret and given is not None:
        yield str(given)


def _taken_as_secret(registry: Registry, body: Body) -> set[str]:
    """As typed and as understood, which differ for digits that were spelt out."""
    secrets = set(body.get("secrets", ()))
    if skill := registry.skills.get(body["request"].get("skill")):
        secrets.update(_given_as_secret(skill, body["request"].get("slots")))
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
