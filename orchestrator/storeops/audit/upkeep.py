"""Pruning and sealing. Both sign what they find, so both refuse a log that does not verify."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

from pydantic import SecretStr
from sqlalchemy import Connection, Row, select

from storeops.audit.chain import Signer
from storeops.audit.derived import subjects_of
from storeops.audit.log import Kind, Log
from storeops.audit.marks import SEAL, TOMBSTONE, tombstone_body
from storeops.audit.paging import PAGE_ROWS, stream
from storeops.audit.verify import verify
from storeops.core.errors import ConfigurationError, StorageError
from storeops.core.request import new_id
from storeops.storage.database import Duplicate
from storeops.storage.tables import history, log, log_subjects

_NOBODY = {"user_id": "", "store_id": "", "skill": None, "outcome": None, "request_key": None}


def prune(logged: Log, old_keys: SecretStr | None, before: str) -> int:
    _require_whole(logged, old_keys, "pruned")
    # A tombstone under an old key is signed afresh, so that the key can be retired once its records are gone.
    is_due = (log.c.at < before) & ((log.c.kind != TOMBSTONE) | (log.c.key_id != logged.signer.key_id))
    removed = sum(_prune_chain(logged, chain, before) for chain in _chains(logged, is_due))
    if removed:
        logged.note("audit_pruned", {"before": before, "records": removed})
    return removed


def seal(logged: Log, old_keys: SecretStr | None) -> int:
    if not logged.signer.key_id:
        raise ConfigurationError("Sealing needs a key. Set STOREOPS_AUDIT_KEY.")
    _require_whole(logged, old_keys, "sealed", allow_unkeyed=True)
    return sum(_seal_chain(logged, chain) for chain in _chains(logged, log.c.key_id == ""))


def _require_whole(logged: Log, old_keys: SecretStr | None, done: str, *, allow_unkeyed: bool = False) -> None:
    found = verify(logged, old_keys, None, allow_unkeyed=allow_unkeyed)
    if not found.ok:
        raise StorageError(f"Nothing was {done}, because the log does not verify. {found.problem}")
    if found.keyed and not logged.signer.key_id:
        raise ConfigurationError(f"Nothing was {done}, because only old keys are set. Set STOREOPS_AUDIT_KEY.")


def _chains(logged: Log, condition: Any) -> Iterator[str]:
    """Those with a record that meets `condition`. Filtering by it could make one page read the whole log."""
    records = select(log.c.chain, log.c.seq, condition.label("is_met"))
    last = None
    for record in stream(logged.database, records, (log.c.chain, log.c.seq)):
        if record.is_met and record.chain != last:
            last = record.chain
            yield record.chain


def _prune_chain(chains: Log, chain: str, before: str) -> int:
    """Oldest first, a page to a transaction, so that the log verifies wherever this is stopped."""
    head = chains.head(chain)
    if head.kind == Kind.JOURNAL:
        return 0
    removed = 0
    in_order = select(log).where(log.c.chain == chain).order_by(log.c.seq).with_for_update()
    # A page never ends on a journal, which goes only with its turn.
    ends = in_order.with_only_columns(log.c.seq, log.c.at).where(log.c.kind != Kind.JOURNAL.value)
    while True:
        with chains.database.transaction() as connection:
            due = list(takewhile(lambda end: end.at < before, connection.execute(ends.limit(PAGE_ROWS)).all()))
            if not due:
                return removed
            old = connection.execute(in_order.where(log.c.seq <= due[-1].seq)).all()
            _forget(connection, old)
            # A memory holds a user's words, so it stays only while a later turn needs it to be replayed.
            memory = "{}" if old[-1].seq == head.seq else old[-1].memory
            _bury(connection, chains.signer, old[-1], memory)
        count = sum(record.kind != TOMBSTONE for record in old)
        removed += count
        if not count or old[-1].seq >= head.seq:
            return removed


def _forget(connection: Connection, records: Sequence[Row[Any]]) -> None:
    for record in records:
        for subject in subjects_of(record):
            entry = {"subject": subject, "at": record.at, "turn_id": record.turn_id}
            connection.execute(log_subjects.delete().filter_by(**entry))
    connection.execute(history.delete().where(history.c.turn_id.in_([r.turn_id for r in records])))
    connection.execute(log.delete().where(log.c.id.in_([record.id for record in records[:-1]])))


def _bury(connection: Connection, signer: Signer, record: Row[Any], memory: str) -> None:
    emptied = {**_NOBODY, "kind": TOMBSTONE, "subjects": "[]", "memory": memory, "key_id": signer.key_id}
    body = tombstone_body(signer, record._asdict() | emptied)
    connection.execute(log.update().where(log.c.id == record.id).values(**emptied, body=body))


def _seal_chain(chains: Log, chain: str) -> bool:
    head = chains.head(chain)
    in_chain = select(log).where(log.c.chain == chain)
    latest = in_chain.where((log.c.key_id == "") | (log.c.kind == SEAL)).order_by(log.c.seq.desc()).limit(1)
    with chains.database.transaction() as connection:
        record = connection.execute(latest).one()
        for tombstone in connection.execute(in_chain.filter_by(kind=TOMBSTONE, key_id="")).all():
            _bury(connection, chains.signer, tombstone, tombstone.memory)
    if record.key_id or head.kind == Kind.JOURNAL:
        return False
    place = {"chain": chain, "conversation_id": record.conversation_id, "memory": head.memory}
    with suppress(Duplicate):  # A turn came first. Sealing again will get it.
        chains.append(head, {**_NOBODY, **place, "kind": SEAL, "turn_id": new_id()}, {})
        return True
    return False
