"""Sending each manager the day's brief, once."""

import hashlib
from collections.abc import Collection, Iterator
from datetime import time
from typing import TYPE_CHECKING, Literal

from sqlalchemy import insert, select

from storeops import Member, Message, Outcome
from storeops.sql import Duplicate, stamp
from storeops_skills.sql.tables import receipts

if TYPE_CHECKING:
    from storeops import Orchestrator

Fate = Literal["queued", "sent already", "too early", "no address", "failed"]


def send_briefs(
    assistant: "Orchestrator", roles: Collection[str] = ("manager",), stores: Collection[str] = (), after: time = time()
) -> Iterator[tuple[Member, Fate]]:
    """Queue a brief for each member who has had none today, once it is `after` and yesterday's trade has ended."""
    for member in assistant.members():
        if member.role in roles and (not stores or member.store.id in stores):
            yield member, _send(assistant, member, after)


def _send(assistant: "Orchestrator", member: Member, after: time) -> Fate:
    now, store, notifier = assistant.clock(), member.store, assistant.outbox.notifier
    local = now.astimezone(store.zone)
    if local.time() < max(after, store.day_ends):
        return "too early"
    key = "brief-" + hashlib.sha256(repr((store.id, member.user_id, str(local.date()))).encode()).hexdigest()[:32]
    with assistant.database.connect() as connection:
        if connection.scalar(select(receipts.c.at).where(receipts.c.write_key == key)):
            return "sent already"
    message = Message(
        user_id=member.user_id, name=member.name, email=member.email, store_id=store.id, subject="", text=""
    )
    if notifier and not notifier.reaches(message):
        return "no address"
    reply = assistant.handle(skill="daily_brief", user_id=member.user_id, store_id=store.id, now=now)
    if reply.outcome is not Outcome.ANSWERED:
        return "failed"
    message = message.model_copy(update={"subject": reply.text.partition("\n")[0], "text": reply.text})
    try:
        # The receipt's key lets one of several runs at once through.
        with assistant.database.transaction() as connection:
            connection.execute(insert(receipts), {"write_key": key, "reference": reply.turn_id, "at": stamp(now)})
            assistant.outbox.queue(connection, reply.turn_id, [message])
    except Duplicate:
        return "sent already"
    return "queued"
