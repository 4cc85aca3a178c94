"""Walking every chain, one page in memory at a time, to find the first record that was tampered with."""

import math
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from pydantic import SecretStr
from sqlalchemy import Row, select

from storeops.audit.chain import Signer
from storeops.audit.checkpoint import ChainHead, Checkpoint
from storeops.audit.derived import Derived
from storeops.audit.log import Kind, Log
from storeops.audit.marks import SEAL, TOMBSTONE, tombstone_body
from storeops.audit.paging import stream
from storeops.core.frozen import Frozen
from storeops.storage.tables import log

_COLUMNS = log.c.keys()
_UNKNOWN_KEY = (
    "is signed with the key {}, which is not set. The key is wrong or missing, or else that was edited: "
    "put it in STOREOPS_AUDIT_KEY or STOREOPS_AUDIT_OLD_KEYS."
)
_UNKEYED = (
    "is not signed with a key, so anyone could have written it. "
    "If it was logged while no key was set, vouch for it with `storeops audit seal`."
)


class Verification(Frozen):
    ok: bool
    records: int
    problem: str | None
    """The first thing wrong, in the order in which records were written."""
    turn_id: str | None
    """The turn that `problem` names, if it names one."""
    keyed: bool
    """Whether a key was set. Plain hashes can be recomputed by whoever can write to the database."""
    caveats: list[str]
    """What this check could not prove."""


class _Problem(NamedTuple):
    position: float
    text: str
    turn_id: str | None = None


def verify(
    logged: Log, old_keys: SecretStr | None, checkpoint: Checkpoint | None, *, allow_unkeyed: bool = False
) -> Verification:
    return _Walk(logged, old_keys, allow_unkeyed).run(checkpoint)


class _Walk:
    def __init__(self, logged: Log, old: SecretStr | None, allow_unkeyed: bool) -> None:
        old_keys = [key.strip() for key in old.get_secret_value().split(",")] if old else []
        self._database = logged.database
        self._signers = {s.key_id: s for s in (Signer(None), *map(Signer, old_keys), logged.signer)}
        self._keyed = len(self._signers) > 1
        self._needs_key = self._keyed and not allow_unkeyed
        self._first: _Problem | None = None
        self._records = self._pruned = 0
        self._pruned_until = ""
        self._derived = Derived(logged.database)
        self._first_keyed_id = math.inf
        self._last_unkeyed_note: Row[Any] | None = None

    def run(self, checkpoint: Checkpoint | None) -> Verification:
        heads = self._trusted_heads(checkpoint) if checkpoint else {}
        records = stream(self._database, select(log), (log.c.chain, log.c.seq, log.c.id))
        for chain, links in groupby(records, attrgetter("chain")):
            self._walk_chain(links, heads.pop(chain, None))
        for chain, head in heads.items():
            self._report(f"The conversation {chain} was removed, with its {head.length} records.")
        # A store is imported before anyone thinks of a key, so such early notes only get a caveat.
        note = self._last_unkeyed_note
        if self._first is None and note and not note.id < self._first_keyed_id < math.inf:
            self._blame(note, _UNKEYED)
        if self._first is None and (fault := next(self._derived.faults(), None)):
            self._report(fault.text, turn_id=fault.turn_id)
        return Verification(
            ok=self._first is None,
            records=self._records,
            problem=self._first.text if self._first else None,
            turn_id=self._first.turn_id if self._first else None,
            keyed=self._keyed,
            caveats=self._caveats(checkpoint),
        )

    def _trusted_heads(self, checkpoint: Checkpoint) -> dict[str, ChainHead]:
        signer = self._signers.get(checkpoint.key_id)
        if signer is None:
            self._report(f"The checkpoint {_UNKNOWN_KEY.format(checkpoint.key_id)}", 0)
        elif checkpoint.signature != checkpoint.signature_by(signer):
            self._report("The checkpoint was edited: it does not match its signature.", 0)
        elif self._keyed and not checkpoint.key_id:
            self._report("The checkpoint is not signed with a key. Take another with the key set.", 0)
        else:
            return dict(checkpoint.heads)
        return {}

    def _walk_chain(self, links: Iterable[Row[Any]], head: ChainHead | None) -> None:
        previous: Row[Any] | None = None
        unsealed: Row[Any] | None = None
        length = 0
        for record in links:
            self._records += 1
            if fault := self._fault(record, previous, length):
                self._blame(record, fault)
            elif head and record.seq == head.length and record.digest != head.digest:
                self._blame(record, "differs from the checkpoint: it, or one before it, was rewritten.")
            else:
                self._tally(record)
            if record.key_id:
                unsealed = None if record.kind == SEAL else unsealed
            elif unsealed is None or unsealed.kind == Kind.NOTE:
                unsealed = record  # The first that is not a note, or else the last note.
            previous, length = record, record.seq if isinstance(record.seq, int) else length + 1
        assert previous is not None
        if head and length < head.length:
            cut = head.length - length
            self._blame(previous, f"is now last, but the checkpoint has {cut} more: the tail was cut.")
        if unsealed and self._needs_key:
            if unsealed.kind != Kind.NOTE:
                self._blame(unsealed, _UNKEYED)
            elif self._last_unkeyed_note is None or unsealed.id > self._last_unkeyed_note.id:
                self._last_unkeyed_note = unsealed

    def _fault(self, record: Row[Any], previous: Row[Any] | None, length: int) -> str | None:
        signer = self._signers.get(record.key_id)
        if signer is None:
            return _UNKNOWN_KEY.format(record.key_id)
        columns = dict(zip(_COLUMNS, record, strict=True))
        if record.kind == TOMBSTONE:
            if record.body != tombstone_body(signer, columns):
                return "is a tombstone that pruning did not leave."
            # No seal covers a tombstone: a forged one would keep the digest that the seal is chained to.
            return _UNKEYED if self._needs_key and not record.key_id else None
        if record.seq != length + 1:
            return f"stands where record {length + 1} should: that one was removed or moved."
        if record.digest != signer.sign_record(previous.digest if previous else "", columns):
            return "was edited or moved: it does not match its digest."
        if previous and record.id < previous.id:
            return "was moved ahead of the record before it."
        return None

    def _tally(self, record: Row[Any]) -> None:
        """Only for a record that matches its signature, and so holds what the code expects."""
        self._derived.expect(record)
        if record.kind == TOMBSTONE:  # It was signed long after it got its id.
            self._pruned, self._pruned_until = self._pruned + record.seq, max(self._pruned_until, record.at)
        elif record.key_id:
            self._first_keyed_id = min(self._first_keyed_id, record.id)

    def _blame(self, record: Row[Any], fault: str) -> None:
        where = f"Record {record.seq} of conversation {record.conversation_id} (turn {record.turn_id})"
        self._report(f"{where} {fault}", record.id, str(record.turn_id))

    def _report(self, text: str, position: float = math.inf, turn_id: str | None = None) -> None:
        if self._first is None or position < self._first.position:
            self._first = _Problem(position, text, turn_id)

    def _caveats(self, checkpoint: Checkpoint | None) -> list[str]:
        caveats = {
            "No key is set, so whoever can write to the database could have edited records and recomputed "
            "their hashes. Set STOREOPS_AUDIT_KEY.": not self._keyed,
            "Notes from before the first keyed record, such as an import, have plain hashes only. "
            "`storeops audit seal` signs them.": self._last_unkeyed_note is not None,
            f"Records pruned: {self._pruned}, the last logged at {self._pruned_until}.": self._pruned,
            f"Changes logged by release 0.1.0, whose before → after in the change history nothing vouches for: "
            f"{self._derived.undigested_changes}.": self._derived.undigested_changes,
            "Without a checkpoint, a cut tail or a removed conversation would not show.": checkpoint is None,
        }
        return [caveat for caveat, applies in caveats.items() if applies]
